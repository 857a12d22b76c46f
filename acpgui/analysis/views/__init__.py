"""Turns a result and a style into figures, described as plain values."""
