"""`rung import`: Jupyter notebooks become lesson files.

`notebook` reads the cells. `outline` sorts them into blocks, and leaves each style of exercise to `otter`, `nbgrader`
or `markers`. `lesson` turns the blocks into steps with `markdown`, `examples` and `exercises`, of which the last two
try their code in the sandbox. `importer` writes the files.
"""
