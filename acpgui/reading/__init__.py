"""Finds and reads the table in a spreadsheet, a text file, a pasted block or a DataFrame."""
