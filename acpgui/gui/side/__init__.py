"""The tabs on the left of the window."""
