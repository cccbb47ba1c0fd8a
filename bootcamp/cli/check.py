"""Checking a saved notebook."""

import typer

app = typer.Typer()
