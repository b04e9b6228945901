"""Formulas beside icepool, and the dice page's cookbook and sweeps as whole reports."""

from collections.abc import Iterator, Mapping, Sequence
from statistics import geometric_mean

from benchmarks.fresh import LAZY_IMPORTS
from benchmarks.peers import run_race
from benchmarks.reports import report_time
from benchmarks.tables import duration, print_table, print_text, ratio
from benchmarks.workloads import Workload
from builder.cookbook import recipes

_TWO_HIGHEST = "d(6).pool(6).highest(2)"
_HIT_AND_ONE = "Die({Vector((0, 0)): 4, Vector((1, 0)): 5, Vector((0, 1)): 1})"
_SCORE = "d(6).highest(4, 3)"
_ATTACK = "d(20).map(lambda r: 4 @ d(6) + 4 if r == 20 else 2 @ d(6) + 4 if r >= 7 else 0)"

# Each formula with the ways that we know to ask icepool for it.
WAYS = {
    "matches(20d10)": ["d(10).pool(20).largest_count()"],
    "straight(15d12)": ["d(12).pool(15).largest_straight()"],
    "p = 12d8; 10 * matches(p) + matches(p, 2)": [
        "d(8).pool(12).all_counts().map(lambda sets: 10 * sets[0] + (*sets, 0)[1], star=False)",
    ],
    "p = 40d10; if count(p >= 6) > 0 then count(p >= 6) - count(p = 1) else -2 * count(p = 1)": [
        "(40 @ Die({0: 4, 64: 5, 1: 1})).map(lambda n: n // 64 - n % 64 if n >= 64 else -2 * n)",
        f"(40 @ {_HIT_AND_ONE}).map(lambda hits, ones: hits - ones if hits else -2 * ones)",
    ],
    "p = 10d6; p * matches(p)": [
        "multiset_function(lambda p: (p.sum(), p.largest_count()))(d(6).pool(10)).map(lambda total, most: total * most)"
    ],
    "a = 6d6; b = 6d6; (nth(a, 1) > nth(b, 1)) + (nth(a, 2) > nth(b, 2))": [
        f"{_TWO_HIGHEST}.sort_pair('>', {_TWO_HIGHEST}).size()",
        f"(two := {_TWO_HIGHEST}.expand()).map(lambda a, b: (a[0] > b[0]) + (a[1] > b[1]), two, star=False)",
    ],
    "nth(repeat(10, 4d6kh3), 3)": [
        f"{_SCORE}.pool(10)[-3]",
        f"{_SCORE}.keep(10, -3)",
        f"{_SCORE}.highest(10, keep=1, drop=2)",
    ],
    "repeat(10, r = d20; if r = 20 then 4d6+4 else if r+7 >= 14 then 2d6+4)": [
        f"10 @ {_ATTACK}",
        f"sum([attack := {_ATTACK}] * 9, attack)",
    ],
}
HEAVY = [
    "a = d10!; b = d8!; c = d6!; if a > b then a + c else b - c",
    "a = 5d10; b = 5d10; count(a > highest(b)) - count(b > highest(a))",
    "p = 7d10!!; highest(p, 3) + count(p >= 10)",
    "p = 100d6; p + count(p = 6)",
    "p = 10d6; q = reroll(p in 2..5); count(q = 6) - count(p = 1)",
    "a = 9d10; b = 9d10; (nth(a, 1) > nth(b, 1)) + (nth(a, 2) > nth(b, 2)) + (nth(a, 3) > nth(b, 3))",
    "p = 8d20; highest(p, 3) - lowest(p, 3)",
]
SWEEPS = [
    "count(Nd6 >= 5) >= T for N in 1..10, T in 1..10",
    "r = d20; if r = 20 then 4d6+4 else if r+B >= AC then 2d6+4 for AC in 11..20, B in 1..10",
    'p = Nd10; if highest(p) >= T then "win" else if lowest(p) = 1 then "botch" else "fail" for N in 1..10, T in 1..10',
]


def run() -> None:
    print_text("Timed as the large rolls are, against icepool's quickest way. The answers are checked equal.")
    print_races({f"`{text}`": (text, ways) for text, ways in WAYS.items()})
    print_table(("Whole report", "Time"), _reports())


def print_races(formulas: Mapping[str, tuple[str, Sequence[str]]]) -> None:
    races = {
        name: run_race(Workload(text, icepool=ways, dyce=(), imports=LAZY_IMPORTS))
        for name, (text, ways) in formulas.items()
    }
    rows = (
        [name, duration(x.ours.seconds), duration(x.winner.timing.seconds), ratio(x.lead)] for name, x in races.items()
    )
    print_table(("Formula", "Oddsmith", "icepool", "Lead"), rows)
    leads = [each.lead for each in races.values()]
    print_text(f"Geometric mean: {ratio(geometric_mean(leads))}. Least: {ratio(min(leads))}.")


def _reports() -> Iterator[tuple[str, str]]:
    for recipe in recipes():
        yield f"{recipe.game}: {recipe.title}", report_time(recipe.calculator, recipe.inputs)
    for text in (*HEAVY, *SWEEPS):
        yield f"`{text}`", report_time("dice", {"expression": text})
