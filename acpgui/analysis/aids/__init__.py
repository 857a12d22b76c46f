"""The aids to reading a result. Each gives one family of tables, all computed only when asked for."""
