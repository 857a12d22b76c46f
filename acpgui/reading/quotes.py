"""Brings the quotes of delimited text to the standard form, in which they only ever enclose a whole field."""

import re

import numpy as np

QUOTE, LINE_END, RETURN = b'"\n\r'


def with_standard_quotes(lines: bytes, separator: str) -> bytes:
    """Any other quote, as in 5" disk or one that is never closed, becomes part of its cell's text."""
    if b'"' not in lines or _are_standard(lines, ord(separator)):
        return lines
    edge = re.escape(separator.encode()) + rb"\r\n"
    padding = b"" if separator == " " else b" *"
    enclosed = rb'%b("(?:[^"]++|"")*+")%b(?![^%b])' % (padding, padding, edge)
    fields = re.compile(rb'(?<![^%b])(?:%b|[^%b"]*+"[^%b]*+)' % (edge, enclosed, edge, edge))
    return fields.sub(lambda field: field[1] or b'"%b"' % field[0].replace(b'"', b'""'), lines)


def _are_standard(lines: bytes, separator: int) -> bool:
    signs = np.frombuffer(b"\n%b\n" % lines, np.uint8)
    quotes = np.flatnonzero(signs == QUOTE)
    outside = np.append(signs[quotes[::2] - 1], signs[quotes[1::2] + 1])
    return len(quotes) % 2 == 0 and bool(np.isin(outside, (separator, QUOTE, LINE_END, RETURN)).all())
