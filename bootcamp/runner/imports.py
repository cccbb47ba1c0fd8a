"""Importing the notebook libraries without the optional parts that make them slow."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def without(*modules: str) -> Iterator[None]:
    """Inside the block these modules seem not to be installed; afterwards they import again."""
    hidden = [name for name in modules if name not in sys.modules]
    collecting = gc.isenabled()
    gc.disable()  # imports make many objects and almost no garbage
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            sys.modules.pop(name, None)
        if collecting:
            gc.enable()
