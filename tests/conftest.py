import os

import pandas as pd
import pytest
from places import DATA, HERE

os.environ["LC_ALL"] = "C.UTF-8"  # the command line follows the system's language
os.environ["FONTCONFIG_FILE"] = str(HERE / "fonts" / "fonts.conf")
os.environ["QT_QPA_FONTDIR"] = str(HERE / "fonts")  # where Qt has no fontconfig
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture
def decathlon():
    return pd.read_csv(DATA / "decathlon.csv")


@pytest.fixture
def iris():
    return pd.read_csv(DATA / "iris.csv")


@pytest.fixture
def cli(capsys):
    """Runs the command line; gives its exit status, its output and its errors."""
    from acpgui.cli import main

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run
