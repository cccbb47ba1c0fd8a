"""Running one scenario on a namespace. The verdict is plain data."""

import contextlib
import linecache
import os
import traceback
from collections.abc import Mapping
from typing import Literal, TypedDict

from bootcamp.checks.exercise import CHECKS_FILENAME, Scenario
from bootcamp.checks.expectations import Failure, clip, show

MESSAGE_CHARACTERS = 1000


class Verdict(TypedDict):
    outcome: Literal["passed", "failed", "undefined"]
    message: str  # for "undefined", the missing name


def run_scenario(scenario: Scenario, namespace: Mapping[str, object]) -> Verdict:
    """Only a scenario that runs to its end passes. An interrupt is left to the caller."""
    for name in scenario.needs:
        if name not in namespace:
            return {"outcome": "undefined", "message": name}
    hint = scenario.hint
    try:
        with (
            open(os.devnull, "w", encoding="utf-8", errors="replace") as nowhere,  # noqa: PTH123
            contextlib.redirect_stdout(nowhere),
        ):
            scenario.story(**{name: namespace[name] for name in scenario.needs})
    except Failure as failure:
        message = f"{scenario.name}: {failure.message}" if scenario.prefix else failure.message
        hint = failure.hint or hint
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        message = f"{scenario.name}: {_describe_crash(error, namespace)}"
        if isinstance(error, NameError | ImportError | AttributeError):
            hint = None  # a slip, not the mistake that the scenario's hint is about
    else:
        return {"outcome": "passed", "message": ""}
    message = clip(message, MESSAGE_CHARACTERS)
    return {"outcome": "failed", "message": f"{message}; hint: {hint}" if hint else message}


def _describe_crash(error: BaseException, namespace: Mapping[str, object]) -> str:
    """Name the student's own line, when the traceback holds one."""
    try:
        detail = clip(str(error), 300)
    except Exception:
        detail = show(error)
    raised = f"{type(error).__name__}: {detail}" if detail else type(error).__name__
    frames = [
        (frame.f_code, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace and frame.f_code.co_filename != CHECKS_FILENAME
    ]
    if not frames:
        return f"using your answer raised {raised}"
    code, number = frames[-1]
    line = clip(linecache.getline(code.co_filename, number).strip(), 120)
    return f"{code.co_name}() raised {raised}" + (f" at `{line}`" if line else "")
