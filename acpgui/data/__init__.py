"""A table of data: its columns and rows, their source, and the steps that prepare them."""
