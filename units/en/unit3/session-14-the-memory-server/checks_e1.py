"""Stage 1: the record."""

import zlib

from bootcamp.checks import Exercise, expect, expect_raises, require, same, show

record = Exercise("ch14-e1")


def refuses(validate_memory, field, values, hint=None):
    for value in values:
        shown = show(value)
        if len(shown) > 80:
            shown = f"{value[:3]!r}… of {len(value):,} characters"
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
        refuses(validate_memory, field, ["a\\b"], "the range A-z holds more than letters")


@record.scenario("a bad text or source", hint="both are strings with something in them")
def a_bad_text(validate_memory):
    in_bytes = "the limit counts UTF-8 bytes, and one character can take several"
    for field, limit in (("text", 10_000), ("source", 2_000)):
        refuses(validate_memory, field, ["", " \n\t", None, 7, ["a"]])
        refuses(validate_memory, field, ["x" * (limit + 1), "é" * (limit // 2 + 1)], in_bytes)
        refuses(validate_memory, field, ["x" * limit + " "], "spaces are stored, so they count")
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
