"""Spreadsheets in; workbooks and text tables out."""
