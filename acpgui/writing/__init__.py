"""Results out to workbooks, reports, pictures and CSV files."""
