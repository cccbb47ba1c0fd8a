"""The student's loop: progress, hints, watching and opening."""

import typer

app = typer.Typer()
