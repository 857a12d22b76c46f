"""Arrays in, arrays out: no names, no sentences, no Qt."""
