"""Reading a project's retention policy."""

from pathlib import Path
from typing import Annotated

import typer

from bootcamp.system.terminal import say

app = typer.Typer()


@app.command()
def policy(file: Annotated[Path, typer.Argument(help="Such as docs/RETENTION.md.")]) -> None:
    """Check that a file answers the five lines of a storage policy."""
    from bootcamp.kit import PolicyError, read_policy
    from bootcamp.system.files import read_text

    try:
        answers = read_policy(read_text(file))
    except PolicyError as error:
        say(f"❌ {file}: {error}")
        raise typer.Exit(1) from None
    say(f"✅ {file}: all five lines are answered")
    for label, answer in answers.items():
        say(f"{label}: {answer}")
