"""Cutting distributions into a bounded number of rows. Every row's chance is exact, however many outcomes it holds."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from math import gcd
from typing import NamedTuple

from oddsmith.budget import charge, pass_cost, product_cost
from oddsmith.calculators.report import Chance, OutcomeRange, share
from oddsmith.exact.distribution import Distribution, unwrap
from oddsmith.exact.lazy import AnyDistribution

_RARE_BITS = 14
_RARE = Fraction(1, 1 << _RARE_BITS)


class Row(NamedTuple):
    outcomes: OutcomeRange
    exactly: Chance
    at_least: Chance
    at_most: Chance


def outcome_ranges(rolls: Sequence[Distribution], most: int) -> list[OutcomeRange]:
    """About `most` rows or fewer, that between them hold every outcome of every roll."""
    dists = [unwrap(odds) for odds in rolls]
    ranges = [_main_range(dist, whole=True) for dist in dists]
    outcomes = _outcomes(dists, ranges, most)
    if outcomes is None:
        ranges = [_main_range(dist, whole=False) for dist in dists]
        outcomes = _outcomes(dists, ranges, most)
    low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
    rows = _bins(dists, low, high, most) if outcomes is None else [OutcomeRange(each, each) for each in outcomes]
    return _with_open_ends(rows, dists, low, high)


def in_groups(rolls: Sequence[Distribution], places: Sequence[OutcomeRange], most: int) -> list[OutcomeRange]:
    """Rows of equal width, in place of rows that each have one outcome."""
    dists = [unwrap(odds) for odds in rolls]
    low, *_, high = (end for place in (places[0], places[-1]) for end in place if end is not None)
    return _with_open_ends(_bins(dists, low, high, most), dists, low, high)


def _with_open_ends(
    rows: list[OutcomeRange], dists: Sequence[AnyDistribution], low: int, high: int
) -> list[OutcomeRange]:
    """The first and last rows take in whatever lies beyond them."""
    if any(dist.min is None or dist.min < low for dist in dists):
        rows[0] = OutcomeRange(None, rows[0].high)
    if any(dist.max is None or dist.max > high for dist in dists):
        rows[-1] = OutcomeRange(rows[-1].low, None)
    return rows


def _main_range(dist: AnyDistribution, whole: bool) -> tuple[int, int]:
    """From the lowest outcome worth a row to the highest. Rare ones are left to the end rows unless `whole`."""
    table = dist.covering(_RARE_BITS + 1)[0]
    return (
        dist.min if whole and dist.min is not None else table.quantile(_RARE),
        dist.max if whole and dist.max is not None else table.quantile(1 - _RARE),
    )


def _outcomes(dists: Sequence[AnyDistribution], ranges: Sequence[tuple[int, int]], most: int) -> list[int] | None:
    """Every outcome, if they are few enough."""
    low, high = min(low for low, _ in ranges), max(high for _, high in ranges)
    found = {low, high}
    for dist in dists:
        outcomes = dist.table_between(low, high)[0].outcomes
        start, stop = bisect_left(outcomes, low), bisect_left(outcomes, high)
        if stop - start > most:
            return None
        found.update(outcomes[start:stop])
    return sorted(found) if len(found) <= most else None


def _bins(dists: Sequence[AnyDistribution], low: int, high: int, most: int) -> list[OutcomeRange]:
    # A width that is a multiple of the outcomes' stride gives each bin as many of them, so the shape stays true.
    strides = [b - a for dist in dists for a, b in pairwise(dist.table_between(low, high)[0].outcomes[1:40])]
    stride = gcd(*strides) or 1
    wanted, scale = (high - low) * 2 // most + 1, stride
    while 5 * scale < wanted:
        scale *= 10
    width = next(step * scale for step in (1, 2, 5) if step * scale >= wanted)
    starts = range(low - (low - 1) % width, high + 1, width)
    return [OutcomeRange(max(start, low), min(start + width - 1, high)) for start in starts]


def rows_of(odds: Distribution, places: Sequence[OutcomeRange]) -> Iterator[Row]:
    """The chances of some ranges, which must run upward and leave no outcome out."""
    dist = unwrap(odds)
    known = [end for place in (places[0], places[-1]) for end in place if end is not None] or [0]
    table, error_bound = dist.table_between(min(known), max(known))
    # The 200 is for showing the row as well.
    each_row = 200 + 10 * product_cost(table.bits, error_bound.denominator.bit_length())
    charge(len(table.weights) * pass_cost(table.bits) + len(places) * each_row)
    total, row, below = table.total, 0, 0
    for place in places:
        start, row = row, len(table.weights) if place.high is None else bisect_left(table.outcomes, place.high + 1, row)
        weight = sum(table.weights[start:row])
        from_bottom = place.low is None or (dist.min is not None and place.low <= dist.min)
        to_top = place.high is None or (dist.max is not None and place.high >= dist.max)
        yield Row(
            place,
            share(weight, total, error_bound),
            Chance(1, 1, 1) if from_bottom else share(total - below, total, error_bound),
            Chance(1, 1, 1) if to_top else share(below + weight, total, error_bound),
        )
        below += weight
