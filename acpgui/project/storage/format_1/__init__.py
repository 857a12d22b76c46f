"""Opens projects of format 1, which held a table's final values, and went by position and by name."""
