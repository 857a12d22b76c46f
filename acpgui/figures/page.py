"""The size and finish of an exported figure."""

from dataclasses import dataclass

from acpgui.base.messages import Message
from acpgui.base.options import Option

FORMATS = ("png", "svg", "pdf")


@dataclass(frozen=True)
class Page:
    width: float = 170  # mm
    height: float = 130
    dpi: int = 300
    font_size: float = 8  # points
    transparent: bool = False


PAGE_OPTIONS = (
    Option(
        "width",
        Message("Width (mm)"),
        Message("The figure's width in millimetres."),
        float,
        Page.width,
        bounds=(40, 1200),
    ),
    Option(
        "height",
        Message("Height (mm)"),
        Message("The figure's height in millimetres."),
        float,
        Page.height,
        bounds=(40, 1200),
    ),
    Option(
        "dpi", Message("Resolution (dpi)"), Message("Dots per inch, for pictures."), int, Page.dpi, bounds=(30, 2400)
    ),
    Option(
        "font_size",
        Message("Font size (pt)"),
        Message("The size of the text, in points. Markers and lines follow it."),
        float,
        Page.font_size,
        bounds=(4, 48),
    ),
    Option("transparent", Message("Transparent background"), Message("Leave the background unpainted."), bool, False),
)
PAGE_PRESETS = (
    (Message("Page width (170 mm)"), Page()),
    (Message("Journal column (85 mm)"), Page(85, 85, 600, 6)),
    (Message("Journal, two columns (180 mm)"), Page(180, 135, 600, 8)),
    (Message("Full A4 page, landscape"), Page(277, 190, 300, 10)),
    (Message("Slide (16:9)"), Page(320, 180, 150, 14)),
)
