"""Making, updating and resetting a student's folder."""

import typer

app = typer.Typer()
