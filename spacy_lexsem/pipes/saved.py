"""What a saved sense tagger holds beside its networks, and where the shipped one is."""

import json
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ..errors import LexsemError, check_version

FORMAT_VERSION = 1
_SHIPPED = {"fast": Path(__file__).parents[1] / "pretrained" / "sense_tagger"}
_SETTINGS_FILE = "cfg"
_SEEN_FILE = "seen.bits"


def shipped_folder(size: str) -> Path:
    if size not in _SHIPPED:
        raise LexsemError(f'This release has no model of size {size!r}. Use size="fast".')
    return _SHIPPED[size]


def export_folder(export: str) -> Path:
    """The sense tagger's folder, given a size or the folder of an exported pipeline."""
    folder = _SHIPPED.get(export, Path(export, "sense_tagger"))
    if not (folder / "encoder").is_dir():
        raise LexsemError(
            f'{export!r} is no export: give "fast", or a folder that `lexsem export` wrote.'
        )
    return folder


@dataclass
class SenseState:
    temperature: float = 1.0
    seen: set[int] = field(default_factory=set)  # the senses that training has shown

    def to_files(self, networks: dict[str, bytes]) -> dict[str, bytes]:
        """The networks' files and the state's own, with a checksum of each."""
        bits = np.bincount(np.fromiter(self.seen, int)).astype(bool)
        files = networks | {_SEEN_FILE: np.packbits(bits).tobytes()}
        settings = {
            "version": FORMAT_VERSION,
            "temperature": self.temperature,
            "crc32": {name: zlib.crc32(data) for name, data in sorted(files.items())},
        }
        return files | {_SETTINGS_FILE: json.dumps(settings, indent=2).encode()}

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> "SenseState":
        try:
            settings = json.loads(files[_SETTINGS_FILE])
        except (KeyError, ValueError) as error:
            raise _damaged(_SETTINGS_FILE) from error
        check_version(settings["version"], FORMAT_VERSION, "The saved sense_tagger")
        for name, checksum in settings["crc32"].items():
            if name not in files or zlib.crc32(files[name]) != checksum:
                raise _damaged(name)
        seen = np.flatnonzero(np.unpackbits(np.frombuffer(files[_SEEN_FILE], "uint8")))
        return cls(settings["temperature"], set(seen.tolist()))


def _damaged(name: str) -> LexsemError:
    return LexsemError(
        f"The saved sense_tagger's file {name} is missing or damaged. Copy or install it again."
    )
