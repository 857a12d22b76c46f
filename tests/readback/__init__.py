"""Reads exported figures and tables as a user would, and compares them with the result's tables.

`cases` lists the analyses, and `doors` runs them: it alone imports the application.
`svg`, `marks`, `scales`, `legends` and `panels` read a figure; `pictures`, `documents` and `workbooks` read the rest.
`maps`, `clouds`, `charts`, `factors` and `tables` state what each must show, with the help of `comparing`.

A new method is read back without being listed. A new figure fails until it has a check in `expectations.CHECKS`.
"""
