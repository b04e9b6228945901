"""Functions of a named pool whose arguments are rolled, or depend on the pool, against every throw."""

from collections import Counter
from random import Random

import pytest

from oddsmith import dice
from oddsmith.notation.odds import arguments
from tests.oracle import enumerated

POOLS = ["2d3", "3d2", "2d{-1,0,2}", "3d2kh2", "{d2 + d3}", "(d2)d2", "repeat(2, 2 * d2 - 2)", "2d3min2"]


def argument(random, names, depth):
    return random.choice(
        [
            random.choice(["d3", "d2 + 1", "highest(2d2)", *names]),
            call(random, names, depth - 1),
            f"{call(random, names, depth - 1)} {random.choice(['+ 1', '- 1', '- d2', '/ 2', '% 2'])}",
        ]
    )


def call(random, names, depth):
    pool = random.choice([name for name in names if name in "ab"])
    if depth <= 0:
        return random.choice(["highest({})", "lowest({})", "matches({})", "count({} > 1)", "nth({}, 3)"]).format(pool)
    shape = random.choice(["count({} = ({}))", "count({} > ({}))", "highest({}, ({}))", "count({} in 1..({}))"])
    return shape.format(pool, argument(random, names, depth))


def formula(random):
    names, lines = [], []
    for name in random.choice(["a", "ab", "ax", "axb", "abx"]):
        value = call(random, names, random.randrange(2)) if name == "x" else random.choice(POOLS)
        lines.append(f"{name} = {value}")
        names.append(name)
    first, second = call(random, names, random.choice([1, 1, 2])), call(random, names, random.randrange(2))
    shape = random.choice(["10 * {} + {}", "if {} > 1 then {} else a", "repeat(2, {} + d2) - {}"])
    return "; ".join([*lines, shape.format(first, second)])


def test_named_and_guessed_arguments(monkeypatch):
    # Pools that can be enumerated have too few throws to take these paths by themselves.
    monkeypatch.setattr(arguments, "_throws", lambda _: 10**6)
    used = Counter()
    for name in ("with_arguments_named", "with_guesses"):

        def counting(given, *others, name=name):
            result = getattr(arguments, name)(given, *others)
            used[name] += result is not given and result != given
            return result

        monkeypatch.setattr(f"oddsmith.notation.odds.evaluator.{name}", counting)
    compared = 0
    for seed in range(100):
        text = formula(Random(seed))
        seen, unexplored = enumerated(text, runs=250)
        if not unexplored:
            compared += 1
            assert dict(dice(text).items()) == seen, text
    assert min(compared, *used.values()) > 20


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("p = 8d10; count(p > d10) + 0 * count(p = 1)", "t = d10; count(8d10 > t)"),
        ("p = 12d10; count(p = highest(p)) >= 3", "p = 12d10; nth(p, 3) = highest(p)"),
        ("p = 12d10; h = highest(p); count(p = h) * h >= 2 * h", "p = 12d10; nth(p, 2) = highest(p)"),
        ("p = 20d10; count(p > highest(p) / 2) = 20", "p = 20d10; 2 * lowest(p) > highest(p)"),
        ("a = 9d12; b = 8d12; count(a > highest(b)) > count(b > highest(a))", "highest(9d12) > highest(8d12)"),
    ],
)
def test_a_pool_with_too_many_throws_to_list(text, same):
    assert dice(text) == dice(same)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("N = 0; p = 6d6; if N > 0 then count(p > d6 / N) + p else p", "6d6"),
        ("p = 6d6; count(p > 12 / count(p >= 1))", "6d6cs>=3"),
    ],
)
def test_nothing_is_refused_for_a_value_that_cannot_come(text, same):
    assert dice(text) == dice(same)
