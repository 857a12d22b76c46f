"""The window's state: the project, its result, its figures, the selection and the work under way."""
