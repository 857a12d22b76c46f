"""Figures as plain values, and their styles."""
