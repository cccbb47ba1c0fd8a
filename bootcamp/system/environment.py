"""Where the tool is running, and how its user would type a command there."""

import importlib.util
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

from bootcamp.system.errors import BootcampError

HEADLESS_VARIABLE = "BOOTCAMP_HEADLESS"


def is_headless() -> bool:
    """True inside a kernel that the checker started."""
    return HEADLESS_VARIABLE in os.environ


def is_colab() -> bool:
    return "google.colab" in sys.modules


def quote(word: str) -> str:
    """One argument, fit to paste into this platform's shell."""
    if sys.platform == "win32":
        return word if re.fullmatch(r"[\w.:/\\=+-]+", word) else f'"{word}"'
    return shlex.quote(word)


def command(*arguments: str | Path) -> str:
    """A `bootcamp` command line that this user can paste."""
    if _in_uv_project():
        program = "uv run bootcamp"
    elif shutil.which("bootcamp"):
        program = "bootcamp"
    else:
        program = f"{quote(sys.executable)} -m bootcamp"
    return " ".join([program, *(quote(str(argument)) for argument in arguments)])


def install_command(extra: str) -> str:
    """The command that adds one of this package's extras to the running environment."""
    if _in_uv_project():
        return f"uv sync --inexact --extra {extra}"
    from importlib.metadata import requires

    # The packages themselves are named: our own name on a public index may be a stranger's.
    lines = [line.split(";") for line in requires("memory-bootcamp") or []]
    return pip_command(*(f'"{line[0].strip()}"' for line in lines if extra in "".join(line[1:])))


def pip_command(*packages: str, again: bool = False) -> str:
    """The command that installs packages into the running environment, with or without pip."""
    python, wanted = quote(sys.executable), " ".join(["--force-reinstall"] * again + [*packages])
    if importlib.util.find_spec("pip"):
        return f"{python} -m pip install {wanted}"
    return f"uv pip install --python {python} {wanted}"


def require_extra(extra: str, module: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise BootcampError(f"this needs {module}. Install it with: {install_command(extra)}")


def _in_uv_project() -> bool:
    """True when `uv run` put us on the PATH, so the user's own shell would not find us."""
    project = Path(sys.prefix).parent
    started_by_uv = "UV_RUN_RECURSION_DEPTH" in os.environ
    return started_by_uv or (not shutil.which("bootcamp") and (project / "uv.lock").is_file())
