"""Grading a cohort."""

import typer

app = typer.Typer()
