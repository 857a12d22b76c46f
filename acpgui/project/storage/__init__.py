"""The project file: a zip of one versioned JSON document and plain arrays. docs/projects.md gives its layout."""

import threading
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from acpgui import __version__
from acpgui.analysis.method import Learned
from acpgui.base.errors import InputError
from acpgui.base.messages import Message, quoted
from acpgui.base.progress import Tick, no_tick
from acpgui.project.project import Project
from acpgui.project.saved import Saved, Stamp
from acpgui.project.storage.archive import Archive
from acpgui.project.storage.format_1.analyses import read_old_project
from acpgui.project.storage.nodes import DamageError, Json, Node, require
from acpgui.project.storage.studies import read_study, write_study
from acpgui.project.storage.tables import read_table_and_steps, write_table
from acpgui.writing.atomic import replacing

FORMAT = 2
_DOCUMENT = "project.json"
_MOST_MODELS = 50
_MOST_CELLS_COMPRESSED = 2_000_000  # measurements hardly shrink, and beyond this the wait would show
# A save that was overtaken must not land after the one that overtook it.
_one_save_at_a_time = threading.Lock()


def save(path: Path, saved: Saved, tick: Tick = no_tick) -> None:
    cells = sum(len(dataset) * len(dataset.columns) for dataset in saved.project.tables.values())
    compression = zipfile.ZIP_DEFLATED if cells <= _MOST_CELLS_COMPRESSED else zipfile.ZIP_STORED
    with _one_save_at_a_time, replacing(path, saved.project.files, is_project=True) as stream:
        with zipfile.ZipFile(stream, "w", compression, compresslevel=1) as zipped:
            archive = Archive(zipped, tick)
            archive.put_json(_DOCUMENT, _write(archive, saved))
        tick(1)


def _write(archive: Archive, saved: Saved) -> Json:
    project = saved.project
    return {
        "format": FORMAT,
        "application": f"acpgui {__version__}",
        "title": project.dataset.source.name,
        "home": saved.home and str(saved.home),
        "home_stamp": saved.home_stamp,
        "tables": [{"id": key, **write_table(archive, f"tables/{key}", each)} for key, each in project.tables.items()],
        "analyses": [
            {**write_study(archive, f"analyses/{rank}", study), "panels": list(saved.panels.get(study.id, ()))}
            for rank, study in enumerate(project.studies)
        ],
        "current": project.current,
        "models": {
            key: {name: archive.put(f"models/{key}/{name}", [values]) for name, values in model.items()}
            for key, model in list(saved.learned.items())[-_MOST_MODELS:]
        },
    }


def load(path: Path, tick: Tick = no_tick) -> Saved:
    name = quoted(path.name)
    try:
        stream = path.open("rb")
    except OSError as error:
        cause = Message("There is no such file: {path}", path=path) if not path.exists() else f"{error.strerror}."
        raise InputError(Message("Cannot read {name}. {cause}", name=name, cause=cause)) from error
    try:
        with stream:
            archive = Archive.to_read(stream, tick)
            document = archive.get_json(_DOCUMENT)
            if document["format"].whole() <= FORMAT:
                return _read(archive, document, path.parent)
    except DamageError as error:
        raise InputError(Message("{name} is damaged, or is not an acpgui project.", name=name)) from error
    raise InputError(Message("{name} was saved by a newer version of acpgui. Update acpgui to open it.", name=name))


def _read(archive: Archive, document: Node, folder: Path) -> Saved:
    learned = {key: _read_model(archive, model) for key, model in document["models"].items()}
    if document["format"].whole() == 1:
        project = read_old_project(archive, document, folder, learned)
        panels = _panels_by_title(document.get("panels", {}), project)
    else:
        tables = {each["id"].whole(): read_table_and_steps(archive, each, folder) for each in document["tables"]}
        analyses = tuple(read_study(archive, each, rank) for rank, each in enumerate(document["analyses"]))
        require({study.table for study in analyses} == tables.keys())
        project = Project(tables, analyses, document["current"].whole(len(analyses)))
        panels = {rank: each["panels"].texts() for rank, each in enumerate(document["analyses"])}
    require(len({study.name for study in project.studies}) == len(project.studies))
    home = document["home"].optional(Node.text)
    stamp = document.get("home_stamp").optional(_read_stamp)
    return Saved(project, learned, panels, home=Path(home) if home else None, home_stamp=stamp)


def _read_model(archive: Archive, entry: Node) -> Learned:
    arrays = {name: archive.get(each, "f") for name, each in entry.items()}
    require(all(len(lines) == 1 for lines in arrays.values()))
    return {name: lines[0] for name, lines in arrays.items()}


def _read_stamp(entry: Node) -> Stamp:
    written, size = entry.parts(2)
    return written.whole(), size.whole()


def _panels_by_title(entry: Node, project: Project) -> dict[int, Sequence[str]]:
    """In format 1, an unnamed analysis went by its title in the language of the day."""
    by_title = {title: keys.texts() for title, keys in entry.items()}
    unnamed = by_title.get("Analysis 1") or by_title.get("Analyse 1", [])
    return {study.id: by_title.get(study.name, []) if study.name else unnamed for study in project.studies}


def title(path: Path) -> str:
    """The name of the work that an automatic copy holds, without reading its data."""
    with suppress(OSError, DamageError), path.open("rb") as stream:
        document = Archive.to_read(stream, no_tick).get_json(_DOCUMENT)
        source = document["title"] if "title" in document else document["data"]["source"]["name"]
        return Path(document["home"].optional(Node.text) or source.text()).name
    return path.name
