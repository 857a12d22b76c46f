"""Finds a table's columns and rows again in another reading. Nothing is ever matched by its rank alone."""
