"""The first cell of every session. It must work where `bootcamp` is not installed yet."""

_TEMPLATE = """\
# Preflight: run this cell first. It ends in green, or tells you how to fix what is missing.
import sys

try:
    from bootcamp import check, hint, preflight, review, submit

    preflight("{session}")
except ImportError:
    print("❌ This kernel cannot find the course. In a terminal, in the course folder, run:")
    print("   uv run bootcamp open {session}")"""


def preflight_cell(session_id: str) -> str:
    return _TEMPLATE.replace("{session}", session_id)
