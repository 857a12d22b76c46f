"""The command line against frozen results from other software, and on tables that break other tools."""

import json

import numpy as np
import pytest
from places import HERE

CASES = sorted(HERE.glob("*/cases/*.json"))


def assert_read_as(wanted, answer):
    columns = answer["columns"]
    assert answer["rows"] == wanted["rows"]
    for each in wanted["numeric"]:
        named = [column for column in columns if column["kind"] == "numeric" and each["name"] in (None, column["name"])]
        assert pytest.approx(each["mean"], rel=1e-9) in [column["mean"] for column in named]
    active = {column["name"] for column in columns if column["role"] == "active"}
    assert len(active) >= wanted["active_at_least"] and active.isdisjoint(wanted["not_active"])


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path, cli):
    case = json.loads(path.read_text(encoding="utf-8"))
    verb, *options = case["args"]
    status, output, errors = cli(verb, path.parent.parent / "data" / case["data"], *options, "--json")
    if "refused" in case:
        assert status == 2 and errors.strip() and not output
        assert all(word in errors for word in case["refused"])
        return
    assert status == 0, errors
    answer, signs, tolerance = json.loads(output, parse_constant=pytest.fail), None, case.get("tolerance", 1e-8)
    if "reading" in case:
        assert_read_as(case["reading"], answer)
    for key, wanted in case.get("tables", {}).items():
        table, expected = answer["tables"][key], np.array(wanted["data"], dtype=float)
        rows = range(len(expected)) if wanted.get("by_position") else map(table["index"].index, wanted["index"])
        found = np.array([table["data"][row][: expected.shape[1]] for row in rows], dtype=float)
        if wanted.get("no_other_rows"):
            assert len(table["index"]) == len(expected)
        if wanted["signed"]:  # an axis may be mirrored, but then in every table alike
            if case.get("any_axis_order"):
                found = found[:, np.abs(expected.T @ (found / np.linalg.norm(found, axis=0))).argmax(axis=1)]
            signs = np.sign((found * expected).sum(axis=0)) if signs is None else signs
            found = found * signs
        assert (np.abs(found - expected) / np.maximum(1, np.abs(expected).max(axis=0))).max() <= tolerance, key
    for key in case.get("finite", []):
        assert np.isfinite(np.array(answer["tables"][key]["data"], dtype=float)).all()
    for key, expected in case.get("values", {}).items():
        assert abs(answer["values"][key] - expected) <= tolerance * max(1, abs(expected)), key
    for key, ceiling in case.get("at_most", {}).items():
        assert answer["values"][key] <= ceiling
    for key, floor in case.get("at_least", {}).items():
        assert answer["values"][key] >= floor
    for word in case.get("notes_mention", []):
        assert word.lower() in " ".join(answer["notes"]).lower()
