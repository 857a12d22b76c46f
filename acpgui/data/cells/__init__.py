"""Cells into columns of numbers, categories, texts or dates."""
