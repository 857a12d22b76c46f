"""A table in a project file: its source, and its steps, whose saved form follows from their options."""

from pathlib import Path

from acpgui.base.options import Refers
from acpgui.data.dataset import Dataset
from acpgui.data.preparing import with_steps
from acpgui.data.step import Step
from acpgui.data.steps import STEP_KINDS
from acpgui.project.storage.archive import Archive
from acpgui.project.storage.datasets import read_dataset, write_dataset
from acpgui.project.storage.nodes import Json, Node, require


def write_table(archive: Archive, folder: str, dataset: Dataset) -> Json:
    return {
        "source": write_dataset(archive, folder, dataset.as_read),
        "steps": [_write_step(archive, f"{folder}/steps/{rank}", step) for rank, step in enumerate(dataset.steps)],
    }


def _write_step(archive: Archive, folder: str, step: Step) -> Json:
    settings = dict(step.settings)
    for option in STEP_KINDS[step.key].options:
        if option.refers_to is Refers.ROW:
            settings[option.name] = archive.put(f"{folder}/{option.name}", [settings[option.name]], "<i8")
        elif option.refers_to is Refers.TABLE:
            settings[option.name] = write_dataset(archive, f"{folder}/{option.name}", settings[option.name])
    return {"step": step.key, "enabled": step.enabled, "settings": settings}


def read_table_and_steps(archive: Archive, entry: Node, home: Path) -> Dataset:
    steps = [_read_step(archive, each, home) for each in entry["steps"]]
    return with_steps(read_dataset(archive, entry["source"], home), steps)


def _read_step(archive: Archive, entry: Node, home: Path) -> Step:
    kind, saved = entry["step"].one_of(STEP_KINDS), entry["settings"]
    settings = {name: each.value for name, each in saved.items()}
    for option in kind.options:
        require(option.default is not None or saved[option.name].value is not None)
        if option.refers_to is Refers.ROW:
            settings[option.name] = archive.integers(saved[option.name])
        elif option.refers_to is Refers.TABLE:
            settings[option.name] = read_dataset(archive, saved[option.name], home)
    return Step(kind.key, Node(settings).settings(kind.options), entry["enabled"].flag())
