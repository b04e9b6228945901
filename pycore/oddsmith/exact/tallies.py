"""The joint distribution of several views of one pool."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement, groupby, pairwise, product
from math import comb, lcm, prod
from typing import TypeVar, cast

from oddsmith.budget import charge, check_budget, power_bits, product_cost
from oddsmith.exact import patterns, sums
from oddsmith.exact.finite import Finite, constant, from_tally
from oddsmith.exact.keep import keep
from oddsmith.exact.layouts import Layout, kept_ranks
from oddsmith.exact.modifiers import Keep, Test, passes
from oddsmith.exact.view_walk import walk_views
from oddsmith.exact.views import AllDice, Faces, Matches, Straight, Tally, Total, View, value_in
from oddsmith.exact.walk import DiceGroup, ExplodedDice

K = TypeVar("K")

_MOST_BANDS = 3
"""With more, there are so many ways to share the dice among them that a walk is quicker."""


def joint(layouts: Sequence[Layout], keeps: Sequence[Keep], views: Sequence[View], bits: int) -> tuple[Tally, Fraction]:
    """The views of a pool that has one of several layouts, and the error of cutting explosions at about 2^-bits."""
    tallies, error_bound = list[tuple[Fraction, Tally]](), Fraction(0)
    for layout in layouts:
        pools, cut = _finite_pools(layout, bits)
        error_bound += layout.chance * cut
        tallies += [(layout.chance * chance, tally_of(pool, keeps, views)) for chance, pool in pools]
    return _mixed(tallies), error_bound


def tally_of(pool: Sequence[DiceGroup], keeps: Sequence[Keep], views: Sequence[View]) -> Tally:
    """The views of a pool of finite dice."""
    totals = [view for view in views if isinstance(view, Total) and not view.keeps]
    if len(totals) == len(views) and not keeps and any(view.is_scored for view in totals):
        return _sums_together(pool, totals)
    if len(views) > 1 and AllDice in map(type, views):
        throws = walk_views(pool, keeps, [AllDice()])
        return {tuple([value_in(cast(Faces, faces), view) for view in views]): w for (faces,), w in throws.items()}
    if len(pool) == 1 and not keeps and pool[0].dice:
        (die, dice), sets = pool[0], [view.nth for view in views if isinstance(view, Matches)]
        sides = len(die.weights)
        if die.total == sides * min(die.weights) and len(sets) == len(views):
            return _sets(dice, sides, sets)
        if die.total == sides == die.max - die.min + 1 and [type(view) for view in views] == [Straight]:
            return {(run,): throws for run, throws in patterns.longest_runs(dice, sides).items()}
        tests = [view.test or () for view in totals if view.is_count]
        if len(tests) == len(views) and (counts := _counts(die, dice, tests)):
            return counts
        if len(tests) == len(views) - 1 > 0 and (counted := _counts_and_total(die, dice, views)):
            return counted
    return walk_views(pool, keeps, views)


def with_one_total(tallies: dict[K, Tally]) -> dict[K, Tally]:
    if len(tallies) == 1:
        return tallies
    totals = {key: sum(tally.values()) for key, tally in tallies.items()}
    common = lcm(*totals.values())
    rows, bits = sum(map(len, tallies.values())), common.bit_length()
    charge(rows * (3 + product_cost(bits // 2, bits // 2)), rows, bits)
    factors = {key: common // total for key, total in totals.items()}
    return {key: {values: weight * factors[key] for values, weight in tally.items()} for key, tally in tallies.items()}


def _sums_together(pool: Sequence[DiceGroup], views: Sequence[Total]) -> Tally:
    """What a face is worth to each view makes the digits of one number, so that one sum of dice holds all the sums."""
    charge(20 * len(views) * sum([len(die.weights) for die, _ in pool]))
    digits: list[tuple[int, int, int]] = []
    packed, unit = [dict.fromkeys(die.outcomes, 0) for die, _ in pool], 1
    for view in views:
        least = spread = 0
        for (die, count), numbers in zip(pool, packed, strict=True):
            worths = list(map(view.worth, die.outcomes))
            low = min(worths)
            least, spread = least + count * low, spread + count * (max(worths) - low)
            numbers |= {
                face: numbers[face] + unit * (worth - low) for face, worth in zip(die.outcomes, worths, strict=True)
            }
        digits.append((unit, spread + 1, least))
        unit *= spread + 1
    table = sums.of_pool([(die.mapped(own.__getitem__), count) for (die, count), own in zip(pool, packed, strict=True)])
    charge(len(table.weights) * (4 + 3 * len(views)), len(table.weights), table.bits + 56 * len(views))
    columns = [[least + number // unit % base for number in table.outcomes] for unit, base, least in digits]
    return dict(zip(zip(*columns, strict=True), table.weights, strict=True))


def _sets(dice: int, sides: int, places: Sequence[int]) -> Tally:
    tally = Tally()
    for sizes, throws in patterns.largest_sets(dice, sides, max(places)).items():
        values = tuple([sizes[nth - 1] if nth <= len(sizes) else 0 for nth in places])
        tally[values] = tally.get(values, 0) + throws
    return tally


def _counts(die: Finite, dice: int, tests: Sequence[Test]) -> Tally | None:
    """For two tests that part the faces into three classes, such as hits, ones and the rest, they are trinomial."""
    charge(10 * len(die.weights) * len(tests))
    classes: dict[tuple[bool, ...], int] = {}
    for face, weight in die.items():
        verdicts = tuple([passes(test, face) for test in tests])
        classes[verdicts] = classes.get(verdicts, 0) + weight
    if len(classes) != 3:
        return None
    (first, a), (second, b), (third, c) = classes.items()
    size, bits = (dice + 1) * (dice + 2) // 2, power_bits(die.total, dice)
    charge(size * (6 + len(tests) + 3 * product_cost(bits, die.bits + 10)), 3 * size, bits)
    tally, leading = Tally(), a**dice
    for others in range(dice + 1):
        # Along a row, one die after another moves from the third class to the second.
        columns = [
            itertools.count((dice - others) * x + others * z, y - z)
            for x, y, z in zip(first, second, third, strict=True)
        ]
        weight, ratios = leading, zip(range(b * others, 0, -b), itertools.count(c, c))
        row = [weight] + [weight := weight * up // down for up, down in ratios]
        tally.update(zip(zip(*columns, strict=False), row, strict=False))
        leading = leading * (c * (dice - others)) // (a * (others + 1))
    return tally


def _counts_and_total(die: Finite, dice: int, views: Sequence[View]) -> Tally | None:
    """The counts part the faces into a few bands. Once the number of dice in each is known, they are separate pools."""
    totals = [view for view in views if isinstance(view, Total)]
    if len(totals) < len(views) or any(view.is_scored or (view.keeps and view.is_count) for view in totals):
        return None
    tests = [view.test for view in totals if view.test is not None]
    charge(10 * len(die.weights) * len(tests))
    runs = [dict(run) for _, run in groupby(die.items(), lambda row: [passes(test, row[0]) for test in tests])]
    if len(runs) > _MOST_BANDS:
        return None
    bands, place = [from_tally(run) for run in reversed(runs)], [view.test for view in totals].index(None)
    ranks, whole, tally = kept_ranks(dice, totals[place].keeps), die.total**dice, Tally()

    @cache
    def kept(band: int, number: int, first: int, stop: int) -> Finite:
        return keep(bands[band], number, range(first, stop)) if first < stop else constant(0)

    charge(comb(dice + len(bands) - 1, dice) * (200 + 4 * product_cost(whole.bit_length(), whole.bit_length())))
    for cuts in combinations_with_replacement(range(dice + 1), len(bands) - 1):
        table, ways, counts = constant(0), 1, [0] * len(tests)
        for at, (band, (above, through)) in enumerate(zip(bands, pairwise([0, *cuts, dice]), strict=True)):
            number = through - above
            table = sums.add(
                table, kept(at, number, max(0, ranks.start - above), min(number, max(0, ranks.stop - above)))
            )
            ways *= comb(through, number) * band.total**number
            counts = [count + number * passes(test, band.min) for count, test in zip(counts, tests, strict=True)]
        factor, rest = divmod(ways, table.total)
        assert not rest, "a table's total divides the number of throws"
        bits = whole.bit_length()
        charge(len(table.weights) * (8 + product_cost(bits // 2, bits // 2)), len(tally) + len(table.weights), bits)
        for total, weight in table.items():
            values = (*counts[:place], total, *counts[place:])
            tally[values] = tally.get(values, 0) + weight * factor
    return tally


def _mixed(tallies: Sequence[tuple[Fraction, Tally]]) -> Tally:
    if len(tallies) == 1:
        return tallies[0][1]
    shares = [chance / sum(tally.values()) for chance, tally in tallies]
    scale, mixed = lcm(*(share.denominator for share in shares)), Tally()
    for share, (_, tally) in zip(shares, tallies, strict=True):
        factor = int(share * scale)
        charge(
            100 + len(tally) * (6 + product_cost(scale.bit_length(), factor.bit_length())),
            len(tally),
            scale.bit_length(),
        )
        for values, weight in tally.items():
            mixed[values] = mixed.get(values, 0) + factor * weight
    return mixed


def _finite_pools(layout: Layout, bits: int) -> tuple[list[tuple[Fraction, list[DiceGroup]]], Fraction]:
    """The likely numbers of exploded dice, each as a fixed pool, and the chance that the true pool is none of them."""
    fixed, cut = [], Fraction(0)
    for die, count in layout.dice:
        table, tail = die.covering(bits + count.bit_length())
        fixed.append(DiceGroup(table, count))
        cut += count * (tail + die.error_bound)
    choices = [list(_likely_numbers(exploded, bits)) for exploded in layout.exploded]
    charge(500 * prod(map(len, choices)))
    pools = [
        (prod((chance for chance, _ in chosen), start=Fraction(1)), [*fixed, *(group for _, group in chosen)])
        for chosen in product(*choices)
    ]
    return pools, cut + 1 - sum(chance for chance, _ in pools)


def _likely_numbers(exploded: ExplodedDice, bits: int) -> Iterator[tuple[Fraction, DiceGroup]]:
    """How many dice explode is negative binomial."""
    die, chains, stop = exploded
    going = Fraction(die.total, stop + die.total)
    check_budget(chains * chains)
    chance, rest, number = (1 - going) ** chains, Fraction(1), 0
    while rest * (1 << bits) > 1:
        charge(200 + 4 * product_cost(rest.denominator.bit_length(), rest.denominator.bit_length()))
        yield chance, DiceGroup(die, number)
        rest, number = rest - chance, number + 1
        chance *= going * (chains + number - 1) / number
