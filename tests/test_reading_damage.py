"""Damaged files and odd tables give a table or a message."""

import pytest
from damage import KINDS, SPECIMENS, outcome

import acpgui


@pytest.mark.parametrize("ending", ["xlsx", "xls", "ods", "sav", "zsav"])
def test_the_specimens_are_sound(ending):
    assert len(acpgui.read(SPECIMENS / f"table.{ending}")) == 12


@pytest.mark.parametrize("kind", KINDS)
def test_random_damage(kind, tmp_path):
    for seed in range(4 if "sav" in kind or "long" in kind else 60):
        outcome(kind, seed, tmp_path / "file")


@pytest.mark.parametrize(("at", "byte"), [(255, 69), (515, 164), (180, 188), (450, 67)])
def test_damage_that_crashes_pyreadstat(at, byte, tmp_path):
    content = bytearray((SPECIMENS / "table.sav").read_bytes())
    content[at] = byte
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(acpgui.InputError, match="damaged SPSS file"):
        acpgui.read(tmp_path / "file")


def test_a_date_that_overflows_spoils_one_cell_only(tmp_path):
    content = bytearray((SPECIMENS / "table.sav").read_bytes())
    content[1106] = 119
    (tmp_path / "file").write_bytes(content)
    sound, damaged = acpgui.read(SPECIMENS / "table.sav"), acpgui.read(tmp_path / "file")
    pairs = zip(sound.columns, damaged.columns, strict=True)
    assert sum(ours.text(row) != theirs.text(row) for ours, theirs in pairs for row in range(len(sound))) == 1
