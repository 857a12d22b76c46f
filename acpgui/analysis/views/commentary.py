"""A result in plain sentences: a frame, filled with the passages that the result declares."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from acpgui.analysis.places import OVERVIEW
from acpgui.analysis.result import AxisPassage, Passage, Result, SelectionPassage
from acpgui.analysis.views.phrases import FEW, traits
from acpgui.analysis.views.plane import Plane
from acpgui.base.messages import Joined, Message, Plural, Text, names
from acpgui.data.column import Column
from acpgui.data.vocabulary import Kind
from acpgui.figures.style import Style
from acpgui.stats.arrays import Mask


@dataclass(frozen=True, eq=False)
class Section:
    title: Text
    sentences: list[Message]


def commentary(
    result: Result, style: Style, selection: Mask | None = None, selection_first: bool = True
) -> list[Section]:
    plane = Plane.chosen(result, style)
    by_topic = {OVERVIEW: list(_overview(plane))}
    for passage in result.passages:
        if isinstance(passage, Passage):
            by_topic.setdefault(passage.topic, []).extend(passage.write(result, style))
    sections = [Section(OVERVIEW.title, by_topic.pop(OVERVIEW)), *_axis_sections(plane)]
    sections += [Section(topic.title, by_topic[topic]) for topic in sorted(by_topic, key=lambda topic: topic.rank)]
    chosen = Section(
        Message("The selection"), list(_selection(result, result.described if selection is None else selection))
    )
    sections.insert(0 if selection_first else len(sections), chosen)
    return [section for section in sections if section.sentences]


def _axis_sections(plane: Plane) -> Iterator[Section]:
    result = plane.result
    if not result.signed:  # an axis with no sides has nothing to oppose
        return
    passages = [passage for passage in result.passages if isinstance(passage, AxisPassage)]
    # Factors have no order of merit, so each is read, not only the two on the plane.
    for axis in range(result.axes) if result.has_factors else plane.real_axes:
        sentences = [sentence for passage in passages for sentence in passage.write(result, axis)]
        yield Section(plane.axis_title(axis), sentences)


def _overview(plane: Plane) -> Iterator[Message]:
    result = plane.result
    yield (
        Message("{method} of a correlation matrix.", method=result.title)
        if not result.sample.active_rows.size
        else Message(
            "{method} of {rows:,} individuals on {columns:,} variables.",
            method=result.title,
            rows=len(result.sample.active_rows),
            columns=result.sample.variable_count,
        )
    )
    if result.shares is not None and not result.has_factors:
        yield Message(
            "This plane ({axes}) shows {percent:.1f} % of the inertia.",
            axes=Joined(", ", (result.axis_names[axis] for axis in plane.real_axes)),
            percent=result.shares[plane.real_axes].sum(),
        )
    yield from result.findings.remarks


def _is_one_level(column: Column, selection: Mask) -> bool:
    return np.array_equal(column.values == column.values[selection.argmax()], selection)


def _selection(result: Result, selection: Mask | None) -> Iterator[Message]:
    if selection is None or not selection.any():
        return
    rows = result.sample.described(selection)
    if not rows.size or np.array_equal(rows, result.sample.active_rows):
        yield Message("To be described, a selection needs some, but not all, of the analysed individuals.")
        return
    table = result.profile(selection)
    yield Plural(
        "{rows} is compared with the active individuals as a whole.",
        "These {count:,} rows are compared with the active individuals as a whole: {rows}.",
        len(rows),
        rows=names(result.analysis.row_names(result.dataset, rows), len(rows), FEW),
    )
    # A category that is the selection itself says nothing about it.
    titles = {
        f"{column.name}="
        for column in result.dataset.columns
        if column.kind is Kind.CATEGORICAL and _is_one_level(column, selection)
    }
    telling = [at for at, label in enumerate(table.index) if not label.startswith(tuple(titles))]
    yield from list(traits(table, telling)) or [Message("No variable sets it apart at p < 0.05.")]
    for passage in result.passages:
        if isinstance(passage, SelectionPassage):
            yield from passage.write(result, rows, table)
