"""A report as a list of blocks, which each file format then writes in its own way."""

from dataclasses import dataclass

REPORT_FORMATS = (".docx", ".pdf", ".html")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int  # 0 for the report's title
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    text: str
    aside: bool = False


@dataclass(frozen=True)
class TextTable:
    """A table of texts. With a header, the columns after the first hold numbers."""

    header: list[str]
    lines: list[list[str]]
    dimmed: frozenset[tuple[int, int]] = frozenset()  # by line and column


@dataclass(frozen=True)
class Illustration:
    title: str
    png: bytes
    width: float  # mm
    height: float


ReportBlock = Heading | Paragraph | TextTable | Illustration
