"""Is this machine ready? The findings behind the preflight cell and `bootcamp doctor`."""

import importlib.util
import sys
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bootcamp.course.session import Session
from bootcamp.runner.reading import parse_notebook, read_notebook
from bootcamp.runner.scenarios import exercises_of
from bootcamp.system.environment import command, quote
from bootcamp.system.errors import BootcampError

_NEEDED = ("ipykernel", "nbclient", "nbformat", "psutil", "typer")


@dataclass(frozen=True)
class Finding:
    ok: bool
    text: str  # when not ok, it ends with the fix

    @property
    def line(self) -> str:
        return f"{'✅' if self.ok else '❌'} {self.text}"


def examine(sessions: Iterable[Session]) -> Iterator[Finding]:
    missing = " ".join(name for name in _NEEDED if importlib.util.find_spec(name) is None)
    if missing:
        fix = f"{quote(sys.executable)} -m pip install {missing}"
        yield Finding(False, f"Python lacks {missing}. Run: {fix}")
    else:
        yield Finding(True, f"Python {sys.version.split()[0]} has what the checker needs")
    try:
        tempfile.TemporaryFile().close()
    except OSError as error:
        yield Finding(False, f"No temporary file can be made ({error}). Free some disk space.")
    yield from map(_examine_session, sessions)


def _examine_session(session: Session) -> Finding:
    try:
        exercises_of(session)
    except BootcampError as error:
        return Finding(False, str(error))
    try:
        parse_notebook(read_notebook(session.notebook), str(session.notebook))
    except BootcampError as error:
        return Finding(False, f"{error} To start afresh, run: {command('reset', session.id)}")
    return Finding(True, f"{session.id} ({session.title}) is in place")
