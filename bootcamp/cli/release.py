"""Releasing the students' copy."""

import typer

app = typer.Typer()
