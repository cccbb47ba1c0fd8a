"""The memory workbench."""

import typer

app = typer.Typer()
