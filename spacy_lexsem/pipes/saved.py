"""What a saved sense tagger holds beside its networks, and where the shipped one is."""

import json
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

    def to_files(self) -> dict[str, bytes]:
        settings = {"version": FORMAT_VERSION, "temperature": self.temperature}
        bits = np.bincount(np.fromiter(self.seen, int)).astype(bool)
        return {
            _SETTINGS_FILE: json.dumps(settings, indent=2).encode(),
            _SEEN_FILE: np.packbits(bits).tobytes(),
        }

    @classmethod
    def from_files(cls, files: dict[str, bytes]) -> "SenseState":
        if not files.keys() >= {_SETTINGS_FILE, _SEEN_FILE}:
            raise LexsemError(
                f"This is no saved sense_tagger, or an incomplete one: it needs the files "
                f"{_SETTINGS_FILE!r} and {_SEEN_FILE!r}. Save or copy it again."
            )
        settings = json.loads(files[_SETTINGS_FILE])
        check_version(settings["version"], FORMAT_VERSION, "The saved sense_tagger")
        seen = np.flatnonzero(np.unpackbits(np.frombuffer(files[_SEEN_FILE], "uint8")))
        return cls(settings["temperature"], set(seen.tolist()))
