"""Ranking passages, and deciding when none is an answer. The index is built for each question."""

import math
import re
import sqlite3
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bootcamp.ask.pages import Passage, read_pages
from bootcamp.ask.words import terms_of

NO_MATCH = "no passage in these pages matches; the course may not cover this yet"
MOST_HITS = 3
LEAST_COVERAGE = 0.45

# A page that shows how to ask a question does not answer it; nor does a link's address.
_NOT_CONTENT = re.compile(r'bootcamp ask ".*|(?<=\])\([^)\s]*\)')


@dataclass(frozen=True)
class SearchResult:
    hits: list[Passage]
    note: str | None


def search(root: Path, question: str) -> SearchResult:
    """The best passage of each of the best pages."""
    passages = [each for page in read_pages(root).values() for each in page.passages]
    matches = _matches(passages, terms_of(question))
    scores: Counter[int] = Counter()
    coverage: Counter[int] = Counter()
    weights = [math.log(1 + len(passages) / (1 + len(found))) for found in matches]
    for found, weight in zip(matches, weights, strict=True):
        scores.update(found)
        coverage.update(dict.fromkeys(found, weight / sum(weights)))
    if max(coverage.values(), default=0) < LEAST_COVERAGE:
        return SearchResult([], NO_MATCH)
    best: dict[str, Passage] = {}
    for number, _ in scores.most_common():
        best.setdefault(passages[number].page_id, passages[number])
    return SearchResult(list(best.values())[:MOST_HITS], None)


def _matches(passages: list[Passage], terms: list[str]) -> list[dict[int, float]]:
    """For each term, the BM25 score of every passage that holds it."""
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute(
            "CREATE VIRTUAL TABLE passages USING fts5(title, heading, text, tokenize=porter)"
        )
        index.executemany(
            "INSERT INTO passages(rowid, title, heading, text) VALUES (?, ?, ?, ?)",
            (
                (number, each.title, each.heading, _NOT_CONTENT.sub("", each.text))
                for number, each in enumerate(passages)
            ),
        )
        query = "SELECT rowid, -bm25(passages, 1, 4, 1) FROM passages WHERE passages MATCH ?"
        return [dict(index.execute(query, [f'"{term}"'])) for term in terms]
