"""What a written table must hold. A table is a list of lines of cells, of which the first is the header."""

import numpy as np
import pandas as pd
from numpy.testing import assert_array_equal

from readback.comparing import expect_printed

_FIRST_DATA_LINE = 2  # of the source file, after its header
_MOST_ROUNDING = 0.03  # of the largest value in a table
_FAINT_LOADING = 0.3


def as_numbers(cells):
    return np.array([np.nan if cell in (None, "") else float(cell) for cell in cells])


def as_text(cell):
    """Without the apostrophe that keeps a spreadsheet from running a text as a formula."""
    return cell[1:] if cell[:2] in ("'+", "'-", "'=", "'@") else cell


def _finite(table):
    return table.to_numpy(dtype=float, copy=True) + np.where(np.isfinite(table), 0, np.nan)


def expect_exact(run, lines, table):
    """Every digit is kept, under its own heading and beside its own label.

    A table of the active rows has a line for every row of the data, so that it can be pasted beside it.
    """
    header, *body = lines
    labels, first = [as_text(line[0]) for line in body], 1
    if header[1] == "Source row":
        first = 2
        assert_array_equal(as_numbers(line[1] for line in body), run.data.index.get_indexer(labels) + _FIRST_DATA_LINE)
        if table.index.equals(run.tables["row_coordinates"].index) and labels == list(run.data.index):
            table = table.reindex(labels)
    assert header[first:] == list(table.columns)
    assert labels == list(table.index)
    assert_array_equal(np.reshape([as_numbers(line[first:]) for line in body], table.shape), _finite(table))


def expect_rounded(lines, table):
    """The top left of a table, with each number rounded, though not to nothing."""
    header, *body = lines
    shown = table.iloc[: len(body), : len(header) - 1]
    assert header[1:] == list(shown.columns)
    assert [line[0] for line in body] == list(shown.index)
    largest = np.nanmax(np.abs(_finite(table)), initial=0)
    for (label, *texts), values in zip(body, shown.to_numpy(), strict=True):
        for text, value, column in zip(texts, values, shown.columns, strict=True):
            if text in ("", "yes"):
                is_flag = shown[column].isin([0, 1]).all()
                assert value == (text == "yes") if is_flag else np.isnan(value), f"{text!r} for {label}, {column}"
            else:
                expect_printed(text, value)
                assert abs(float(text.replace("−", "-").replace(",", "")) - value) <= _MOST_ROUNDING * largest


def small_loadings(run):
    """The cells of the sorted loadings that are greyed, by line and column, counting the header and the labels."""
    small = run.tables["sorted_loadings"][run.axes].abs().to_numpy() < _FAINT_LOADING
    return {(line + 1, column + 1) for line, column in np.argwhere(small).tolist()}


def expect_scored(run, lines):
    """The data as it was read, and then each row's place in the source, its role, its coordinates and its cluster."""
    written = pd.DataFrame(lines[1:], columns=lines[0]).set_index(run.data.index.name)
    clusters = ["Cluster"] if "row_clusters" in run.tables else []
    assert list(written.columns) == [*run.data.columns, "Source row", "Role", *run.axes, *clusters]
    assert list(written.index) == list(run.data.index)
    for name, column in run.data.items():
        assert_array_equal(as_numbers(written[name]) if column.dtype.kind in "if" else written[name], column, name)
    assert_array_equal(as_numbers(written["Source row"]), np.arange(len(written)) + _FIRST_DATA_LINE)

    active = run.tables["row_coordinates"]
    supplementary = run.tables.get("supplementary_row_coordinates", active[:0])
    roles = dict.fromkeys(active.index, "Active") | dict.fromkeys(supplementary.index, "Supplementary")
    assert list(written["Role"]) == [roles.get(row, "Excluded") for row in written.index]
    for axis, scores in pd.concat([active, supplementary]).reindex(written.index).items():
        assert_array_equal(as_numbers(written[axis]), scores, axis)
    if clusters:
        assert_array_equal(as_numbers(written["Cluster"][active.index]), run.tables["row_clusters"]["cluster"])
        centres = run.tables["cluster_coordinates"]
        for row, place in supplementary.iterrows():
            assert written["Cluster"][row] == ((centres - place) ** 2).sum(axis=1).idxmin()
        assert np.isnan(as_numbers(written["Cluster"][written["Role"] == "Excluded"])).all()
