"""Formulas with too many throws to list, against a sample of rolls. Some rewrites apply only to large pools."""

from bisect import bisect_right
from itertools import product
from random import Random

import pytest

from oddsmith import dice, parse
from oddsmith.budget import Budget
from oddsmith.notation.reading import tree_of
from oddsmith.notation.roller.roller import Roller

ROLLS = 300
# By the Dvoretzky-Kiefer-Wolfowitz inequality, right odds stray this far from a sample less than once in 10,000.
MOST_STRAY = 0.13

POOLS = ["12d6", "9d6ro1", "8d4!", "8d4!!", "8d4!p", "10d4xo", "8d{-2,0,3}!", "{5d4!! + 4d6!!}", "(d3 + 7)d4"]
SUMS = ["p + count(p = 1)", "2 * count(p >= 3) - p", "only(p > 2) + count(p < 3) + d4", "max(12, p - count(p = 2))"]
OTHERS = ["highest(p, 3) + p", "p * matches(p)", "count(p = highest(p)) + lowest(p)", "count(p > d4) - nth(p, 2)"]
FINITE = [pool for pool in POOLS if "!" not in pool and "xo" not in pool]


@pytest.mark.parametrize(("pool", "result"), [*product(POOLS, SUMS), *product(FINITE, OTHERS)])
def test_a_large_formula_has_the_odds_of_a_sample_of_its_rolls(pool, result):
    text = f"p = {pool}; {result}"
    odds, tree, random = dice(text), tree_of(parse(text)), Random(text)
    with Budget():
        totals = sorted(Roller(random.randrange, 10_000).roll(tree).total for _ in range(ROLLS))
    assert odds.min is None or odds.min <= totals[0]
    assert odds.max is None or totals[-1] <= odds.max
    for total in totals[:: ROLLS // 10]:
        assert float(odds.at_most(total)) == pytest.approx(bisect_right(totals, total) / ROLLS, abs=MOST_STRAY)


@pytest.mark.parametrize("pool", POOLS)
def test_the_average_of_a_sum_is_the_sum_of_the_averages(pool):
    whole, total, ones = (dice(f"p = {pool}; {each}").mean for each in ("p + count(p = 1)", "p", "count(p = 1)"))
    assert float(whole) == pytest.approx(float(total) + float(ones), rel=1e-9)
