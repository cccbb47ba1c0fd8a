"""What the stages' scenarios share. Each stage is given stand-ins for the stages before it."""

import contextlib
import math
import random
import tempfile
from pathlib import Path

PATIENCE = 10  # seconds; only an answer that is stuck waits this long


def invented(seed, count):
    """Distinct made-up words, so that an answer fitted to the lesson's examples does not pass."""
    numbers = random.Random(seed).sample(range(16**5, 16**6), count)
    return [f"w{number:x}" for number in numbers]


def memory(id="locale", namespace="ana", text="Ana writes in pt-BR", source="chat:12", **more):
    return {"id": id, "namespace": namespace, "text": text, "source": source, **more}


class Raised(str):
    """An exception, in words."""


CONFLICT = Raised("Conflict")


def attempt(action):
    """What a call returned, or what it raised. The notebook has its own class named Conflict."""
    try:
        return action()
    except Exception as error:
        names = [kind.__name__ for kind in type(error).__mro__]
        return CONFLICT if "Conflict" in names else Raised(f"{names[0]}: {error}")


def near(actual, expected, tolerance=1e-9):
    """Whether `actual` is a list of plain numbers, each close to its expected one."""
    return (
        type(actual) in (list, tuple)
        and len(actual) == len(expected)
        and all(isinstance(value, int | float) for value in actual)
        and all(
            math.isclose(*pair, abs_tol=tolerance) for pair in zip(actual, expected, strict=True)
        )
    )


@contextlib.contextmanager
def log_path():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder, "memories.jsonl")
