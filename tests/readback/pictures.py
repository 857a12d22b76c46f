"""Looks for marks in pixels and in the paths of PDF pages."""

import io

import numpy as np
from PIL import Image
from scipy.spatial import KDTree

_BLUER_THAN_RED = 70  # out of 255: true of the markers of a plain map, and not of its ink, grid or paper
_COLOURED = 30  # between two channels
_MARKER_REACH = 0.012  # of a picture's width


def pixels_of(content):
    return np.array(Image.open(io.BytesIO(content)).convert("RGB"), dtype=int)


def has_colour(content, left, top, right, bottom):
    """Whether a mark is in a part of a picture, given in shares of its size. The paper, grid and axes are grey."""
    pixels = pixels_of(content)
    height, width, _ = pixels.shape
    part = pixels[round(top * height) : round(bottom * height), round(left * width) : round(right * width)]
    return np.ptp(part, axis=2).max() > _COLOURED


def shows_points(content, points):
    """Whether the blue dots of a picture are these points, with equal scales, x to the right and y upwards."""
    pixels = pixels_of(content)
    blue = np.argwhere(pixels[..., 2] - pixels[..., 0] > _BLUER_THAN_RED)[:, ::-1] * [1, -1]
    if not len(blue):
        return False
    # Each extent of the dots is that of the points, times the scale, plus one dot.
    extents = np.ptp(blue, axis=0)
    reach = _MARKER_REACH * pixels.shape[1]
    scale = (extents.max() - reach) / np.ptp(points, axis=0).max()
    places = (points - _middle(points)) * scale + _middle(blue)
    return KDTree(blue).query(places)[0].max() < reach / 2 and KDTree(places).query(blue)[0].max() < reach


def _middle(points):
    return (points.min(axis=0) + points.max(axis=0)) / 2


def pdf_vertices(page):
    """Every point of every path, in shares of the page's width and height from its top left."""
    vertices = []

    def visit(operator, operands, matrix, _text_matrix):
        if operator in (b"m", b"l", b"c", b"re"):
            points = np.array(operands, dtype=float).reshape(-1, 2)
            if operator == b"re":
                points = points.cumsum(axis=0)
            vertices.append(points @ np.reshape(matrix[:4], (2, 2)) + matrix[4:])

    page.extract_text(visitor_operand_before=visit)
    return np.vstack(vertices) / [page.mediabox.width, -page.mediabox.height] + [0, 1]
