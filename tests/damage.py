"""Seeded damage to files of each format, and odd tables. `python tests/damage.py COUNT` tries that many of each."""

import io
import os
import random
import re
import signal
import sys
import traceback
import warnings
import zipfile
from collections import Counter
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl
from places import HERE

import acpgui
from acpgui.data.source import Reading
from acpgui.reading.reader import preview

SPECIMENS = HERE / "specimens"  # one invented table, saved by LibreOffice and by pyreadstat
EXTREMES = [0, 1, -1, 255, 65_535, 1_048_576, 99_999_999, 2**31 - 1, 2**32 - 1, 10**20, "1e999", "nan", "", "é"]
CELLS = [
    *("", "", " ", "NA", "-", "Total", "Mean", "sd", "n", "id", "year", "Coef", "x", "é", "\u200b", "²", "٣", "* note"),
    *("1,234", "1.234", "1 234,5", "12 %", "(3)", "<0.1", "#DIV/0!", "007", "1e999", "-inf", "9" * 400, "2024-01-05"),
    *(
        '"',
        'a"b',
        "a\nb",
        "a;b",
        "a,b",
        "kg",
        "3 kg",
        "TRUE",
        0,
        0,
        1,
        2,
        3,
        2020,
        20240105,
        0.5,
        1e308,
        -1e308,
        5e-324,
    ),
]
OPTIONS = [
    *[{}] * 12,
    *({"header_row": row} for row in (0, 1, 3)),
    *({"range": cells} for cells in ("B2:D9", "B:C", "3:3", "D9:B2")),
    *({"encoding": name} for name in ("utf-16", "cp932", "hex", "utf-7")),
    *({"transpose": True}, {"transpose": True, "header_row": 0}, {"separator": " "}, {"decimal": ","}),
]


def damaged(content, choose):
    content = bytearray(content)
    for _ in range(choose.choice([1, 1, 2, 5, 20])):
        at, length = choose.randrange(len(content) + 1), choose.choice([1, 4, 40])
        match choose.randrange(12):
            case 0:
                del content[at:]
            case 1:
                del content[at : at + length]
            case 2:
                content[at:at] = content[choose.randrange(at + 1) :][:length]
            case 3 | 4 | 5:
                word = choose.choice([0, 1, 2, 0xFFFF, 2**24, 2**31 - 1, 2**32 - 2, 2**32 - 1])
                content[at & ~3 : (at & ~3) + 4] = word.to_bytes(4, "little")
            case _:
                content[at : at + 1] = choose.randbytes(1)
    return bytes(content)


def specimen(ending, choose):
    return damaged((SPECIMENS / f"table.{ending}").read_bytes(), choose)


@cache
def long_workbook():
    """Long enough to be read in pieces."""
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    sheet = book.create_sheet()
    for row in range(9000):
        sheet.append([f"n{row}", *(row * column % 97 / 7 for column in range(1, 9))])
    book.save(content)
    return content


def repacked(origin, choose):
    """Damage within a sound archive, which no checksum gives away."""
    packed = io.BytesIO()
    with zipfile.ZipFile(origin) as source, zipfile.ZipFile(packed, "w") as archive:
        main = "content.xml" if "content.xml" in source.namelist() else "xl/worksheets/sheet1.xml"
        victim = choose.choice([main, choose.choice(source.namelist())])
        for name in source.namelist():
            xml = source.read(name)
            if name == victim and choose.random() < 0.3:
                xml = damaged(xml, choose)
            elif name == victim:
                numbers = list(re.finditer(rb'(?<=[">A-Z])\d+(?=["<:])', xml))
                for number in sorted(choose.sample(numbers, min(len(numbers), 3)), key=re.Match.start, reverse=True):
                    xml = xml[: number.start()] + str(choose.choice(EXTREMES)).encode() + xml[number.end() :]
            archive.writestr(name, xml)
    return packed.getvalue()


def odd_rows(choose, counts=(1, 2, 3, 5, 12, 40)):
    width, oddity, cells = (
        choose.randint(1, 8),
        choose.choice([0.02, 0.2, 1]),
        choose.sample(CELLS, choose.randint(1, 9)),
    )
    rows = [[f"v{column}" for column in range(width)]] * choose.randrange(3)
    for _ in range(choose.choice(counts)):
        length = width if choose.random() > oddity / 4 else choose.randrange(width + 3)
        rows.append(
            [choose.choice(cells) if choose.random() < oddity else round(choose.gauss(5, 9), 2) for _ in range(length)]
        )
    return rows


def odd_text(choose, **size):
    separator, end = choose.choice(";,\t| "), choose.choice(["\n", "\r\n", "\r"])
    text = end.join(separator.join(map(str, row)) for row in odd_rows(choose, **size))
    return text.encode(choose.choice(["utf-8", "utf-8", "cp1252", "utf-16"]), errors="replace")


def odd_workbook(choose):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in odd_rows(choose):
        book.active.append(row)
    book.save(content)
    return content.getvalue()


KINDS = {
    **{ending: partial(specimen, ending) for ending in ("xlsx", "xls", "ods", "sav", "zsav")},
    **{f"{ending} content": partial(repacked, SPECIMENS / f"table.{ending}") for ending in ("xlsx", "ods")},
    "long xlsx": lambda choose: repacked(long_workbook(), choose),
    "csv": lambda choose: damaged(odd_text(choose), choose),
    "long csv": lambda choose: damaged(odd_text(choose, counts=[6000]), choose),
    "odd csv": odd_text,
    "odd xlsx": odd_workbook,
}


def outcome(kind, seed, path):
    """Reads and previews one file. Anything but a sound table or a plain refusal raises."""
    choose = random.Random(f"{kind} {seed}")
    path.write_bytes(KINDS[kind](choose))
    options = choose.choice(OPTIONS)
    if seed % 4 == 0:
        preview(path, Reading(**options), 20, 20)
    try:
        dataset = acpgui.read(path, **options)
    except acpgui.InputError as error:
        assert str(error).startswith(f"Cannot read “{path.name}”. ") and len(str(error)) < 1000
        return "refused"
    assert dataset.columns and all(len(column.values) == len(dataset) > 0 for column in dataset.columns)
    assert all(str(notice.message).endswith((".", "?")) for notice in dataset.notices)
    return "read"


def isolated(kind, seeds, path):
    """The outcomes, found in child processes so that a crash or a hang is one of them."""
    import resource

    seeds = list(seeds)
    while seeds:
        out, into = os.pipe()
        if not (child := os.fork()):
            resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
            for seed in seeds:
                signal.alarm(5)
                try:
                    found = outcome(kind, seed, path)
                except BaseException as error:
                    place = traceback.extract_tb(error.__traceback__)[-1]
                    found = f"{error!r:.80} in {Path(place.filename).name}:{place.lineno}"
                os.write(into, f"{found}\n".encode())
            os._exit(0)
        os.close(into)
        with os.fdopen(out) as lines:
            for line in lines:
                yield seeds.pop(0), line.strip()
        if status := os.waitpid(child, 0)[1]:
            yield seeds.pop(0), signal.strsignal(os.WTERMSIG(status))


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    with TemporaryDirectory() as folder:
        for kind in sys.argv[2:] or KINDS:
            outcomes = dict(isolated(kind, range(int(sys.argv[1])), Path(folder) / "file"))
            for found, count in Counter(outcomes.values()).items():
                first = next(seed for seed in outcomes if outcomes[seed] == found)
                print(f"{kind}: {count} {found} (first seed {first})", flush=True)
