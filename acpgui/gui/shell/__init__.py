"""The application and the frame of its window."""
