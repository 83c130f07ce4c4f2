"""Finding and fetching the resources whose prose the package does not ship."""

import hashlib
import os
import zipfile
import zlib
from contextlib import suppress
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from ..errors import LexsemError, MissingResource
from ..files import replacing

WORDNET_URL = (
    "https://raw.githubusercontent.com/nltk/nltk_data/gh-pages/packages/corpora/wordnet.zip"
)
DATABASE_NAMES = ("noun", "verb", "adj", "adv")
# Of the data files in that order, so that it holds however the archive was packed
_WORDNET_SHA256 = "d6e785520bbe787c48f12a209ebeb6115ccde9cbfb06bdcb6e9c067073fbb69c"
_MOST_BYTES = 100 * 2**20
_TIMEOUT_SECONDS = 60


def find_wordnet() -> Any:
    """NLTK's pointer to the WordNet database, unpacked or zipped."""
    import nltk.data

    for name in ("corpora/wordnet", "corpora/wordnet.zip/wordnet/"):
        with suppress(LookupError):
            return nltk.data.find(name)
    raise MissingResource(
        "WordNet's glosses are not installed. Run `lexsem download wordnet` once, or set "
        "NLTK_DATA to a folder that has corpora/wordnet.zip and that only you can write to."
    )


def read_wordnet_file(name: str) -> bytes:
    with find_wordnet().join(name).open() as file:
        return file.read()


def install_wordnet(source: str | None, folder: Path | None) -> Path:
    """Put a checked wordnet.zip where NLTK finds it, unless one is there already."""
    first_on_path = os.environ.get("NLTK_DATA", "").split(os.pathsep)[0]
    folder = folder or Path(first_on_path or "~/nltk_data").expanduser()
    target = folder / "corpora" / "wordnet.zip"
    if target.is_file() and _is_wordnet(target.read_bytes()):
        return target
    source = source or WORDNET_URL
    archive = _fetch(source)
    if not _is_wordnet(archive):
        raise LexsemError(f"{source} is not NLTK's WordNet 3.0: its checksum is wrong.")
    for parent in (folder, target.parent):  # NLTK refuses what others can write to
        parent.mkdir(0o755, parents=True, exist_ok=True)
    with replacing(target) as draft:
        draft.write_bytes(archive)
        draft.chmod(0o644)
    return target


def _fetch(source: str) -> bytes:
    try:
        if source.startswith(("https://", "http://")):
            with urlopen(source, timeout=_TIMEOUT_SECONDS) as response:
                return response.read(_MOST_BYTES)
        places = (Path(source, "corpora", "wordnet.zip"), Path(source, "wordnet.zip"))
        with next(filter(Path.is_file, places), Path(source)).open("rb") as file:
            return file.read(_MOST_BYTES)
    except (OSError, HTTPException) as error:
        raise LexsemError(
            f"Cannot get WordNet from {source} ({error}). Save {WORDNET_URL} on this machine, "
            "and name the file or its folder with --from."
        ) from error


def _is_wordnet(archive: bytes) -> bool:
    digest = hashlib.sha256()
    try:
        with zipfile.ZipFile(BytesIO(archive)) as files:
            for name in DATABASE_NAMES:
                with files.open(f"wordnet/data.{name}") as file:
                    digest.update(file.read(_MOST_BYTES))
    except (zipfile.BadZipFile, zlib.error, KeyError):
        return False
    return digest.hexdigest() == _WORDNET_SHA256
