"""A report's blocks as a Word document or as a web page."""

import base64
import io
from collections.abc import Sequence
from html import escape

from acpgui.base.text import writable
from acpgui.writing.blocks import Heading, Illustration, Paragraph, ReportBlock, TextTable

_UNBROKEN_LINES = 30
_BLUE, _GREY, _FAINT = "1F4E79", "5A6068", "A0A5AB"
_PAGE_STYLE = "body{max-width:46em;margin:2em auto;padding:0 1em;line-height:1.45}img{max-width:100%;height:auto}"
_STYLE = (
    "body{font-family:Arial,Helvetica,'Liberation Sans',sans-serif;color:#1F2328;background:#fff}"
    f"h1,h2,h3{{color:#{_BLUE}}}h2{{margin-top:22px}}h3{{margin-bottom:4px}}p{{margin:4px 0}}.aside{{color:#{_GREY}}}"
    "table{border-collapse:collapse}td,th{padding:2px 8px;vertical-align:top;border-bottom:1px solid #D8DCE0}"
    f"th{{background:#EAF1F7}}.faint{{color:#{_FAINT}}}.caption{{margin-bottom:14px}}"
)


def report_html(blocks: Sequence[ReportBlock], paged: bool = False) -> str:
    """A page that holds its own pictures. `paged` prepares it for printing rather than for a browser."""
    title = next(block.text for block in blocks if isinstance(block, Heading))
    head = f'<meta charset="utf-8"><title>{escape(title)}</title><style>{_STYLE}{"" if paged else _PAGE_STYLE}</style>'
    body = "\n".join(_html(block, paged) for block in blocks)
    return f"<!doctype html>\n<html><head>{head}</head><body>\n{body}\n</body></html>\n"


def _html(block: ReportBlock, paged: bool) -> str:
    match block:
        case Heading():
            start = ' style="page-break-before:always"' * (paged and block.new_page)
            return f"<h{block.level + 1}{start}>{escape(block.text)}</h{block.level + 1}>"
        case Paragraph():
            return f'<p class="{"aside" * block.aside}">{escape(block.text)}</p>'
        case Illustration():
            size = f'width="{block.width * 96 / 25.4:.0f}" height="{block.height * 96 / 25.4:.0f}"'
            source = "data:image/png;base64," + base64.b64encode(block.png).decode()
            picture = f'<img alt="{escape(block.title)}" {size} src="{source}">'
            return f'<p>{picture}</p><p class="aside caption">{escape(block.title)}</p>'
        case TextTable():

            def row(texts: list[str], tag: str, line: int) -> str:
                cells = (
                    f'<{tag} align="{"right" if at and block.header else "left"}"'
                    f"{' class=faint' * ((line, at) in block.dimmed)}>{escape(text)}</{tag}>"
                    for at, text in enumerate(texts)
                )
                return f"<tr>{''.join(cells)}</tr>"

            head = f"<thead>{row(block.header, 'th', -1)}</thead>" if block.header else ""
            return f"<table>{head}{''.join(row(texts, 'td', line) for line, texts in enumerate(block.lines))}</table>"


def report_docx(blocks: Sequence[ReportBlock]) -> bytes:
    import docx
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn
    from docx.shared import Mm, Pt, RGBColor

    document, content = docx.Document(), io.BytesIO()
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    footer, page_number = page.footer.paragraphs[0], OxmlElement("w:fldSimple", {qn("w:instr"): "PAGE"})
    page_number.append(footer.add_run("1")._r)
    footer._p.append(page_number)
    footer.alignment = WD_ALIGN_PARAGRAPH.CENTER
    document.core_properties.author, document.core_properties.comments = "acpgui", ""
    document.styles["Normal"].font.name, document.styles["Normal"].font.size = "Arial", Pt(9)
    document.styles["Normal"].paragraph_format.space_after = Pt(4)
    for block in blocks:
        match block:
            case Heading():
                document.add_heading(
                    writable(block.text), block.level
                ).paragraph_format.page_break_before = block.new_page
            case Paragraph():
                paragraph = document.add_paragraph()
                run = paragraph.add_run(writable(block.text))
                if block.aside:
                    run.font.color.rgb, paragraph.paragraph_format.keep_with_next = RGBColor.from_string(_GREY), True
            case Illustration():
                document.add_picture(io.BytesIO(block.png), Mm(block.width))
                document.paragraphs[-1].paragraph_format.keep_with_next = True
                document.add_paragraph(writable(block.title), "Caption")
            case TextTable():
                lines = [block.header, *block.lines] if block.header else block.lines
                table = document.add_table(
                    0, len(lines[0]), "Light Shading Accent 1" if block.header else "Normal Table"
                )
                table.autofit, first = False, Mm(46)
                for at, column in enumerate(table.columns):
                    column.width = (
                        Mm(124 / (len(lines[0]) - 1) if len(lines[0]) > 5 or not block.header else 26) if at else first
                    )
                for rank, line in enumerate(lines, -1):
                    for at, (cell, text) in enumerate(zip(table.add_row().cells, line, strict=True)):
                        cell.text = writable(text)
                        cell.paragraphs[0].paragraph_format.keep_with_next = rank + 2 < len(lines) <= _UNBROKEN_LINES
                        if at and block.header:
                            cell.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.RIGHT
                        for run in cell.paragraphs[0].runs:
                            if (rank, at) in block.dimmed:
                                run.font.color.rgb = RGBColor.from_string(_FAINT)
                            elif rank < 0 and len(line) > 6:  # so that a long heading is not broken
                                run.font.size = Pt(6.5)
                if block.header:  # repeated on each page
                    table.rows[0]._tr.get_or_add_trPr().append(OxmlElement("w:tblHeader"))
    document.save(content)
    return content.getvalue()
