"""The scenarios of session 14. Each stage is given stand-ins for the stages before it."""

import contextlib
import importlib
import json
import math
import random
import socket
import sys
import tempfile
import threading
import zlib
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlencode

from bootcamp.checks import Exercise, expect, expect_raises, fail, require, same, show
from bootcamp.kit.wire import ScratchStore, append_line, http_request

PATIENCE = 10  # seconds; only an answer that is stuck waits this long


def invented(seed, count):
    """Distinct made-up words, so that an answer fitted to the lesson's examples does not pass."""
    numbers = random.Random(seed).sample(range(16**5, 16**6), count)
    return [f"w{number:x}" for number in numbers]


def memory(id="locale", namespace="ana", text="Ana writes in pt-BR", source="chat:12", **more):
    return {"id": id, "namespace": namespace, "text": text, "source": source, **more}


class Raised(str):
    """An exception, in words."""


CONFLICT = Raised("Conflict")


def attempt(action):
    """What a call returned, or what it raised. The notebook has its own class named Conflict."""
    try:
        return action()
    except Exception as error:
        names = [kind.__name__ for kind in type(error).__mro__]
        return CONFLICT if "Conflict" in names else Raised(f"{names[0]}: {error}")


def near(actual, expected, tolerance=1e-9):
    """Whether `actual` is a list of plain numbers, each close to its expected one."""
    return (
        type(actual) in (list, tuple)
        and len(actual) == len(expected)
        and all(isinstance(value, int | float) for value in actual)
        and all(
            math.isclose(*pair, abs_tol=tolerance) for pair in zip(actual, expected, strict=True)
        )
    )


# Stage 1

record = Exercise("ch14-e1")


def refuses(validate_memory, field, values, hint=None):
    for value in values:
        shown = show(value)
        if len(shown) > 80:
            shown = f"{value[0]!r} * {len(value)}"
        expect_raises(
            ValueError,
            lambda value=value: validate_memory(memory(**{field: value})),
            doing=f"validate_memory with {field}={shown}",
            hint=hint,
        )


@record.scenario("a good memory", hint="return a new dict with the same values, untrimmed")
def a_good_memory(validate_memory):
    for wanted in [
        memory(),
        memory("A_b-9", "x" * 64, " 東京に住んでいる\n", "https://example.org/a?b=c"),
        memory(*invented(1, 4), expires="2030-01-31"),
        memory("7", "-", expires="2020-01-31T18:00:00+02:00"),
    ]:
        given = dict(wanted)
        returned = validate_memory(given)
        expect(returned, wanted, doing=f"validate_memory({show(wanted)})")
        require(returned is not given, "validate_memory returned the caller's own dict, not a copy")
        require(same(given, wanted), "validate_memory changed the dict that it was given")


@record.scenario("a bad name", hint="the whole name is 1 to 64 of A-Z, a-z, 0-9, _ and -")
def a_bad_name(validate_memory):
    for field in ("id", "namespace"):
        refuses(validate_memory, field, ["", "a b", "../bruno", "x" * 65, "ana\n", "josé", 7, None])


@record.scenario("a bad text or source", hint="both are strings with something in them")
def a_bad_text(validate_memory):
    in_bytes = "the limit counts UTF-8 bytes, and one character can take several"
    for field, limit in (("text", 10_000), ("source", 2_000)):
        refuses(validate_memory, field, ["", " \n\t", None, 7, ["a"]])
        refuses(validate_memory, field, ["x" * (limit + 1), "é" * (limit // 2 + 1)], in_bytes)
        full = memory(**{field: "é" * (limit // 2)})
        outcome = attempt(lambda full=full: validate_memory(dict(full)))
        said = f"a {field} of exactly {limit} bytes gave {show(outcome)} and must pass"
        require(same(outcome, full), said, hint="the limit itself is allowed")
    hint = "the limit on text is the max_text_bytes that was passed in"
    long = memory(text="x" * 12_345)
    outcome = attempt(lambda: validate_memory(dict(long), max_text_bytes=12_345))
    said = f"12,345 bytes of text with max_text_bytes=12345 gave {show(outcome)} and must pass"
    require(same(outcome, long), said, hint=hint)
    expect_raises(
        ValueError,
        lambda: validate_memory(memory(text="123456"), max_text_bytes=5),
        doing="6 bytes of text with max_text_bytes=5",
        hint=hint,
    )


@record.scenario("a wrong shape", hint="four fields, perhaps `expires`, and nothing else")
def a_wrong_shape(validate_memory):
    partial = [{key: value for key, value in memory().items() if key != gone} for gone in memory()]
    for given in [*partial, memory(revision=9), memory(expiry="2030-01-31"), None, "text", []]:
        doing = f"validate_memory({show(given)})"
        expect_raises(ValueError, lambda given=given: validate_memory(given), doing=doing)
    dates = "an expiry that cannot be read will never come"
    refuses(validate_memory, "expires", ["next week", "2030-13-01", "", 2030], dates)
    returned = validate_memory(memory(expires=None))
    doing = "validate_memory with expires=None"
    expect(returned, memory(), doing=doing, hint="None means no expiry: leave the field out")


def filled(vector):
    if type(vector) not in (list, tuple):
        return show(vector)
    slots = {slot: value for slot, value in enumerate(vector) if value}
    return f"{len(vector)} numbers with the slots {show(slots)}"


def expect_slots(vector, dimensions, slots, doing, hint=None):
    wanted = [slots.get(slot, 0.0) for slot in range(dimensions)]
    message = f"{doing} returned {filled(vector)} and must return {filled(wanted)}"
    require(near(vector, wanted), message, hint=hint)


@record.scenario("one word, one slot", hint="the slot is the CRC-32 of the word, in every process")
def one_word(embed):
    expect_slots(embed("coffee"), 256, {zlib.crc32(b"coffee") % 256: 1.0}, "embed('coffee')")
    for word, size in zip(invented(2, 4), (7, 16, 300, 1021), strict=True):
        slots = {zlib.crc32(word.encode()) % size: 1.0}
        hint = "the number of slots is the `dimensions` that was passed in"
        expect_slots(embed(word, dimensions=size), size, slots, f"embed({word!r}, {size})", hint)


@record.scenario("many words", hint="count every word, then scale the vector to length 1")
def many_words(embed):
    tea, milk = zlib.crc32(b"tea") % 256, zlib.crc32(b"milk") % 256
    vector = embed("tea milk tea milk tea milk tea")
    expect_slots(vector, 256, {tea: 0.8, milk: 0.6}, "embed of 4 teas and 3 milks")
    hint = "words that collide add up in their slot"
    expect_slots(embed("tea milk", dimensions=1), 1, {0: 1.0}, "embed('tea milk', 1)", hint)
    for text in ("", " ?! "):
        hint = "no words give the zero vector, which has no length to divide by"
        expect_slots(embed(text), 256, {}, f"embed({text!r})", hint)


@record.scenario("any script", hint="the given `words` folds case, form and punctuation")
def any_script(embed):
    for text, word in [
        ("Coffee!", "coffee"),
        ("Straße", "strasse"),
        ("cafe\u0301", "caf\u00e9"),
        ("КОФЕ", "кофе"),
        ("हिन्दी", "हिन्दी"),
        ("「猫」", "猫"),
    ]:
        expect_slots(embed(text), 256, {zlib.crc32(word.encode()) % 256: 1.0}, f"embed({text!r})")


# Stage 2

log = Exercise("ch14-e2")


@contextlib.contextmanager
def log_path():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder, "memories.jsonl")


class Runner:
    """An action on a real thread. `trace` sees each line that the thread runs."""

    def __init__(self, action, trace=None):
        self.done, started = threading.Event(), threading.Event()

        def run():
            if trace:
                sys.settrace(trace)
            started.set()
            self.outcome = attempt(action)
            self.done.set()

        threading.Thread(target=run, daemon=True).start()
        started.wait(PATIENCE)

    def result(self):
        hint = "release the lock on every path, and do not take it twice"
        require(self.done.wait(PATIENCE), "a call to the store never returned", hint=hint)
        return self.outcome


def expect_conflict(store, given, revision, situation):
    outcome = Runner(lambda: store.put(given, revision)).result()
    message = f"{situation}, put(memory, {revision}) gave {show(outcome)} and must raise Conflict"
    require(outcome is CONFLICT, message)


def logged(path):
    lines = path.read_bytes().splitlines() if path.exists() else []
    return [attempt(lambda line=line: json.loads(line)) for line in lines]


@log.scenario("revisions", hint="a write succeeds only from exactly the current revision")
def revisions(MemoryStore):
    with log_path() as path:
        store = MemoryStore(path, dict, append_line)
        expect_conflict(store, memory(), 1, "with nothing stored")
        for revision, text in enumerate(invented(3, 3)):
            wanted = memory(text=text, revision=revision + 1)
            stored = Runner(partial(store.put, memory(text=text), revision)).result()
            expect(stored, wanted, doing=f"put(memory, {revision})")
        for revision in (0, 2, 4):
            expect_conflict(store, memory(), revision, "at revision 3")
        expect(store.list("ana"), [wanted], doing="after three conflicts, list('ana')")


@log.scenario("a list for each owner", hint="the key is the namespace and the id together")
def a_list_for_each_owner(MemoryStore):
    with log_path() as path, log_path() as other:
        store = MemoryStore(path, dict, append_line)
        keys = [("b", "ana"), ("b", "bruno"), ("c", "ana-b"), ("b-c", "ana"), ("a", "ana")]
        for id, namespace in keys:
            outcome = attempt(lambda key=(id, namespace): store.put(memory(*key), 0))
            expect(outcome, memory(id, namespace, revision=1), doing=f"a new {namespace}/{id}")
        wanted = [memory(id, revision=1) for id in ("a", "b", "b-c")]
        expect(store.list("ana"), wanted, doing="list('ana')", hint="ana's alone, sorted by id")
        expect(store.list("carla"), [], doing="list('carla')")
        second = MemoryStore(other, dict, append_line)
        expect(second.list("ana"), [], doing="another store's list", hint="stores share nothing")
        store.put(memory("d", "dora"), 0)["text"] = "edited after put"
        for each in store.list("dora"):
            each["text"] = "edited after list"
        doing = "after the caller edited the records it was given, list('dora')"
        hint = "hand out copies"
        expect(store.list("dora"), [memory("d", "dora", revision=1)], doing=doing, hint=hint)


@log.scenario("an expired memory", hint="list leaves it out, but it keeps its revision")
def an_expired_memory(MemoryStore):
    with log_path() as path:
        store = MemoryStore(path, dict, append_line)
        store.put(memory(), 0)
        store.put(memory(expires="2001-01-01"), 1)
        expect(store.list("ana"), [], doing="when its latest revision has expired, list('ana')")
        expect_conflict(store, memory(), 0, "at revision 2, expired")
        store.put(memory(expires="2999-01-01"), 2)
        renewed = [memory(expires="2999-01-01", revision=3)]
        expect(store.list("ana"), renewed, doing="after a renewal, list('ana')")


@log.scenario("a refused write", hint="call the `validate` you were given, and store its result")
def a_refused_write(MemoryStore):
    def validate(given):
        if given["text"] == "refuse me":
            raise ValueError("refused")
        return given | {"source": "validated"}

    with log_path() as path:
        store = MemoryStore(path, validate, append_line)
        refused = memory(text="refuse me")
        expect_raises(
            ValueError, lambda: store.put(refused, 0), doing="a put that validate refuses"
        )
        for revision in (-1, "0", None, False, 0.0):
            expect_raises(
                ValueError,
                lambda revision=revision: store.put(memory(), revision),
                doing=f"put(memory, {revision!r})",
                hint="a revision is an int from 0, and to isinstance a bool is an int",
            )
        expect(logged(path), [], doing="reading the log after refused writes")
        wanted = memory(source="validated", revision=1)
        expect(store.put(memory(), 0), wanted, doing="put, with a validate that sets the source,")


@log.scenario("the log", hint="each accepted write is one more line: the record and its schema")
def the_log(MemoryStore):
    with log_path() as path:
        store = MemoryStore(path, dict, append_line)
        store.put(memory(), 0)
        attempt(lambda: store.put(memory(text="stale"), 0))
        store.put(memory(text="two\nlines, 東京"), 1)
        wanted = [memory(revision=1), memory(text="two\nlines, 東京", revision=2)]
        lines = logged(path)
        expect(len(lines), 2, doing="counting the log's lines after two writes and a conflict")
        for number, (line, each) in enumerate(zip(lines, wanted, strict=True), 1):
            expect(line, {"schema": 1} | each, doing=f"reading line {number} of the log")


@log.scenario("a restart", hint="replay every line in order; the last for each key counts")
def a_restart(MemoryStore):
    first, last = invented(4, 2)
    latest = memory(text=f"{last} São Paulo\u2028second paragraph", revision=2)
    records = [memory(text=first, revision=1), memory(namespace="bruno", revision=1), latest]
    lines = [json.dumps({"schema": 1} | each, ensure_ascii=False) for each in records]
    with log_path() as path:
        for line in lines:
            append_line(path, line)
        store = attempt(lambda: MemoryStore(path, dict, append_line))
        require(
            not isinstance(store, Raised),
            f"opening a sound log whose text holds 'ã' and U+2028 raised {store}",
            hint="the log is UTF-8, and only \\n ends a line: str.splitlines() cuts at more",
        )
        expect(store.list("ana"), [latest], doing="after opening a log of 3 lines, list('ana')")
        expect(store.list("bruno"), [records[1]], doing="list('bruno')")
        expect_conflict(store, memory(), 1, "reopened at revision 2")
        store.put(memory(), 2)
        expect(len(logged(path)), 4, doing="counting the log's lines after one more write")
        reopened = MemoryStore(path, dict, append_line)
        expect(reopened.list("ana"), [memory(revision=3)], doing="reopened again, list('ana')")
    for bad in ('{"schema": 1, "id": "loc', json.dumps({"schema": 2} | latest)):
        with log_path() as path:
            append_line(path, f"{lines[0]}\n{bad}\n{lines[1]}")
            expect_raises(
                ValueError,
                lambda: MemoryStore(path, dict, append_line),
                doing=f"opening a log whose second line is {bad[:24]}…",
                hint="skipping a line that you cannot read brings back the value it replaced",
            )


@log.scenario("a full disk", hint="write through `append` first, and change memory only after it")
def a_full_disk(MemoryStore):
    disk = SimpleNamespace(full=False)

    def append(path, line):
        if disk.full:
            raise OSError("No space left on device")
        append_line(path, line)

    with log_path() as path:
        store = MemoryStore(path, dict, append)
        store.put(memory(), 0)
        disk.full = True
        lost = memory(text="never written")
        expect_raises(
            OSError, lambda: store.put(lost, 1), doing="a put whose append raised OSError"
        )
        disk.full = False
        after = Runner(lambda: (store.list("ana"), attempt(lambda: store.put(memory(), 1))))
        listed, retried = after.result()
        expect(listed, [memory(revision=1)], doing="after the failed write, list('ana')")
        expect(retried, memory(revision=2), doing="with space again, put(memory, 1)")


def interleavings(MemoryStore, prepare, first, second):
    """Stop `first` before each of its lines in turn, and let `second` run as far as it can.

    So a race that would need luck happens every time. Yields the store, path and both outcomes.
    """
    for stop in range(1, 80):
        with log_path() as path:
            store = MemoryStore(path, dict, append_line)
            prepare(store)
            outcomes = interleave(store, stop, first, second)
            if outcomes is None:
                return
            yield store, path, outcomes


def interleave(store, stop, first, second):
    rivals, lines = [], []

    def trace(frame, event, _):
        if frame.f_globals.get("__name__") != type(store).__module__:
            return None
        if event == "line":
            lines.append(frame.f_lineno)
            if len(lines) == stop:
                rivals.append(Runner(lambda: second(store)))
                # Turns are counted, not seconds, so a busy machine gives the rival longer.
                any(rivals[0].done.wait(0.001) for _ in range(12))
        return trace

    outcome = Runner(lambda: first(store), trace).result()
    return [outcome, rivals[0].result()] if rivals else None


@log.scenario("two writers", hint="one lock, held from reading the revision until memory changes")
def two_writers(MemoryStore):
    for store, path, outcomes in interleavings(
        MemoryStore,
        lambda store: store.put(memory(), 0),
        lambda store: store.put(memory(source="phone"), 1),
        lambda store: store.put(memory(source="laptop"), 1),
    ):
        winners = [each for each in outcomes if each is not CONFLICT]
        told = [each["revision"] if type(each) is dict else each for each in outcomes]
        require(
            len(winners) == 1,
            f"two threads wrote from revision 1 at once and got {show(told)}; "
            "exactly one must get revision 2, and the other Conflict",
        )
        expect(store.list("ana"), winners, doing="after the race, list('ana')")
        expect(logged(path)[1:], [{"schema": 1} | winners[0]], doing="reading what the race logged")


@log.scenario("a reader and a writer", hint="a dict must not grow while a loop walks it")
def a_reader_and_a_writer(MemoryStore):
    before, after = [memory("a", revision=1)], [memory("a", revision=1), memory("b", revision=1)]
    for _, _, (listed, _) in interleavings(
        MemoryStore,
        lambda store: store.put(memory("a"), 0),
        lambda store: store.list("ana"),
        lambda store: store.put(memory("b"), 0),
    ):
        require(
            same(listed, before) or same(listed, after),
            f"list('ana'), while another thread wrote, gave {show(listed)} "
            "and must give the records from before that write or after it",
        )


# Stage 3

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


# Stage 4. All but the last scenario use only the wire, so they hold for any server of the contract.

transports = Exercise("ch14-e4")

TOKEN = "-".join(invented(7, 3))
BODY_LIMIT = 128 * 1024
HELLO = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "check", "version": "1"},
}


def write(given, revision=0):
    return {"memory": given, "expectedRevision": revision}


def message(method, params=None, id=1):
    return {"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}}


def dig(value, *keys):
    """value[key][key]..., or None where the reply has another shape."""
    try:
        for key in keys:
            value = value[key]
    except (LookupError, TypeError):
        return None
    return value


class Caller:
    def __init__(self, port):
        self.port = port

    def send(self, method, path, body=None, *, status, about="", hint=None, **options):
        reply = http_request(self.port, method, path, body, **{"token": TOKEN} | options)
        doing = f"{method} {path} {about}".strip()
        said = f"{doing} answered {reply.status} {show(reply.body)} and must answer {status}"
        require(reply.status == status, said, hint=hint)
        return reply.body

    def put(self, given, revision=0, status=201):
        about = f"with expectedRevision {revision}"
        return self.send("POST", "/memories", write(given, revision), status=status, about=about)

    def find(self, query, namespace="ana", **more):
        asked = urlencode({"namespace": namespace, "q": query, **more})
        return self.send("GET", f"/memories?{asked}", status=200)

    def rpc(self, method, params=None, id=1):
        reply = self.send("POST", "/mcp", message(method, params, id), status=200, about=method)
        expect(
            [dig(reply, "jsonrpc"), dig(reply, "id")],
            ["2.0", id],
            doing=f"reading jsonrpc and id in the reply to {method}",
            hint="a client matches replies to requests by id, and 0 is an id",
        )
        return reply

    def tool(self, name, arguments, *, fails=False):
        reply = self.rpc("tools/call", {"name": name, "arguments": arguments})
        text = dig(reply, "result", "content", 0, "text")
        require(
            dig(reply, "result", "content", 0, "type") == "text"
            and isinstance(text, str)
            and (dig(reply, "result", "isError") or False) is fails,
            f"{name} with {show(arguments)} answered {show(reply)} and must answer a result "
            f"with one text item in `content`, and isError {json.dumps(fails)}",
        )
        return attempt(lambda: json.loads(text))


@contextlib.contextmanager
def serving(create_memory_server, token=TOKEN, search=None, **options):
    # The answer catches the notebook's Conflict, which is another class than this file's.
    store = ScratchStore(importlib.import_module("bootcamp.kit.wire").Conflict)
    server = create_memory_server(store, search or store.search, token, **options)
    if not isinstance(getattr(server, "port", None), int):
        fail(f"create_memory_server returned {show(server)} and must return a Server")
    with contextlib.closing(server):
        yield Caller(server.port), store


def expect_hits(hits, records, doing):
    """The records, whole, each with a score. Which score is the search's business."""
    scores = [dig(hits, position, "score") for position in range(len(records))]
    scores = [score if isinstance(score, float) else 0.5 for score in scores]
    wanted = [each | {"score": score} for each, score in zip(records, scores, strict=True)]
    expect(hits, wanted, doing=doing)


@transports.scenario("the token", hint="every route starts by comparing the whole header")
def the_token(create_memory_server):
    with serving(create_memory_server) as (caller, _):
        expect(caller.send("GET", "/health", status=200), {"status": "ok"}, doing="GET /health")
        for route in [
            ("GET", "/health"),
            ("GET", "/memories?namespace=ana&q=ana"),
            ("POST", "/memories", write(memory())),
            ("POST", "/mcp", message("tools/list")),
        ]:
            caller.send(*route, status=401, about="with no token", token=None)
            caller.send(*route, status=401, about="with a wrong token", token="wrong")
        for about, token in [
            ("an empty token", ""),
            ("half of the token", TOKEN[:12]),
            ("the token and more", f"{TOKEN}x"),
            ("the token in capitals", TOKEN.upper()),
            ("a token that is not ASCII", "café"),
        ]:
            caller.send("GET", "/health", status=401, about=f"with {about}", token=token)
        expect(caller.find("ana"), [], doing="a search after writes that were refused")


@transports.scenario("a write and a read", hint="send whole records, with source and revision")
def a_write_and_a_read(create_memory_server):
    id, word, source = invented(8, 3)
    given = memory(id, text=f"café {word}", source=source, expires="2999-01-01")
    with serving(create_memory_server) as (caller, _):
        expect(caller.put(given), given | {"revision": 1}, doing="POST /memories")
        expect_hits(caller.find(f"café {word}"), [given | {"revision": 1}], "GET /memories")
        expect(caller.find(word, "bruno"), [], doing="the same search in bruno's namespace")
        records = [caller.put(memory(f"m{n}", text="tea")) for n in range(7)]
        for count, limit in ((5, {}), (2, {"limit": 2}), (7, {"limit": 100})):
            hits = caller.find("tea", **limit)
            require(
                isinstance(hits, list) and len(hits) == count,
                f"with 7 matches and {limit or 'no limit'}, GET /memories gave {show(hits)} "
                f"and must give {count} records",
                hint="pass the limit on as a number; without one it is 5",
            )
            expect_hits(hits, records[:count], "GET /memories")


@transports.scenario("a stale write", hint="Conflict is 409: read again, then retry")
def a_stale_write(create_memory_server):
    with serving(create_memory_server) as (caller, _):
        caller.put(memory())
        caller.put(memory(text="Ana writes in Latin"), 0, status=409)
        corrected = memory(text="Ana writes in en-GB")
        expect(caller.put(corrected, 1), corrected | {"revision": 2}, doing="a correction")
        expect_hits(caller.find("ana"), [corrected | {"revision": 2}], "GET /memories")


@transports.scenario(
    "a bad request", hint="the caller's mistake is a 400, never a crash or a guess"
)
def a_bad_request(create_memory_server):
    bodies = [b"{not json", b"\xff\xfe\xfa", b"", [], {"memory": memory()}, {"expectedRevision": 0}]
    with serving(create_memory_server) as (caller, _):
        for body in [*bodies, write(memory(source="")), write(memory(), "0")]:
            reply = caller.send("POST", "/memories", body, status=400, about=f"with {show(body)}")
            said = f'a 400 came with {show(reply)} and must come with {{"error": "why"}}'
            require(isinstance(dig(reply, "error"), str), said)
        limits = [f"namespace=ana&q=tea&limit={limit}" for limit in ("many", 0, -1, 101)]
        for asked in ["q=tea", "namespace=ana", *limits]:
            caller.send("GET", f"/memories?{asked}", status=400)
        caller.send("GET", "/nowhere", status=404, hint="a path that you do not serve is a 404")


@transports.scenario("a body too large", hint="over the limit is 413, on every route")
def a_body_too_large(create_memory_server):
    with serving(create_memory_server) as (caller, _):
        for path, body, status in [
            ("/memories", write(memory()), 201),
            ("/mcp", message("tools/list"), 200),
        ]:
            for size, wanted in ((BODY_LIMIT + 1, 413), (BODY_LIMIT, status)):
                padded = json.dumps(body).encode().ljust(size)
                caller.send("POST", path, padded, status=wanted, about=f"with {size} bytes")
        head = (
            f"POST /memories HTTP/1.1\r\nHost: 127.0.0.1:{caller.port}\r\n"
            f"Authorization: Bearer {TOKEN}\r\n"
            "Content-Length: 5000000\r\nExpect: 100-continue\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", caller.port), PATIENCE) as connection:
            connection.sendall(head.encode())
            with connection.makefile("rb") as reply:
                first_line = reply.readline().decode("latin-1").strip()
        require(
            " 413" in first_line,
            f"a request that announced 5 MB was answered {first_line!r} and must be answered 413",
            hint="decide from the declared length, before you read anything",
        )


@transports.scenario("the MCP handshake", hint="initialize, a notification, then tools/list")
def the_mcp_handshake(create_memory_server):
    with serving(create_memory_server) as (caller, _):
        hello = dig(caller.rpc("initialize", HELLO, id=0), "result")
        require(
            dig(hello, "protocolVersion") == HELLO["protocolVersion"]
            and isinstance(dig(hello, "capabilities", "tools"), dict)
            and all(isinstance(dig(hello, "serverInfo", key), str) for key in ("name", "version")),
            f"initialize gave {show(hello)} and must give protocolVersion 2025-11-25, "
            "capabilities with `tools`, and serverInfo with a name and a version",
        )
        note = {"jsonrpc": "2.0", "method": "notifications/initialized"}
        hint = "a message with no id gets 202 and no body"
        body = caller.send("POST", "/mcp", note, status=202, about="notifying", hint=hint)
        expect(body, None, doing="reading the reply to a notification", hint=hint)
        caller.send("GET", "/mcp", status=405, hint="405 tells a client that there is no stream")
        listed = dig(caller.rpc("tools/list", id="second"), "result", "tools")
        tools = {dig(each, "name"): each for each in listed} if type(listed) is list else {}
        for name, needs in [
            ("memory_put", ["memory", "expectedRevision"]),
            ("memory_search", ["namespace", "query"]),
        ]:
            schema = dig(tools, name, "inputSchema")
            require(
                bool(dig(tools, name, "description"))
                and dig(schema, "type") == "object"
                and all(isinstance(dig(schema, "properties", each), dict) for each in needs)
                and all(each in (dig(schema, "required") or []) for each in needs),
                f"tools/list gave {show(tools.get(name))} for {name} and must give a description, "
                f"and an inputSchema of type object with {needs} in `properties` and `required`",
            )


@transports.scenario("one store, two doors", hint="a tool's text is the JSON that REST would send")
def one_store_two_doors(create_memory_server):
    word = invented(9, 1)[0]
    first, second = memory(text=f"{word} tea"), memory(text=f"{word} café", source="mail:3")
    asked = {"namespace": "ana", "query": word}
    with serving(create_memory_server) as (caller, _):
        caller.put(first)
        hits = caller.tool("memory_search", asked)
        expect_hits(hits, [first | {"revision": 1}], "after a REST write, memory_search")
        stored = caller.tool("memory_put", write(second, 1))
        expect(stored, second | {"revision": 2}, doing="memory_put")
        expect_hits(caller.find(word), [stored], "after memory_put, GET /memories")
        others = caller.tool("memory_search", asked | {"namespace": "bruno"})
        expect(others, [], doing="memory_search in bruno's namespace")


@transports.scenario("two kinds of failure", hint="a tool that says no has still been called")
def two_kinds_of_failure(create_memory_server):
    with serving(create_memory_server) as (caller, _):
        caller.put(memory())
        for arguments in (write(memory()), write(memory("new", source="")), {}):
            caller.tool("memory_put", arguments, fails=True)
        caller.tool("memory_search", {"namespace": "ana"}, fails=True)
        broken = caller.send("POST", "/mcp", b"{not json", status=400, about="with broken JSON")
        for about, reply, code in [
            ("an unknown method", caller.rpc("memories/dream"), -32601),
            ("an unknown tool", caller.rpc("tools/call", {"name": "x", "arguments": {}}), -32602),
            ("broken JSON", broken, -32700),
        ]:
            require(
                dig(reply, "error", "code") == code
                and isinstance(dig(reply, "error", "message"), str)
                and "result" not in reply,
                f"{about} was answered {show(reply)} and must be answered with no `result`, "
                f"and an `error` that holds the code {code} and a message",
                hint="when nothing could be called, the failure is the protocol's",
            )


@transports.scenario("the parts that were passed in", hint="use the arguments, and only them")
def the_parts_passed_in(create_memory_server):
    token, word = invented(10, 2)
    hits = [memory(text=word, revision=41, score=0.125)]
    given = {"token": token, "search": lambda namespace, query, limit: hits, "max_body": 500}
    with serving(create_memory_server, **given) as (caller, store):
        options = {"token": token, "about": "with max_body=500 and another token"}
        caller.send("POST", "/memories", write(memory(text="x" * 500)), status=413, **options)
        caller.send("POST", "/memories", write(memory()), status=201, **options)
        expect(store.list("ana"), [memory(revision=1)], doing="the given store's list('ana')")
        found = caller.send("GET", "/memories?namespace=ana&q=x", status=200, **options)
        expect(found, hits, doing="GET /memories, with a search that always finds one record,")

    def start_with(token):
        with serving(create_memory_server, token):
            return "a server"

    for token in ("", None):
        expect_raises(
            ValueError,
            lambda token=token: start_with(token),
            doing=f"create_memory_server with the token {token!r}",
            hint="with no token, do not listen",
        )
