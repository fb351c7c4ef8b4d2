"""`rung backup` and `rung restore`. Nothing here names a table, so a new one needs no code."""
