"""Reduces matplotlib's figures to the plain data of `sandbox.drawing`."""
