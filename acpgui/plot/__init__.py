"""Draws a figure with QPainter: the one path for the screen, files and the printer."""
