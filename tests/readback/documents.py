"""Tables and pictures as they stand in CSV files, web pages, Word documents and PDF files."""

import base64
import csv
import re
import unicodedata
from dataclasses import dataclass, field

import docx
import lxml.html
import pypdf
from docx.table import Table


@dataclass
class Section:
    """What a report holds under one heading."""

    paragraphs: list[str] = field(default_factory=list)
    lines: list[list[str]] = field(default_factory=list)  # of its table
    faint: set[tuple[int, int]] = field(default_factory=set)  # the cells in a colour of their own, by line and column
    pictures: list[bytes] = field(default_factory=list)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def read_html(path):
    """Each heading with its section, in order."""
    sections = []
    for element in lxml.html.parse(path).getroot().body:
        if element.tag in ("h1", "h2", "h3"):
            sections.append((element.text_content(), section := Section()))
        elif element.tag == "table":
            for line, row in enumerate(element.iter("tr")):
                section.lines.append([cell.text_content() for cell in row])
                section.faint |= {(line, column) for column, cell in enumerate(row) if cell.get("class")}
        elif (image := element.find("img")) is not None:
            section.pictures.append(base64.b64decode(image.get("src").partition(",")[2]))
        else:
            section.paragraphs.append(element.text_content())
    return sections


def read_docx(path):
    """Each heading with its section, in order."""
    document, sections = docx.Document(path), []
    for block in document.iter_inner_content():
        if isinstance(block, Table):
            section = sections[-1][1]
            for line, row in enumerate(block._tbl.tr_lst):
                section.lines.append(["".join(text.text or "" for text in cell.iter("{*}t")) for cell in row.tc_lst])
                coloured = [cell.find(".//{*}color") is not None for cell in row.tc_lst]
                section.faint |= {(line, column) for column, is_coloured in enumerate(coloured) if is_coloured}
        elif re.match("Heading|Title", block._p.style or ""):
            sections.append((block.text, Section()))
        elif references := block._p.xpath(".//a:blip/@r:embed"):
            sections[-1][1].pictures.append(document.part.related_parts[references[0]].blob)
        else:
            sections[-1][1].paragraphs.append(block.text)
    return sections


def pdf_letters(path):
    """The text of a PDF file, as `letters` gives it."""
    return letters("".join(page.extract_text() for page in pypdf.PdfReader(path).pages))


def letters(text):
    """What is left of a text whatever its font: no spaces, line breaks, ligatures or rare signs."""
    return re.sub(r"[^A-Za-z0-9.<>=+@#-]", "", unicodedata.normalize("NFKD", text.replace("−", "-")))
