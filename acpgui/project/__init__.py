"""The work in hand as one immutable value, with its edits and their history."""
