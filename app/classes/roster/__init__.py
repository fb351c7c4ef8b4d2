"""Reads a class list: `file` gives its rows, `layout` says what the columns are, and `entries` gives the students."""
