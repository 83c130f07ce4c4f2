"""A thinc model as named files, whichever back end it has."""

from contextlib import ExitStack
from pathlib import Path

from thinc.api import Model

from ..errors import LexsemError
from ..files import replacing
from .graph import GRAPH_FILE, Graph

_THINC_FILE = "model"


def graphs(model: Model) -> dict[str, Graph]:
    """The model's exported networks, by the name of their layer."""
    return {
        node.name: shim for node in model.walk() for shim in node.shims if isinstance(shim, Graph)
    }


def model_files(model: Model) -> dict[str, bytes]:
    if exported := graphs(model):
        return {
            f"{layer}/{name}": data
            for layer, graph in exported.items()
            for name, data in graph.files.items()
        }
    return {_THINC_FILE: model.to_bytes()}


def load_model_files(model: Model, files: dict[str, bytes]) -> None:
    exported = graphs(model)
    for needed in [f"{layer}/{GRAPH_FILE}" for layer in exported] or [_THINC_FILE]:
        if needed not in files:
            raise LexsemError(
                f"The saved component has no file {needed!r}: it was saved with another "
                "`model` setting. Load its whole pipeline with spacy.load."
            )
    for layer, graph in exported.items():
        graph.load(files_under(files, layer))
    if not exported:
        model.from_bytes(files[_THINC_FILE])


def files_under(files: dict[str, bytes], folder: str) -> dict[str, bytes]:
    prefix = f"{folder}/"
    return {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}


def read_folder(folder: Path) -> dict[str, bytes]:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def write_folder(folder: Path, files: dict[str, bytes]) -> None:
    for name in files:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise LexsemError(f"The model names a file outside its folder: {name!r}.")
    with ExitStack() as drafts:  # none takes its place until all are written
        for name, data in files.items():
            drafts.enter_context(replacing(folder / name)).write_bytes(data)
