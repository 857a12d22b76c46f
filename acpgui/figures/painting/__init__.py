"""The one painter of figures, for the screen, files and the printer."""
