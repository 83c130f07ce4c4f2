"""Input files, plain, compressed, or inside a folder or a zip archive."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from io import BytesIO
from pathlib import Path, PurePath
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from ..errors import LexsemError

MOST_BYTES = 2**30
MOST_XML_DEPTH = 100
_DECOMPRESSORS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass
class Source:
    path: Any  # a Path, or a zipfile.Path

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> str:
        """In lower case, and without the ending of its compression."""
        name = PurePath(self.path.name.lower())
        return name.stem if name.suffix in _DECOMPRESSORS else name.name

    @cached_property
    def data(self) -> bytes:
        decompress = _DECOMPRESSORS.get(PurePath(self.path.name.lower()).suffix)
        try:
            with self.path.open("rb") as file:
                data = (decompress(file) if decompress else file).read(MOST_BYTES + 1)
        except (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile) as error:
            raise LexsemError(f"{self} cannot be read: {error}.") from error
        if len(data) > MOST_BYTES:
            raise LexsemError(f"{self} holds over {MOST_BYTES:,} bytes. Split it into files.")
        return data

    def text(self) -> str:
        try:
            return self.data.decode("utf-8-sig")
        except UnicodeDecodeError as error:
            line = self.data.count(b"\n", 0, error.start) + 1
            raise self.error(line, "this is not UTF-8. Save the file as UTF-8.") from error

    def elements(self, tag: str, data: bytes | None = None) -> Iterator[Element]:
        """Each XML element with this tag, which is emptied when the next is asked for."""
        depth = 0
        try:
            for event, element in iterparse(BytesIO(data or self.data), ("start", "end")):
                depth += 1 if event == "start" else -1
                if depth > MOST_XML_DEPTH:
                    raise LexsemError(f"{self} nests XML more than {MOST_XML_DEPTH} deep.")
                if event == "end" and element.tag == tag:
                    yield element
                    element.clear()
        except ParseError as error:
            cause = str(error).partition(": line")[0]
            raise self.error(error.position[0], f"bad XML ({cause}). Mend that line.") from error
        except DefusedXmlException as error:
            raise LexsemError(f"{self} declares XML entities. Write their text out.") from error

    def error(self, line: int, problem: str) -> LexsemError:
        return LexsemError(f"{self}, line {line}: {problem}")


def find_sources(path: Path) -> Iterator[Source]:
    """The file itself, or the files in a folder or archive, in order of name."""
    if not path.exists():
        raise LexsemError(f"{path} does not exist.")
    try:
        yield from _walk(zipfile.Path(path) if path.suffix.lower() == ".zip" else path)
    except zipfile.BadZipFile as error:
        raise LexsemError(f"{path} is no zip archive, or a cut-off one. Fetch it again.") from error


def _walk(path: Any) -> Iterator[Source]:
    if not path.is_dir():
        yield Source(path)
        return
    for child in sorted(path.iterdir(), key=lambda child: child.name):
        if not child.name.startswith("."):
            yield from _walk(child)
