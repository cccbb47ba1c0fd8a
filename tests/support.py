"""Helpers that tests of every part share."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SAMPLES = ROOT / "tests" / "samples"
CH11 = Path("units/en/unit3/session-11-state-and-memory")


def bootcamp(*arguments, cwd=ROOT, env=None, **options):
    """Run the real command in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "bootcamp", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        capture_output=True,
        **{"encoding": "utf-8", "timeout": 300, **options},
    )


def program(*names):
    """The path of a system program; the test is skipped when it is missing."""
    found = next(filter(None, map(shutil.which, names)), None)
    if found is None:
        pytest.skip(f"{names[0]} is not installed")
    return found
