"""Runs a case through the Python API and the command line. No other module here imports the application."""

import contextlib
import io

import acpgui
from acpgui.analysis.views.catalogue import available_figures
from acpgui.cli import main
from acpgui.methods import METHODS
from acpgui.writing.text_tables import html_table, tab_separated

# For each method, the names of its options.
METHOD_OPTIONS = {key: {option.name for option in method.options} for key, method in METHODS.items()}
# Large, so that every tick keeps its name.
PAGE = "330x255"


class Run:
    """One case's data, its result from the API, and the files that the command line writes for it."""

    def __init__(self, case, folder):
        self.case, self.folder = case, folder
        self.data = case.data()
        self.source = folder / "data.csv"
        self.data.to_csv(self.source)
        self.result = acpgui.analyse(acpgui.read(self.source), case.method, **case.options)
        self.tables = self.result.tables
        self.values = self.result.values
        self.axes = list(self.tables["row_coordinates"].columns)
        self.style = dict(case.style)
        if len(self.axes) < max(case.plane):
            self.plane = self.axes[:2]
        else:
            self.plane = [self.axes[number - 1] for number in case.plane]
            self.style |= {"x_axis": case.plane[0], "y_axis": case.plane[1]}

    def command(self, *arguments):
        """What the command line prints."""
        words = [self.case.method, self.source, *_flags(self.case.options | self.style), *arguments]
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            status = main([str(word) for word in words])
        assert status == 0
        return printed.getvalue()

    def write(self, flag, name, *arguments):
        """The file or folder that an output flag writes."""
        path = self.folder / name
        if not path.exists():
            self.command(flag, path, *arguments)
        return path

    def figures(self, file_format, dpi=100):
        """Each figure's file, by its key."""
        folder = self.write("--figures", file_format, "--format", file_format, "--size", PAGE, "--dpi", dpi)
        return {path.stem: path for path in sorted(folder.iterdir())}

    def offered_figures(self):
        """The keys of the figures that the window lists."""
        return set(available_figures(self.result))

    def exported_tables(self):
        return [key for key, table in self.result.outputs.items() if table.exported]

    def repeats_another(self, key):
        """Whether a table is left out of documents because it would show nothing new."""
        return self.result.repeats(key)

    def sheet_title(self, key):
        return str(self.result.outputs[key].title)

    def report_title(self, key):
        table = self.result.outputs[key]
        return str(table.full_title or table.title)

    def explanation(self, key):
        return str(self.result.outputs[key].explanation)

    def commentary(self):
        x_axis, y_axis = self.style.get("x_axis", 1), self.style.get("y_axis", 2)
        return acpgui.commentary(self.result, x_axis=x_axis, y_axis=y_axis)


def clipboard_forms(lines, decimal):
    """The plain text and the HTML that Copy makes of some lines of cells."""
    return tab_separated(lines, decimal), html_table(lines, decimal)


def _flags(options):
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        else:
            yield f"--{flag}"
            yield from value if isinstance(value, list) else [value]
