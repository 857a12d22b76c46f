"""Tables as text: CSV files, and the two forms that spreadsheets paste."""

import csv
import html
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import BinaryIO

from acpgui.analysis.result import Result
from acpgui.base.progress import Tick, no_tick, stage
from acpgui.data.source import Source
from acpgui.writing.atomic import Drafts, replacing
from acpgui.writing.records import Cell, DataRecords, Records

# What a spreadsheet would run as a formula. Signed numbers and lone signs are harmless.
_FORMULA = re.compile(r"[=@].|[-+](?![\d.,]*$)")


def _fields(line: Sequence[Cell], decimal: str) -> list[Cell]:
    """For the csv module, which writes a number in full and None as nothing."""
    fields = ["'" + cell if isinstance(cell, str) and _FORMULA.match(cell) else cell for cell in line]
    if decimal == ".":
        return fields
    return [repr(cell).replace(".", decimal) if isinstance(cell, float) else cell for cell in fields]


def write_csv(
    path: Path, records: Records | DataRecords, source: Source, decimal: str = ".", tick: Tick = no_tick
) -> None:
    with replacing(path, source.files) as stream:
        _write_lines(stream, records, decimal, tick)
        tick(1)


def write_all_csv(folder: Path, result: Result, decimal: str = ".", tick: Tick = no_tick) -> None:
    """All of the tables, or none."""
    keys = [key for key, table in result.outputs.items() if table.exported]
    with Drafts(result.dataset.source.files) as drafts:
        for rank, key in enumerate(keys):
            with drafts.open(folder / f"{key}.csv") as stream:
                share = stage(tick, rank / len(keys), (rank + 1) / len(keys))
                _write_lines(stream, Records(result, result.outputs[key]), decimal, share)


def _write_lines(stream: BinaryIO, records: Records | DataRecords, decimal: str, tick: Tick) -> None:
    """With a decimal comma, semicolons separate the fields, as spreadsheets then expect."""
    text = io.TextIOWrapper(stream, encoding="utf-8-sig", newline="")  # Excel needs the signature
    writer = csv.writer(text, delimiter="," if decimal == "." else ";")
    writer.writerow(_fields(records.header, decimal))
    for count, line in enumerate(records):
        if count % 1000 == 0:
            tick(count / len(records))
        writer.writerow(_fields(line, decimal))
    text.detach()


def tab_separated(lines: Iterable[Sequence[Cell]], decimal: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(_fields(line, decimal) for line in lines)
    return text.getvalue()


def html_table(lines: Iterable[Sequence[Cell]], decimal: str) -> str:
    """Excel and LibreOffice take the value from an attribute, whatever their language, and leave text as text."""

    def cell(value: Cell) -> str:
        if value is None:
            return "<td></td>"
        if isinstance(value, str):
            return f"<td style='mso-number-format:\"\\@\"' sdnum='1033;0;@'>{html.escape(value)}</td>"
        return f'<td x:num="{value!r}" sdval="{value!r}" sdnum="1033;">{repr(value).replace(".", decimal)}</td>'

    rows = "".join(f"<tr>{''.join(map(cell, line))}</tr>" for line in lines)
    head = '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><head><meta charset="utf-8"></head>'
    return f"{head}<body><table>{rows}</table></body></html>"
