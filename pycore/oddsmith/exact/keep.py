"""Keeping some dice of a pool. Ranks count from the highest die, which is rank 0."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb

from oddsmith.budget import charge, pass_cost, product_cost
from oddsmith.exact.finite import Finite, constant, from_dense
from oddsmith.exact.sums import repeat
from oddsmith.exact.walk import Handful, walk


def keep(die: Finite, count: int, ranks: range, ceiling: int | None = None) -> Finite:
    """The sum of the dice at `ranks`, of `count` like dice. Sums from `ceiling` up may be lumped together there."""
    kept = ranks.stop - ranks.start
    if kept <= 0:
        return constant(0)
    if kept == count or len(die.weights) == 1:
        return repeat(die, kept)
    if ranks.start > count - ranks.stop and (ceiling is None or kept == 1):
        # The work grows with the last rank wanted, so go in from the nearer end.
        return keep(die.scaled(-1), count, range(count - ranks.stop, count - ranks.start)).scaled(-1)
    charge(0, 1, count * die.bits)
    if kept == 1:
        return _one_rank(die, count, ranks.start)
    sides = len(die.weights)
    if ranks.start == 0 and die.total == sides == die.max - die.min + 1:
        return from_dense(kept * die.min, _highest_numbered(count, sides, kept), sides**count)
    return walk([Handful(die, count)], counting(ranks), ceiling=ceiling)


def keep_among(pool: Sequence[Handful], ranks: range, ceiling: int | None = None) -> Finite:
    """As `keep`, for a pool of unlike dice."""
    if len(pool) == 1:
        return keep(*pool[0], ranks, ceiling)
    if not ranks:
        return constant(0)
    count = sum(handful.dice for handful in pool)
    if ranks.start > count - ranks.stop and ceiling is None:
        mirrored = [Handful(die.scaled(-1), dice) for die, dice in pool]
        return keep_among(mirrored, range(count - ranks.stop, count - ranks.start)).scaled(-1)
    return walk(pool, counting(ranks), ceiling=ceiling)


def counting(ranks: range) -> list[int]:
    """How many times each rank counts, as `walk` wants it."""
    charge(ranks.stop, ranks.stop)
    return [0] * ranks.start + [1] * len(ranks)


def _one_rank(die: Finite, count: int, rank: int) -> Finite:
    """The die at a rank shows at most x just when no more than `rank` dice show more."""
    bits = count * die.bits
    charge(len(die.weights) * (rank + 1) * (3 + product_cost(bits, bits) // 2), len(die.weights), bits)
    weights, before = [], 0
    for low in accumulate(die.weights):
        at_most = low**count
        for above in range(1, rank + 1):
            at_most += comb(count, above) * (die.total - low) ** above * low ** (count - above)
        weights.append(at_most - before)
        before = at_most
    return Finite(die.outcomes, weights, before)


def _highest_numbered(count: int, sides: int, kept: int) -> list[int]:
    """The highest `kept` of `count` dice with faces 0 to sides - 1.

    Condition on the face `cut` of the lowest die kept, and on how many dice, `above`, beat it. Each of those is a
    numbered die, x (1 - x^room) / (1 - x). The numerators are sparse, and the divisions by 1 - x are prefix sums,
    which Horner's rule shares among all the cuts.
    """
    length, dropped = kept * (sides - 1) + 1, count - kept
    bits = count * sides.bit_length()
    terms = sides * kept * (kept + 1) // 2
    charge(terms * (1 + product_cost(bits, kept)) + kept * (length + 8 * sides) * pass_cost(bits), 2 * length, bits)
    charge(2 * sides * product_cost(bits, bits))
    # For each cut, the ways for `rest` dice to show at most the cut with no more than `dropped` below it.
    ways = [(cut + 1) ** dropped for cut in range(sides)]
    too_low = [cut ** (dropped + 1) for cut in range(sides)]
    weights = [0] * (length + kept)
    for above in reversed(range(kept)):
        rest = count - above
        choices, overflow = comb(count, above), comb(rest - 1, dropped)
        signs = _alternating_binomials(above)
        for cut in range(sides):
            ways[cut] = (cut + 1) * ways[cut] - overflow * too_low[cut]
            factor, at, room = choices * ways[cut], kept * cut + above, sides - 1 - cut
            if room or not above:
                for sign in signs:
                    weights[at] += factor * sign
                    at += room
        if above:
            weights = list(accumulate(weights))
    return weights[:length]


def _alternating_binomials(power: int) -> list[int]:
    """The coefficients of (1 - x)^power."""
    term = 1
    return [1] + [term := -term * (power - i) // (i + 1) for i in range(power)]
