"""Notebook to Report. `run.check_notebook` is the one path to a verdict."""

CELL_SECONDS = 20.0  # the default time limit of each cell and each scenario
