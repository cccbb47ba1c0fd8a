"""Stage 3: hybrid search."""

import math
import random
import sys
from types import SimpleNamespace

from bootcamp.checks import Exercise, expect, expect_raises, require, same, show

ranking = Exercise("ch14-e3")

SPY = """import sys
path, status, *replies = sys.argv[1:]
with open(path, "a") as heard:
    for number, line in enumerate(sys.stdin):
        heard.write(line)
        if 0 < number <= len(replies):
            print(replies[number - 1], flush=True)
sys.exit(int(status))"""


def spy(path, replies, status=0):
    """A worker that notes what it is sent, and says what it was told to say."""
    return [sys.executable, "-I", "-S", "-c", SPY, str(path), str(status), *map(str, replies)]


@ranking.scenario("the line protocol", hint="the query, then one vector a line, to one worker")
def the_line_protocol(cosine_scores):
    chance = random.Random(5)
    sent = [[chance.uniform(-1, 1), 1e-12, 0.0] for _ in range(4)]
    replies = [0.25, -1e-07, chance.random()]
    with log_path() as path:
        scores = cosine_scores(sent[0], sent[1:], spy(path, replies))
        hint = "the scores are whatever the given worker says, as floats"
        expect(
            scores, replies, doing=f"with a worker that says {replies}, cosine_scores", hint=hint
        )
        lines = path.read_text(encoding="utf-8").splitlines()
        heard = attempt(lambda: [[float(field) for field in line.split()] for line in lines])
        require(
            same(heard, sent),
            f"the worker was sent {show(lines)} and must be sent these numbers in full, "
            f"separated by spaces: {show(sent)}",
        )
        expect(cosine_scores([1.0], [], spy(path, [])), [], doing="cosine_scores of no vectors")


@ranking.scenario("a bad vector", hint="check every length and value before starting the worker")
def a_bad_vector(cosine_scores):
    good = [1.0, 0.0]
    for query, vectors in [
        (good, [good, [1.0]]),
        (good, [[1.0, 0.0, 0.0]]),
        ([], [[]]),
        (good, [good, [math.nan, 0.0]]),
        (good, [[0.0, -math.inf]]),
        ([math.inf, 0.0], [good]),
    ]:
        with log_path() as path:
            doing = f"cosine_scores({query}, {vectors}, worker)"
            given = (query, vectors, spy(path, [0.5] * len(vectors)))
            expect_raises(ValueError, lambda given=given: cosine_scores(*given), doing=doing)
            require(not path.exists(), f"{doing} started the worker and must refuse first")


@ranking.scenario("a broken worker", hint="its reply is input too: check status, count and values")
def a_broken_worker(cosine_scores):
    for replies, status, story in [
        ([0.5, 0.5], 1, "exits with status 1"),
        ([0.5], 0, "gives one score for two vectors"),
        ([0.5, "0.5\n0.5"], 0, "gives three scores for two vectors"),
        ([0.5, "nan"], 0, "says nan"),
        ([0.5, "oops"], 0, "says oops"),
    ]:
        with log_path() as path:
            worker = spy(path, replies, status)
            expect_raises(
                RuntimeError,
                lambda worker=worker: cosine_scores([1.0], [[1.0], [2.0]], worker),
                doing=f"cosine_scores, with a worker that {story},",
            )


def expect_ranking(search, rows, query, wanted, **limit):
    """Each row is (id, text, the cosine to report); `wanted` is (id, score), best first."""
    records = [memory(id, text=text, source=f"chat:{id}", revision=2) for id, text, _ in rows]
    kept = [dict(each) for each in records]
    texts, cosines, calls = [query, *(row[1] for row in rows)], [1, *(row[2] for row in rows)], []

    def embed(text):
        require(text in texts, f"search embedded {show(text)}, not the query or a record's text")
        return [float(texts.index(text)), 1.0]

    def cosine(query_vector, vectors):
        calls.append(query_vector)
        require(near(query_vector, [0, 1]), "cosine's first argument must be embed(query)")
        return [cosines[int(vector[0])] for vector in vectors]

    store = SimpleNamespace(list=lambda namespace: list(records) if namespace == "ana" else [])
    hits = search(store, "ana", query, **limit, embed=embed, cosine=cosine)
    options = "".join(f" with limit={value}" for value in limit.values())
    doing = f"searching {show(rows)} (id, text, cosine) for {query!r}{options}"
    plain = type(hits) is list and all(type(hit) is dict for hit in hits)
    require(plain, f"{doing} returned {show(hits)} and must return a list of dicts")
    expect([(hit.get("id"), hit.get("score")) for hit in hits], wanted, doing=doing)
    by_id = {each["id"]: each for each in kept}
    whole = [by_id[id] | {"score": score} for id, score in wanted]
    hint = "a hit is the whole record, source and revision too, plus its score"
    expect(hits, whole, doing=f"searching for {query!r}", hint=hint)
    require(same(records, kept), "search changed the store's records", hint="score a copy")
    hint = "each call starts a process: send all the vectors together"
    require(len(calls) <= 1, f"one search called cosine {len(calls)} times", hint=hint)
    others = search(store, "bruno", query, embed=embed, cosine=cosine)
    expect(others, [], doing="the same search for bruno, who has nothing,", hint="one namespace")


@ranking.scenario("the score", hint="0.6 × the share of the query's distinct words + 0.4 × cosine")
def the_score(search):
    rows = [("a", "tea time", 0.25), ("b", "Green TEA, please", 0.5)]
    expect_ranking(search, rows, "green tea", [("b", 0.8), ("a", 0.4)])
    one, two, three, four = invented(6, 4)
    rows = [("a", f"{one} {one} {one}", 1.0), ("b", f"{two} {three} {four} x", 0.0)]
    expect_ranking(search, rows, f"{one} {two} {three} {four} {one}", [("a", 0.55), ("b", 0.45)])


@ranking.scenario("a collision alone", hint="a hit shares a whole word with the query")
def a_collision_alone(search):
    rows = [("a", "steam", 1.0), ("b", "iced tea", 0.0), ("c", "coffee", 0.9)]
    expect_ranking(search, rows, "tea", [("b", 0.6)])
    expect_ranking(search, rows, "?!", [])


@ranking.scenario("ties and the limit", hint="round to 6 places, sort by score then id, then cut")
def ties_and_the_limit(search):
    rows = [("c", "tea", 0.75), ("a", "tea green", 0.0), ("b", "green", 0.75)]
    expect_ranking(search, rows, "green tea", [("a", 0.6), ("b", 0.6), ("c", 0.6)])
    rows = [(f"m{n}", f"tea {n}", n / 10) for n in range(7)]
    best = [("m6", 0.84), ("m5", 0.8), ("m4", 0.76), ("m3", 0.72), ("m2", 0.68)]
    expect_ranking(search, rows, "tea", best)
    expect_ranking(search, rows, "tea", best[:2], limit=2)
