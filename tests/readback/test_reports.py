"""The tables of the HTML, Word and PDF reports show the result's numbers."""

import pytest

from readback.cases import GAPPY, TURNED
from readback.comparing import reading
from readback.documents import letters, pdf_letters, read_docx, read_html
from readback.tables import expect_rounded, small_loadings

every_case = pytest.mark.parametrize("case", [*TURNED, GAPPY], ids=str)
# A report must have each of these that the result has.
ESSENTIAL = {
    *("eigenvalues", "row_coordinates", "supplementary_row_coordinates", "column_contributions"),
    *("supplementary_column_correlations", "category_coordinates", "sorted_loadings", "coefficients", "comparison"),
}


@every_case
@pytest.mark.parametrize(("name", "read"), [("report.html", read_html), ("report.docx", read_docx)])
def test_each_table_of_a_report_shows_its_numbers(case, name, read, run_of):
    run = run_of(case)
    tables = {heading: section for heading, section in read(run.write("--report", name)) if section.lines}
    description = dict(tables.pop("Data and method").lines)
    assert description["Active rows"] == str(len(run.tables["row_coordinates"]))

    keys = {run.report_title(key): key for key in run.exported_tables()}
    assert ESSENTIAL & set(run.tables) <= {keys[heading] for heading in tables}
    for heading, section in tables.items():
        with reading(f"{heading} in {name}"):
            table = run.tables[keys[heading]]
            expect_rounded(section.lines, table)
            assert section.paragraphs[0] == run.explanation(keys[heading])
            _expect_cut_is_told(section, table)
            if keys[heading] == "sorted_loadings":
                assert section.faint == small_loadings(run)


def _expect_cut_is_told(section, table):
    rows, columns = len(section.lines) - 1, len(section.lines[0]) - 1
    told = f"{rows} of {len(table)} rows and {columns} of {table.shape[1]} columns are shown."
    assert any(paragraph.startswith(told) for paragraph in section.paragraphs) == ((rows, columns) != table.shape)


# A PDF file is slow to read, and is made from the web page whatever the method.
@pytest.mark.parametrize("case", [GAPPY, *(case for case in TURNED if case.method == "efa")], ids=str)
def test_the_pdf_report_has_every_line_of_the_web_page_in_order(case, run_of):
    """A PDF file has no cells. The lines of the web page, which are checked above, are looked for in its text."""
    run = run_of(case)
    text, at = pdf_letters(run.write("--report", "report.pdf")), 0
    for heading, section in read_html(run.write("--report", "report.html")):
        if heading == "Data and method":  # its long lines may be cut by the end of a page
            continue
        for line in [[heading], *section.lines]:
            wanted = letters("".join(line))
            at = text.find(wanted, at)
            assert at >= 0, f"{line} is not under {heading!r}"
            at += len(wanted)
