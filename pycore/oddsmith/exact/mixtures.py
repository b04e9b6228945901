"""Rolls that depend on other rolls: choosing a branch, selecting outcomes, and rolling many times."""

import operator
from collections.abc import Callable, Iterable
from fractions import Fraction
from math import lcm

from oddsmith.exact import finite, sums
from oddsmith.exact.arithmetic import add, derived, span, square
from oddsmith.exact.finite import Finite
from oddsmith.exact.recipe import Law, Recipe, stand_in


def mix(branches: Iterable[tuple[int | Fraction, Law]], doubt: Fraction = Fraction(0)) -> Law:
    """Choose a branch by its weight, then roll it. `doubt` is the chance that the choice itself is wrong."""
    chosen = [(weight, law) for weight, law in branches if weight or doubt]
    laws = [law for _, law in chosen]
    if len(laws) == 1:
        return laws[0]
    scale = lcm(*(weight.denominator for weight, _ in chosen))
    weights = [int(weight * scale) for weight, _ in chosen]
    tables = [law for law in laws if isinstance(law, Finite)]
    if len(tables) == len(laws) and not doubt:
        return finite.mix(zip(weights, tables, strict=True))

    def make(low: int, high: int) -> Finite:
        return finite.mix((weight, law.window(low, high)) for weight, law in zip(weights, laws, strict=True))

    known = [(weight, law.moments) for weight, law in zip(weights, laws, strict=True) if law.moments]
    moments = None
    if len(known) == len(laws) and not doubt:
        mean = Fraction(sum(weight * each[0] for weight, each in known), sum(weights))
        moments = mean, Fraction(sum(weight * square(each) for weight, each in known), sum(weights)) - mean**2
    lows, highs = [law.min for law in laws if law.min is not None], [law.max for law in laws if law.max is not None]
    ends = min(lows) if len(lows) == len(laws) else None, max(highs) if len(highs) == len(laws) else None
    doubt += max(law.doubt for law in laws)
    return derived(make, ends, laws, size=max(law.size for law in laws), moments=moments, doubt=doubt)


def given(die: Law, test: Callable[[int], bool], reach: int) -> tuple[Fraction, Law]:
    """The chance that an exact die passes a test, and the die once it has. The verdict is fixed beyond ±reach."""
    if isinstance(die, Finite):
        passing = die.where(test)
        return Fraction(passing.total, die.total), passing
    bottom, top = -reach if die.min is None else die.min, reach if die.max is None else die.max
    bottom, top = min(bottom, top - 1), max(top, bottom + 1)
    near = die.window(bottom, top)
    kept = near.where(test)
    chance = Fraction(kept.total, near.total)
    falls, rises = die.min is None and test(bottom), die.max is None and test(top)
    if not (falls or rises):
        return chance, kept
    moments = None
    if die.moments:
        # What fails the test lies inside the window, so its share of the moments can be taken away.
        failed = near.where(lambda outcome: not test(outcome))
        lost = failed.moments if failed.total else (Fraction(0), Fraction(0))
        mean = (die.moments[0] - (1 - chance) * lost[0]) / chance
        moments = mean, (square(die.moments) - (1 - chance) * square(lost)) / chance - mean**2

    def make(low: int, high: int) -> Finite:
        return die.window(min(low, bottom), max(high, top)).where(test)

    # An end row of the window may stand for outcomes further out only, so look further for the true end.
    further = make(bottom - die.size, top + die.size) if len(kept.weights) == 1 else kept
    ends = None if falls else further.min, None if rises else further.max
    size = die.size << (int(1 / chance).bit_length() // 16 + 1)
    return chance, derived(make, ends, (die,), size=size, moments=moments)


def repeat(die: Law, count: int) -> Law:
    """The sum of `count` separate rolls of a die."""
    if isinstance(die, Finite):
        return sums.repeat(die, count)
    if count == 0:
        return finite.constant(0)
    total: Law = die
    for bit in bin(count)[3:]:
        total = add(total, total)
        if bit == "1":
            total = add(total, die)
    return total


def repeat_randomly(die: Law, counts: Law) -> Law:
    """Roll `counts`, which is never below 0, then add up that many rolls of a die."""
    if isinstance(counts, Finite):
        if isinstance(die, Finite):
            return sums.repeat_randomly(die, counts)
        return mix((weight, repeat(die, count)) for count, weight in counts.items())
    moments = None
    if counts.moments and die.moments:
        (count, count_variance), (mean, variance) = counts.moments, die.moments
        moments = count * mean, count * variance + count_variance * mean**2
    ends, size = span(operator.mul, counts, die), counts.size * die.size
    if die.min is not None and die.min > 0 and not die.doubt:
        least = die.min

        def make(_: int, high: int) -> Finite:
            return _sums_below(die.window(least, max(least, high)), counts.window(0, high // least + 1), high)

        return derived(make, ends, (die, counts), size=size, moments=moments)
    (table, doubt), (die_table, die_doubt) = stand_in(counts), stand_in(die)
    whole = sums.repeat_randomly(die_table, table)
    return Recipe(whole.window, ends, size=size, moments=moments, doubt=doubt + table.max * die_doubt)


def _sums_below(die: Finite, counts: Finite, ceiling: int) -> Finite:
    branches, so_far, thrown = [], finite.constant(0), 0
    for count, weight in counts.items():
        for _ in range(count - thrown):
            so_far = sums.add(so_far, die).window(0, ceiling).reduced()
        thrown = count
        branches.append((weight, so_far))
    return finite.mix(branches)
