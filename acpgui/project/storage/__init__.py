"""The project file: a zip of one versioned JSON document and plain arrays. docs/projects.md gives its layout."""

import json
import math
import threading
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from acpgui import __version__
from acpgui.analysis.method import Learned
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.progress import Tick, no_tick
from acpgui.project.project import Project
from acpgui.project.storage.archive import Archive, Json, of_type, require
from acpgui.project.storage.datasets import read_dataset, write_dataset
from acpgui.project.storage.studies import read_study, write_study
from acpgui.writing.atomic import replacing

ENDING = ".acp"
FORMAT = 1
_DOCUMENT = "project.json"
_MOST_MODELS = 50
_MOST_CELLS_COMPRESSED = 2_000_000  # measurements hardly shrink, and beyond this the wait would show
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, SyntaxError, OSError),
    *(LookupError, TypeError, ValueError, AttributeError, ArithmeticError),
)
# A save that was overtaken must not land after the one that overtook it.
_one_save_at_a_time = threading.Lock()


@dataclass(frozen=True, eq=False)
class Saved:
    project: Project
    learned: Mapping[str, Learned] = field(default_factory=dict)  # the last used come last
    home: Path | None = None  # for an automatic copy, the project file that it stands for
    figures: Mapping[str, Sequence[str]] = field(default_factory=dict)  # those chosen in the window, by analysis


def is_project(path: Path) -> bool:
    return path.suffix.lower() == ENDING


def save(path: Path, saved: Saved, tick: Tick = no_tick) -> None:
    project, dataset = saved.project, saved.project.dataset
    small = len(dataset) * len(dataset.columns) <= _MOST_CELLS_COMPRESSED
    with _one_save_at_a_time, replacing(path, dataset.source) as stream:
        with zipfile.ZipFile(
            stream, "w", zipfile.ZIP_DEFLATED if small else zipfile.ZIP_STORED, compresslevel=1
        ) as zipped:
            archive = Archive(zipped, tick)
            document = {
                "format": FORMAT,
                "application": f"acpgui {__version__}",
                "home": saved.home and str(saved.home),
                "data": write_dataset(archive, dataset),
                "analyses": [write_study(archive, rank, study) for rank, study in enumerate(project.studies)],
                "current": len(project.earlier),
                "panels": saved.figures,
                "typed_in": project.typed_in,
                "models": {
                    key: {name: archive.put(f"models/{key}/{name}", [values]) for name, values in model.items()}
                    for key, model in list(saved.learned.items())[-_MOST_MODELS:]
                },
            }
            archive.put_json(_DOCUMENT, document)
        tick(1)


def load(path: Path, tick: Tick = no_tick) -> Saved:
    name = quoted(path.name)
    try:
        stream = path.open("rb")
    except OSError as error:
        cause = Message("There is no such file: {path}", path=path) if not path.exists() else f"{error.strerror}."
        raise InputError(Message("Cannot read {name}. {cause}", name=name, cause=cause)) from error
    try:
        with stream, zipfile.ZipFile(stream) as zipped:
            document = json.loads(zipped.read(_DOCUMENT), parse_float=_finite, parse_constant=_finite)
            if document["format"] <= FORMAT:
                return _read(Archive(zipped, tick), document, path)
    except _DAMAGE as error:
        raise InputError(Message("{name} is damaged, or is not an acpgui project.", name=name)) from error
    raise InputError(Message("{name} was saved by a newer version of acpgui. Update acpgui to open it.", name=name))


def _finite(text: str) -> float:
    """No other number can be saved again."""
    require(math.isfinite(value := float(text)))
    return value


def title(path: Path) -> str:
    """The name of the work that an automatic copy holds, without reading its data."""
    try:
        with zipfile.ZipFile(path) as zipped:
            document = json.loads(zipped.read(_DOCUMENT))
        return Path(document["home"] or document["data"]["source"]["name"]).name
    except _DAMAGE:
        return path.name


def _read(archive: Archive, document: Json, path: Path) -> Saved:
    dataset = read_dataset(archive, document["data"], path.parent)
    studies = [read_study(archive, entry, dataset) for entry in document["analyses"]]
    require(0 <= document["current"] < len(studies) == len({study.name for study in studies}))
    learned = {
        key: {name: archive.get(entry, "f")[0] for name, entry in model.items()}
        for key, model in document["models"].items()
    }
    project = Project.of_studies(dataset, studies, document["current"], bool(document["typed_in"]))
    figures = {title: [of_type(str, key) for key in keys] for title, keys in document.get("panels", {}).items()}
    return Saved(project, learned, Path(document["home"]) if document["home"] else None, figures)
