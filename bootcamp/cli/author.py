"""Writing sessions."""

import typer

app = typer.Typer()
