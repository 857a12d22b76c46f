"""The virtual tables of data and of results."""
