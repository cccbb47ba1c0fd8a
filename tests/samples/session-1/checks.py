"""The scenarios, in order. A function's parameters name what the notebook must define."""

from bootcamp.checks import Exercise, expect, require, same

keeping = Exercise("sample-e1")


@keeping.scenario("the newest, in order", hint="the newest items are at the end")
def newest_in_order(newest):
    for items, count, kept in ((["mon", "tue", "wed"], 2, ["tue", "wed"]), ([7, 3], 3, [7, 3])):
        expect(newest(list(items), count), kept, doing=f"newest({items}, {count})")


@keeping.scenario("a count of zero", hint="-0 is 0")
def count_of_zero(newest):
    expect(newest([7, 3], 0), [], doing="newest([7, 3], 0)")


@keeping.scenario("the input is left alone", hint="build a new list")
def input_left_alone(newest):
    items = [7, 3, 5]
    newest(items, 1)
    require(same(items, [7, 3, 5]), f"newest([7, 3, 5], 1) changed its input to {items}")
