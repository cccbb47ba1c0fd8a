"""An exercise is an ordered list of scenarios; a scenario is a decorated function."""

import inspect
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from types import ModuleType

CHECKS_FILENAME = "<checks.py>"

Story = Callable[..., None]


@dataclass(frozen=True)
class Scenario:
    name: str
    story: Story
    needs: tuple[str, ...]
    hint: str | None
    prefix: bool


class Exercise:
    def __init__(self, id: str) -> None:
        self.id = id
        self.scenarios: list[Scenario] = []

    def scenario(
        self, name: str, *, hint: str | None = None, prefix: bool = True
    ) -> Callable[[Story], Story]:
        """Add a scenario. Its function's parameters name what the notebook must define.

        A failure reads "<name>: <message>; hint: <hint>". `prefix=False` leaves the name out.
        """

        def add(story: Story) -> Story:
            lazy = inspect.CO_GENERATOR | inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
            if story.__code__.co_flags & lazy:
                raise TypeError(f"scenario {name!r} must be a plain function, or it cannot fail")
            if any(scenario.name == name for scenario in self.scenarios):
                raise ValueError(f"{self.id} has two scenarios named {name!r}")
            needs = tuple(inspect.signature(story).parameters)
            self.scenarios.append(Scenario(name, story, needs, hint, prefix))
            return story

        return add

    @property
    def needs(self) -> tuple[str, ...]:
        """Every name that the notebook must define, in the order they are first used."""
        return tuple(dict.fromkeys(name for each in self.scenarios for name in each.needs))


def load_exercises(source: str) -> dict[str, Exercise]:
    """Run the text of a `checks.py` and return its exercises by id."""
    module = ModuleType(f"checks_{os.urandom(4).hex()}")
    sys.modules[module.__name__] = module  # dataclasses look their module up by name
    try:
        exec(compile(source, CHECKS_FILENAME, "exec"), vars(module))
    finally:
        del sys.modules[module.__name__]  # or a notebook could import it and patch it
    return {each.id: each for each in vars(module).values() if isinstance(each, Exercise)}
