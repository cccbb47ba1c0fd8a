"""A trial for an assistant's memory: months of made-up conversations, questions, and a score."""

from bootcamp.kit.trial.baselines import FullHistory, NoMemory, RecentWindow
from bootcamp.kit.trial.events import Event, Question
from bootcamp.kit.trial.generator import generate
from bootcamp.kit.trial.inspection import held_text
from bootcamp.kit.trial.scoring import score
from bootcamp.kit.trial.views import list_misses, open_miss, plot, table, timeline

__all__ = [
    "Event",
    "FullHistory",
    "NoMemory",
    "Question",
    "RecentWindow",
    "generate",
    "held_text",
    "list_misses",
    "open_miss",
    "plot",
    "score",
    "table",
    "timeline",
]
