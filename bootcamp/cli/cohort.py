"""Running a submissions repository."""

import typer

app = typer.Typer()
