"""Asking the course."""

import typer

app = typer.Typer()
