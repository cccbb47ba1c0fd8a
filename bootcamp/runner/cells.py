"""What a notebook's source says about itself. It words messages and never decides a mark."""

import difflib
import re
from collections.abc import Iterable, Sequence

from bootcamp.checks.expectations import clip
from bootcamp.runner.reading import Cell


def defines(source: str, names: Iterable[str]) -> bool:
    """Whether a line at the top level defines one of the names. Broken syntax is fine."""
    name = "|".join(map(re.escape, names))
    pattern = rf"^(?:(?:async +def|def|class) +(?:{name})\b|(?:{name}) *(?::[^=\n]*)?=(?!=))"
    return bool(name) and re.search(pattern, source, re.MULTILINE) is not None


def cells_defining(cells: Iterable[Cell], names: Sequence[str]) -> list[Cell]:
    return [cell for cell in cells if defines(cell.source, names)]


def first_line(cell: Cell) -> str:
    """How a student finds the cell: Jupyter does not show our numbers."""
    return f"`{clip(cell.source.lstrip().partition(chr(10))[0].strip(), 50)}`"


def layout_notes(cells: list[Cell], starter: list[Cell], answers: Sequence[str]) -> list[str]:
    """Cells deleted, duplicated, replaced or added since the starter, answers aside."""
    notes = []
    for name in answers:
        numbers = [cell.number for cell in cells_defining(cells, [name])]
        if len(numbers) > 1:
            notes.append(f"`{name}` is defined in {_listed(numbers)}; the last to run counts")
    ours, theirs = (
        [cell for cell in side if not defines(cell.source, answers)] for side in (starter, cells)
    )
    shipped, saved = ([cell.source.strip() for cell in side] for side in (ours, theirs))
    changes: dict[str, list[int]] = {"changed": [], "duplicated": [], "added": []}
    matcher = difflib.SequenceMatcher(None, shipped, saved, autojunk=False)
    for tag, start, end, saved_start, saved_end in matcher.get_opcodes():
        if tag == "equal":
            continue
        gone = [cell for cell in ours[start:end] if cell.source.strip() not in saved]
        for cell in theirs[saved_start:saved_end]:
            if cell.source.strip() not in shipped:
                changes["changed" if gone else "added"].append(cell.number)
                gone = gone[1:]
            elif saved.count(cell.source.strip()) > shipped.count(cell.source.strip()):
                changes["duplicated"].append(cell.number)
        notes += [
            f"the starter's cell {cell.number} was deleted: {first_line(cell)}" for cell in gone
        ]
    return notes + [f"{_listed(cells)}: {change}" for change, cells in changes.items() if cells]


def _listed(numbers: list[int]) -> str:
    shown = ", ".join(map(str, numbers[:12])) + (", …" if len(numbers) > 12 else "")
    return f"cells {shown}" if len(numbers) > 1 else f"cell {shown}"
