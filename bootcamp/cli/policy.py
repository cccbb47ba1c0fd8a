"""Checking a retention policy."""

import typer

app = typer.Typer()
