"""Assignments, sittings, grades and regrades: the one home of who may do what, and when."""
