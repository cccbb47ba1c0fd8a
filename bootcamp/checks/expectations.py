"""How a scenario says what must be true."""

from collections.abc import Callable
from typing import Any, NoReturn

_SHOWN_CHARACTERS = 200


class Failure(BaseException):
    """Not an Exception, so that an answer's own `except Exception` cannot swallow it."""

    def __init__(self, message: str, hint: str | None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint


def fail(message: str, *, hint: str | None = None) -> NoReturn:
    """End the scenario. A `hint` aims at a recognised mistake and replaces the scenario's own."""
    raise Failure(message, hint)


def require(condition: bool, message: str, *, hint: str | None = None) -> None:
    """Fail unless the condition is `True` itself: an answer's object can claim to be truthy."""
    if condition is not True:
        fail(message, hint=hint)


def expect(actual: object, expected: object, *, doing: str, hint: str | None = None) -> None:
    """Fail with "<doing> returned <actual> and must return <expected>" unless they are `same`."""
    if not same(actual, expected):
        fail(f"{doing} returned {show(actual)} and must return {show(expected)}", hint=hint)


def expect_raises(
    error: type[Exception], action: Callable[[], object], *, doing: str, hint: str | None = None
) -> None:
    """Fail unless calling `action` raises `error`."""
    try:
        outcome = f"returned {show(action())}"
    except error:
        return
    except Exception as other:
        outcome = f"raised {show(other)}"
    fail(f"{doing} {outcome} and must raise {error.__name__}", hint=hint)


def same(actual: Any, expected: Any) -> bool:
    """Equality in which `actual` has no say, so an object that equals everything equals nothing.

    Subclasses of the built-in types count as those types. `1` is `1.0`, but not `True`.
    """
    kind = type(actual)
    if expected is None or isinstance(expected, bool) or kind is bool:
        return actual is expected
    if isinstance(expected, int | float):
        number = float if issubclass(kind, float) else int
        return issubclass(kind, number) and bool(number.__pos__(actual) == expected)
    base: Any = next((base for base in _BUILT_IN if isinstance(expected, base)), None)
    if base is None:
        return kind is type(expected) and (expected == actual) is True
    if not issubclass(kind, base):
        return False
    if base in (str, bytes):
        return base.__eq__(expected, actual) is True
    if base.__len__(actual) != len(expected):
        return False
    if base in (list, tuple):
        return all(map(same, base.__iter__(actual), expected))
    keys = {key: key for key in expected}
    found = list(base.__iter__(actual))
    if not all(key in keys and same(key, keys[key]) for key in found):
        return False
    if len({keys[key] for key in found}) != len(keys):
        return False
    return base is not dict or all(same(value, expected[key]) for key, value in dict.items(actual))


_BUILT_IN = (str, bytes, list, tuple, dict, set, frozenset)


def show(value: object) -> str:
    """A value's `repr`, short enough for a message."""
    try:
        text = str(repr(value))
    except Exception:
        text = f"<{type(value).__name__}>"
    return clip(text, _SHOWN_CHARACTERS)


def clip(text: str, limit: int) -> str:
    """One line of at most `limit` characters."""
    line = " ".join(text[: limit + 1].splitlines())
    return line if len(text) <= limit else line[: limit - 1] + "…"
