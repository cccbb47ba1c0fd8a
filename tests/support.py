"""Helpers that tests of every part share."""

import os
import shutil
import subprocess
import sys
import threading
import time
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


class _Running(subprocess.Popen):
    def __exit__(self, failure, *rest):
        if failure:
            self.kill()  # or a failed test would wait for ever
        return super().__exit__(failure, *rest)


def started(*arguments, cwd=ROOT, env=None, **options):
    """The real command, still running. Its two outputs are read from `.stdout`."""
    return _Running(
        [sys.executable, "-m", "bootcamp", *map(str, arguments)],
        cwd=cwd,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **(env or {})},
        **{"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", **options},
    )


def read_until(process, text):
    """A running command's output, up to the line that holds `text`."""
    watchdog = threading.Timer(120, process.kill)
    watchdog.start()
    try:
        seen = ""
        for line in process.stdout:
            seen += line
            if text in line:
                return seen
        raise AssertionError(f"{text!r} never came:\n{seen}")
    finally:
        watchdog.cancel()


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
