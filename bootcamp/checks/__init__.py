"""What a session's `checks.py` is written with. Standard library only: it runs in the kernel."""

from bootcamp.checks.exercise import Exercise
from bootcamp.checks.expectations import expect, expect_raises, fail, require, same, show

__all__ = ["Exercise", "expect", "expect_raises", "fail", "require", "same", "show"]
