"""Handing in."""

import typer

app = typer.Typer()
