"""The shared vocabulary, as immutable values."""
