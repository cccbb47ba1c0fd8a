"""Notebook files as they are really saved. Only each cell's type and source matter to a run."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bootcamp.system.errors import BootcampError
from bootcamp.system.files import MEGABYTE, decode, read_bytes

MAX_BYTES = 25 * MEGABYTE  # also the most that GitHub takes through the browser
MAX_DEPTH = 100
MAX_CELLS = 2000

_SAVE_AGAIN = "Save it again from Jupyter or Colab (File > Download > .ipynb)."


class NotebookError(BootcampError):
    """The file is not a notebook that can be run."""


@dataclass(frozen=True)
class Cell:
    number: int  # counted from 1, Markdown cells included
    source: str


def read_notebook(path: Path) -> bytes:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise _too_large(str(path))
    return read_bytes(path, MAX_BYTES)


def parse_notebook(data: bytes, name: str = "the notebook") -> dict[str, Any]:
    """The notebook's JSON, with each cell's `source` joined into one string."""
    if len(data) > MAX_BYTES:
        raise _too_large(name)
    text = decode(data).strip().lstrip("\ufeff")
    too_deep = NotebookError(
        f"{name} is nested more than {MAX_DEPTH} levels deep. Clear its outputs and save it again."
    )
    try:
        notebook = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    except ValueError as error:
        raise NotebookError(f"{name} {_why_not_json(text, error)}") from None
    if _is_too_deep(notebook):
        raise too_deep
    if isinstance(notebook, dict) and "worksheets" in notebook:
        raise NotebookError(f"{name} is in the old notebook format 3. {_SAVE_AGAIN}")
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise NotebookError(f"{name} is JSON but not a notebook: it has no cells. {_SAVE_AGAIN}")
    if len(notebook["cells"]) > MAX_CELLS:
        raise NotebookError(f"{name} has more than {MAX_CELLS} cells. Delete those not needed.")
    for number, cell in enumerate(notebook["cells"], 1):
        try:
            source = "".join(cell.get("source") or "")
        except (AttributeError, TypeError):
            raise NotebookError(f"{name} is damaged at cell {number}. {_SAVE_AGAIN}") from None
        cell["source"] = decode(source.encode("utf-8", "replace"))
    return notebook


def code_cells(notebook: dict[str, Any]) -> list[Cell]:
    """The code cells of a parsed notebook that hold something."""
    return [
        Cell(number, cell["source"])
        for number, cell in enumerate(notebook["cells"], 1)
        if cell.get("cell_type") == "code" and cell["source"].strip()
    ]


def _too_large(name: str) -> NotebookError:
    return NotebookError(
        f"{name} is larger than the limit of {MAX_BYTES // MEGABYTE} MB. "
        "Clear its outputs (Edit > Clear Outputs of All Cells) and save it again."
    )


def _why_not_json(text: str, error: ValueError) -> str:
    if not text.strip("\0"):
        return f"is empty. {_SAVE_AGAIN}"
    if marker := re.search(r"^(<{7}|>{7})( |$)", text, re.MULTILINE):
        line = text.count("\n", 0, marker.start()) + 1
        return (
            f"holds git's merge-conflict markers (line {line}). Open it in a text editor, keep "
            "your side of each conflict, and delete the <<<<<<<, ======= and >>>>>>> lines."
        )
    if text.startswith("<"):
        return "is an HTML page, not a notebook. Download the raw .ipynb file instead."
    if not text.startswith("{"):
        return f"is Markdown or other text, not a notebook. {_SAVE_AGAIN}"
    if isinstance(error, json.JSONDecodeError) and (
        error.pos >= len(text) or error.msg.startswith("Unterminated") or not text.endswith("}")
    ):
        return f"is truncated: it ends before the notebook does. {_SAVE_AGAIN}"
    return f"is not valid JSON ({error}). {_SAVE_AGAIN}"


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH):
        level = [
            child
            for parent in level
            if isinstance(parent, dict | list)
            for child in (parent.values() if isinstance(parent, dict) else parent)
            if isinstance(child, dict | list)
        ]
    return bool(level)
