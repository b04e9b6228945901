"""Cutting distributions into a bounded number of rows. Every row's chance is exact, however many outcomes it holds."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from oddsmith.calculators.report import Chance, Stretch, share
from oddsmith.exact.finite import Finite
from oddsmith.exact.recipe import Law, stand_in

_RARE_BITS = 14
_RARE = Fraction(1, 1 << _RARE_BITS)


class Row(NamedTuple):
    outcomes: Stretch
    exactly: Chance
    at_least: Chance
    at_most: Chance


def stretches(laws: Sequence[Law], most: int) -> list[Stretch]:
    """About `most` rows or fewer, that between them hold every outcome of every law."""
    cores = [_core(law, whole=True) for law in laws]
    outcomes = _outcomes(laws, cores, most)
    if outcomes is None:
        cores = [_core(law, whole=False) for law in laws]
        outcomes = _outcomes(laws, cores, most)
    low, high = min(low for low, _ in cores), max(high for _, high in cores)
    rows = _bins(laws, low, high, most) if outcomes is None else [Stretch(each, each) for each in outcomes]
    if any(law.min is None or law.min < low for law in laws):
        rows[0] = Stretch(None, rows[0].high)
    if any(law.max is None or law.max > high for law in laws):
        rows[-1] = Stretch(rows[-1].low, None)
    return rows


def _core(law: Law, whole: bool) -> tuple[int, int]:
    """From the lowest outcome worth a row to the highest. Rare ones are left to the end rows unless `whole`."""
    table = law if isinstance(law, Finite) else law.covering(_RARE_BITS + 1)[0]
    return (
        law.min if whole and law.min is not None else table.quantile(_RARE),
        law.max if whole and law.max is not None else table.quantile(1 - _RARE),
    )


def _outcomes(laws: Sequence[Law], cores: Sequence[tuple[int, int]], most: int) -> list[int] | None:
    """Every outcome, if they are few enough."""
    low, high = min(low for low, _ in cores), max(high for _, high in cores)
    found = {low, high}
    for law in laws:
        outcomes = table_for(law, low, high)[0].outcomes
        start, stop = bisect_left(outcomes, low), bisect_left(outcomes, high)
        if stop - start > most:
            return None
        found.update(outcomes[start:stop])
    return sorted(found) if len(found) <= most else None


def _bins(laws: Sequence[Law], low: int, high: int, most: int) -> list[Stretch]:
    # A width that is a multiple of the outcomes' stride gives each bin as many of them, so the shape stays true.
    strides = [b - a for law in laws for a, b in pairwise(table_for(law, low, high)[0].outcomes[1:40])]
    stride = gcd(*strides) or 1
    wanted, scale = (high - low) * 2 // most + 1, stride
    while 5 * scale < wanted:
        scale *= 10
    width = next(step * scale for step in (1, 2, 5) if step * scale >= wanted)
    starts = range(low - (low - 1) % width, high + 1, width)
    return [Stretch(max(start, low), min(start + width - 1, high)) for start in starts]


def table_for(law: Law, low: int, high: int) -> tuple[Finite, Fraction]:
    """A table that is right from low to high, and its doubt."""
    if isinstance(law, Finite):
        return law, law.doubt
    # Beside a far larger roll, the exact tail would cost much and show nothing.
    near = law.covering(_RARE_BITS + 1)[0]
    reach = 4 * (near.max - near.min) + 200
    if (law.max is None and high > near.max + reach) or (law.min is None and low < near.min - reach):
        return stand_in(law)
    return law.window(low - 1, high + 1), law.doubt


def rows_of(law: Law, places: Sequence[Stretch]) -> Iterator[Row]:
    """The chances of some stretches, which must run upward and leave no outcome out."""
    known = [end for place in (places[0], places[-1]) for end in place if end is not None] or [0]
    table, doubt = table_for(law, min(known), max(known))
    total, row, below = table.total, 0, 0
    for place in places:
        start, row = row, len(table.weights) if place.high is None else bisect_left(table.outcomes, place.high + 1, row)
        weight = sum(table.weights[start:row])
        from_bottom = place.low is None or (law.min is not None and place.low <= law.min)
        to_top = place.high is None or (law.max is not None and place.high >= law.max)
        yield Row(
            place,
            share(weight, total, doubt),
            Chance(1, 1, 1) if from_bottom else share(total - below, total, doubt),
            Chance(1, 1, 1) if to_top else share(below + weight, total, doubt),
        )
        below += weight
