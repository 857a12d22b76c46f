"""The widgets: they show the project and ask for edits."""
