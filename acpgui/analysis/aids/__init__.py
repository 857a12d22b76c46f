"""The aids to reading a result, which methods pick from. Each declares its own tables, figures and sentences."""
