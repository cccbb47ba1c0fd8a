"""One notebook's run, as a value that can be sent anywhere, and the results kept by content."""

import hashlib
import json
import sys
import threading
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from bootcamp.course.catalog import PACKAGE
from bootcamp.course.session import Session
from bootcamp.report.record import Report
from bootcamp.runner.run import check_notebook
from bootcamp.runner.sandbox import CleanRoom, package_folders
from bootcamp.system.errors import BootcampError
from bootcamp.system.files import write_atomic

_WARM_UP = """\
import compileall, re, bootcamp
compileall.compile_dir(bootcamp.__path__[0], quiet=2, rx=re.compile("_course"))
import bootcamp.kit, bootcamp.notebook"""
_warmed = threading.Lock()  # taken once and never released


@dataclass(frozen=True)
class Job:
    session: Session
    notebook: bytes
    timeout: float
    confinement: CleanRoom
    tool: str


def run_job(job: Job) -> Report:
    """All that a thread here, or a worker on another machine, is asked to do."""
    if job.tool != tool_digest():
        raise BootcampError("this worker has another version of bootcamp. Install the same one.")
    if _warmed.acquire(blocking=False):
        # The sandbox is read-only: bytecode that is missing now would be compiled at every start.
        cells = [{"cell_type": "code", "source": _WARM_UP}]
        check_notebook(job.session, json.dumps({"cells": cells}).encode(), confinement=CleanRoom())
    return check_notebook(
        job.session, job.notebook, timeout=job.timeout, confinement=job.confinement
    )


@cache
def tool_digest() -> str:
    """Of all the package's code, the kit included: a notebook can import any of it."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(PACKAGE).as_posix() for path in PACKAGE.rglob("*")):
        is_ours = not name.startswith(("_course/", "grading/templates/"))
        if is_ours and "__pycache__" not in name and (PACKAGE / name).is_file():
            digest.update(name.encode() + (PACKAGE / name).read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def setting_digest(session: Session, timeout: float, confinement: CleanRoom) -> str:
    """Of everything but the notebook that can change a report."""
    files = {name: hashlib.sha256(data).hexdigest() for name, data in session.files.items()}
    installed = [path.name for folder in package_folders() for path in folder.glob("*.dist-info")]
    setting = [session.id, session.checks_digest, files, float(timeout), type(confinement).__name__]
    tool = [tool_digest(), sys.version, sorted(installed)]
    return hashlib.sha256(json.dumps([setting, tool], sort_keys=True).encode()).hexdigest()[:32]


@dataclass(frozen=True)
class Cache:
    """A file for each report, written as it arrives, so a killed run loses only those under way."""

    folder: Path

    def get(self, key: str) -> Report | None:
        try:
            return Report.from_json(json.loads((self.folder / f"{key}.json").read_bytes()))
        except (OSError, ValueError, LookupError, TypeError):
            return None

    def put(self, key: str, report: Report) -> None:
        write_atomic(self.folder / f"{key}.json", json.dumps(report.to_json()))
