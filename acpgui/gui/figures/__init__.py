"""The panels that show figures, and the dialog that exports them."""
