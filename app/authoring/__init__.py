"""The tools behind `rung check`, `rung new`, `rung schema` and `rung import`."""
