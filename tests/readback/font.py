"""A TrueType font made on the spot, so that figures are laid out alike whatever fonts a machine has.

Every letter is a box, about as wide as such a letter is in Arial. The tables are those of the OpenType specification.
"""

import struct

_EM, _ASCENT, _DESCENT, _BOX_HEIGHT, _SIDE = 1000, 905, 212, 700, 50
_RANGES = ((0x20, 0x7E), (0xA0, 0x17F), (0x391, 0x3C9), (0x2010, 0x203A), (0x2190, 0x2265))
_CHARACTERS = [chr(code) for first, last in _RANGES for code in range(first, last + 1)]
STYLES = ("Regular", "Bold", "Italic")


def font_file(family, style):
    widths = [500, *map(_width, _CHARACTERS)]  # the first glyph stands for those that are missing
    glyphs = [
        b"" if letter.isspace() else _box(width) for letter, width in zip(["?", *_CHARACTERS], widths, strict=True)
    ]
    starts = [0]
    for glyph in glyphs:
        starts.append(starts[-1] + len(glyph))
    bold, italic = style == "Bold", style == "Italic"
    bounds = (0, -_DESCENT, _EM, _ASCENT)
    return _file(
        {
            b"OS/2": _os2(bold, italic),
            b"cmap": _cmap(),
            b"glyf": b"".join(glyphs),
            b"head": struct.pack(
                ">4I2H16x4h2H3h", 1 << 16, 0, 0, 0x5F0F3CF5, 3, _EM, *bounds, bold + 2 * italic, 8, 2, 1, 0
            ),
            b"hhea": struct.pack(">I3hH6h10xH", 1 << 16, _ASCENT, -_DESCENT, 0, _EM, 0, 0, _EM, 1, 0, 0, len(glyphs)),
            b"hmtx": b"".join(struct.pack(">Hh", width, _SIDE) for width in widths),
            b"loca": struct.pack(f">{len(starts)}I", *starts),
            b"maxp": struct.pack(">I6H16x", 1 << 16, len(glyphs), 4, 1, 0, 0, 2),
            b"name": _names({1: family, 2: style, 4: f"{family} {style}", 6: f"{family}-{style}"}),
            b"post": struct.pack(">I28x", 3 << 16),
        }
    )


def _width(letter):
    if letter.isspace() or letter in ".,:;()fijlrtI":
        return 278
    return 680 if letter.isupper() else 556


def _box(width):
    """One contour of four points, each given from the one before."""
    inner = width - 2 * _SIDE
    header = struct.pack(">5h2H", 1, _SIDE, 0, width - _SIDE, _BOX_HEIGHT, 3, 0)
    return header + struct.pack(">4B8h2x", 1, 1, 1, 1, _SIDE, 0, inner, 0, 0, _BOX_HEIGHT, 0, -_BOX_HEIGHT)


def _cmap():
    """Format 4: ranges of characters, each with the offset from a character to its glyph."""
    ranges = [*_RANGES, (0xFFFF, 0xFFFF)]
    offsets = [(_CHARACTERS.index(chr(first)) + 1 - first) % 0x10000 for first, _ in _RANGES]
    firsts, lasts = zip(*ranges, strict=True)
    body = [*lasts, 0, *firsts, *offsets, 1, *[0] * len(ranges)]
    words = [4, 14 + 2 * len(body), 0, 2 * len(ranges), 8, 2, 2 * len(ranges) - 8, *body]
    return struct.pack(f">4HI{len(words)}H", 0, 1, 3, 1, 12, *words)


def _os2(bold, italic):
    selection = 0x20 if bold else 0x01 if italic else 0x40
    latin_and_greek = 0b1000_0111, 0b1001  # as Unicode ranges, and as code pages
    heights = (_ASCENT, -_DESCENT, 0, _ASCENT, _DESCENT)
    start = struct.pack(">5H32xI16x", 1, 556, 700 if bold else 400, 5, 0, latin_and_greek[0])
    return start + struct.pack(">3H3h2HI4x", selection, _RANGES[0][0], _RANGES[-1][1], *heights, latin_and_greek[1])


def _names(names):
    records, texts = b"", b""
    for number, name in names.items():
        text = name.encode("utf-16-be")
        records += struct.pack(">6H", 3, 1, 0x409, number, len(text), len(texts))
        texts += text
    return struct.pack(">3H", 0, len(names), 6 + len(records)) + records + texts


def _file(tables):
    directory, body = struct.pack(">I4H", 1 << 16, len(tables), 128, 3, 16 * len(tables) - 128), b""
    for tag, table in tables.items():
        padded = table + bytes(-len(table) % 4)
        checksum = sum(struct.unpack(f">{len(padded) // 4}I", padded)) % (1 << 32)
        directory += struct.pack(">4s3I", tag, checksum, 12 + 16 * len(tables) + len(body), len(table))
        body += padded
    return directory + body
