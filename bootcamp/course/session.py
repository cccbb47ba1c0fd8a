"""A session is a folder: `session.toml`, `notebook.ipynb`, `checks.py` and its pages."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootcamp.system.errors import BootcampError
from bootcamp.system.files import MEGABYTE, read_bytes, read_text, read_toml

SCHEMA = 1
CHECKS_PARTS = "checks_e[0-9]*.py"  # they continue a long `checks.py`, in the order of their names
ID_PATTERN = re.compile(r"[a-z0-9]+(?:[-_][a-z0-9]+)*")


@dataclass(frozen=True)
class ExerciseInfo:
    id: str
    title: str
    marks: int
    hints: tuple[str, ...]


@dataclass(frozen=True)
class Session:
    """Holds all that a run needs, so it can be sent to a machine that lacks the course."""

    id: str
    title: str
    folder: Path
    exercises: tuple[ExerciseInfo, ...]
    checks_source: str
    files: dict[str, bytes]  # laid beside the notebook in every run, by relative POSIX path

    @property
    def notebook(self) -> Path:
        return self.folder / "notebook.ipynb"

    @property
    def max_score(self) -> int:
        return sum(exercise.marks for exercise in self.exercises)

    @property
    def checks_digest(self) -> str:
        """Changes when the scenarios or the marks do, and not with line ends or hints."""
        marks = [(exercise.id, exercise.marks) for exercise in self.exercises]
        return hashlib.sha256(f"{marks}{self.checks_source}".encode()).hexdigest()[:16]


def load_session(folder: Path) -> Session:
    path = folder / "session.toml"
    table = Table(read_toml(path), path, {"schema", "id", "title", "files", "exercises"})
    table.require_schema(SCHEMA)
    exercises = tuple(_exercise(entry, path) for entry in table.list_of("exercises", dict))
    if not exercises or len({exercise.id for exercise in exercises}) != len(exercises):
        raise table.mistake("exercises", "must list at least one exercise, each id once")
    files = {}
    for name in table.list_of("files", str):
        if not (folder / name).resolve().is_relative_to(folder.resolve()) or any(
            part.lower() in ("solutions", "..") for part in Path(name).parts
        ):
            raise table.mistake("files", f"names {name}, which students are not given")
        files[Path(name).as_posix()] = read_bytes(folder / name, 20 * MEGABYTE)
    parts = [folder / "checks.py", *sorted(folder.glob(CHECKS_PARTS))]
    checks_source = "\n".join(map(read_text, parts))
    return Session(table.id(), table.get("title", str), folder, exercises, checks_source, files)


def _exercise(entry: dict[str, Any], path: Path) -> ExerciseInfo:
    table = Table(entry, path, {"id", "title", "marks", "hints"})
    marks = table.get("marks", int)
    if marks <= 0:
        raise table.mistake("marks", "must be above zero")
    hints = tuple(table.list_of("hints", str))
    return ExerciseInfo(table.id(), table.get("title", str), marks, hints)


class Table:
    """A TOML table whose mistakes are reported by key."""

    def __init__(self, values: dict[str, Any], path: Path, known: set[str]) -> None:
        self.values = values
        self.path = path
        for key in sorted(values.keys() - known):
            raise self.mistake(key, f"is not a known key (known: {', '.join(sorted(known))})")

    def mistake(self, key: str, problem: str) -> BootcampError:
        return BootcampError(f"{self.path}: `{key}` {problem}. Fix it and run this again.")

    def require_schema(self, schema: int) -> None:
        if self.get("schema", int, schema) != schema:
            raise self.mistake("schema", f"must be {schema}; a higher one needs a newer bootcamp")

    def get(self, key: str, kind: type, default: object = None) -> Any:
        value = self.values.get(key, default)
        if type(value) is not kind:
            wanted = {str: "text in quotes", int: "a whole number", list: "a list"}[kind]
            raise self.mistake(key, "is missing" if value is None else f"must be {wanted}")
        return value

    def list_of(self, key: str, kind: type) -> list[Any]:
        values: list[Any] = self.get(key, list, [])
        if not all(isinstance(value, kind) for value in values):
            raise self.mistake(key, f"must hold only {'text' if kind is str else 'tables'}")
        return values

    def id(self) -> str:
        value: str = self.get("id", str).lower()
        if not ID_PATTERN.fullmatch(value):
            raise self.mistake("id", "must be letters and digits, with single - or _ between")
        return value
