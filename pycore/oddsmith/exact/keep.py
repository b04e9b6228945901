"""Keeping some dice of a pool. Ranks count from the highest die, which is rank 0."""

import operator
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, compress, pairwise
from math import comb

from oddsmith.budget import charge, check_budget, pass_cost, power_bits, product_cost
from oddsmith.exact.convolution import Weights
from oddsmith.exact.finite import Finite, constant, from_dense, from_tally
from oddsmith.exact.powers import power, solve_driven
from oddsmith.exact.sums import add, dense, repeat, stride_of
from oddsmith.exact.walk import DiceGroup, families, walk

_Kernel = Callable[[Finite, int, int], Finite]
"""From a die, a count and how many are kept, to the sum of the highest."""

_FEW_DROPPED = 4
"""Up to this many, `_without_lowest` may take less work than `_highest_by_series`."""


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
    is_numbered = die.total == len(die.weights) == die.max - die.min + 1
    if ranks.start == 0 and is_numbered:
        return _numbered_kernel(die.total, count - kept, kept)(die, count, kept)
    if ranks.start == 0 and ceiling is not None:
        return _highest_below(die, count, kept, ceiling)
    if ranks.start == 0 and (kernel := _weighted_kernel(die, count - kept, kept)):
        return kernel(die, count, kept)
    return walk([DiceGroup(die, count)], counting(ranks), ceiling=ceiling)


def _numbered_kernel(sides: int, dropped: int, kept: int) -> _Kernel:
    """The work of `_highest_numbered` grows as kept^2 sides, and that of the others as kept sides^2.

    The factors here and in `_weighted_kernel` were fitted to counted steps. Every way gives the same weights, but near
    the limit on work a poor choice is refused.
    """
    if dropped <= _FEW_DROPPED and kept > (dropped + 1) * sides:
        return _without_lowest
    return _highest_by_series if kept > 6 * sides else _highest_numbered


def _weighted_kernel(die: Finite, dropped: int, kept: int) -> _Kernel | None:
    """None where a walk is quicker.

    A walk passes about `kept` times as often over its sums, and more often with more faces, but only over the sums that
    the faces above the lowest can make. At each face the kernels list all from there up, gaps included. A series also
    divides at every row, so a very long die suits it least.
    """
    stride, faces = stride_of(die), len(die.weights)
    listed, passes = (die.max * faces - sum(die.outcomes)) // stride, kept * min(faces, 16)
    few = _FEW_DROPPED + (die.max - die.min) // stride // 1000
    if dropped > few and _has_more_sums(die.outcomes[1:], kept, 120 * listed // passes):
        return _highest_by_series
    if dropped <= kept and _has_more_sums(die.outcomes[1:], kept, 8 * (dropped + 4) * listed // passes):
        return _without_lowest
    return None


def _has_more_sums(faces: Sequence[int], count: int, than: int) -> bool:
    """Whether `count` dice can make more than so many different sums."""
    if count * (faces[-1] - faces[0]) < than:
        return False
    sums = {0}
    # Each further die adds at least one new sum for each face but its lowest.
    while len(sums) + count * (len(faces) - 1) <= than:
        if not count:
            return False
        charge(len(sums) * len(faces), len(sums))
        sums, count = {total + face for total in sums for face in faces}, count - 1
    return True


def keep_among(pool: Sequence[DiceGroup], ranks: range, ceiling: int | None = None) -> Finite:
    """As `keep`, for a pool of unlike dice."""
    if len(pool) == 1:
        return keep(*pool[0], ranks, ceiling)
    if not ranks:
        return constant(0)
    count = sum(group.dice for group in pool)
    if ceiling is None and _is_quicker_from_below(pool, ranks.stop, count - ranks.start):
        mirrored = [DiceGroup(die.scaled(-1), dice) for die, dice in pool]
        return walk(mirrored, counting(range(count - ranks.stop, count - ranks.start))).scaled(-1)
    return walk(pool, counting(ranks), ceiling=ceiling)


def _is_quicker_from_below(pool: Sequence[DiceGroup], depth: int, height: int) -> bool:
    """A walk places `depth` dice from above, or `height` from below, where a d6 and a d8 need a count each."""
    if height >= depth:
        return False
    return len(families(pool)) > 1 or _moves(len(pool), height) < _moves(1, depth)


def _moves(counts: int, dice: int) -> int:
    """About how many a walk makes at each face."""
    return counts * comb(dice + counts, counts + 1)


def counting(ranks: range) -> list[int]:
    """How many times each rank counts, as `walk` wants it."""
    charge(ranks.stop, ranks.stop)
    return [0] * ranks.start + [1] * len(ranks)


def _one_rank(die: Finite, count: int, rank: int) -> Finite:
    """The die at a rank shows at most x just when no more than `rank` dice show more."""
    sides, bits = len(die.weights), power_bits(die.total, count)
    powers = sides * (3 + product_cost(bits, bits) // 4)
    charge(powers + sides * rank * (3 + 4 * product_cost(bits * rank // count, die.bits + 10)), 3 * sides, bits)
    if rank:
        charge(sides * product_cost(bits, bits * rank // count))
    at_most = [_few_above(count, low, die.total - low, rank) for low in accumulate(die.weights)]
    return Finite(die.outcomes, list(map(operator.sub, at_most, [0, *at_most])), at_most[-1])


def _few_above(count: int, low: int, high: int, most: int) -> int:
    """The ways for no more than `most` dice to be high, by Horner's rule."""
    term = ways = 1
    for above in range(1, most + 1):
        term = term * (high * (count + 1 - above)) // above
        ways = ways * low + term
    return int(ways * low ** (count - most))


def _highest_below(die: Finite, count: int, kept: int, ceiling: int) -> Finite:
    """The highest `kept` dice, with sums from `ceiling` up lumped together there.

    Condition on the face `cut` of the lowest die kept, and on how many dice, `above`, beat it. Only a low cut leaves
    the sum under the ceiling, and the sum of the dice above it needs far shorter weights than the whole pool does.
    """
    dropped, bits = count - kept, power_bits(die.total, count)
    cuts = die.outcomes[: bisect_left(die.outcomes, -(-ceiling // kept))]
    charge(len(cuts) * kept * (100 + 2 * product_cost(bits // 2, bits // 2)), kept, bits)
    tally: dict[int, int] = {}
    for row, cut in enumerate(cuts):
        below, weight, room = die.weight_before(row), die.weights[row], ceiling - kept * cut
        upper = Finite(die.outcomes[row + 1 :], die.weights[row + 1 :], die.total - below - weight, die)
        # The ways for dropped + i dice to show at most the cut, with no more than `dropped` of them below it.
        ways, too_low = [(below + weight) ** dropped], below ** (dropped + 1)
        for i in range(kept):
            ways.append((below + weight) * ways[-1] - comb(dropped + i, i) * too_low * weight**i)
        sums, excess = constant(kept * cut), upper.scaled(1, -cut).clamped(0, room).reduced() if upper.total else upper
        for above in range(kept if upper.total else 1):
            if above:
                sums = add(sums, excess).clamped(sums.min, ceiling).reduced()
            factor = comb(count, above) * ways[kept - above] * (upper.total**above // sums.total)
            charge(len(sums.weights) * (2 + pass_cost(bits) + product_cost(bits, sums.bits)))
            for outcome, share in sums.items():
                tally[outcome] = tally.get(outcome, 0) + factor * share
    if beyond := die.total**count - sum(tally.values()):
        tally[ceiling] = tally.get(ceiling, 0) + beyond
    return from_tally(tally)


def _without_lowest(die: Finite, count: int, kept: int) -> Finite:
    """All but the lowest few dice.

    Start from the sum of all the dice, as if each dropped one showed the lowest face. Then for each higher face take
    the throws with fewer than `dropped` dice below it: their other dropped dice reach this face, so move their weight
    down by the difference.
    """
    stride, dropped, bits = stride_of(die), count - kept, power_bits(die.total, count)
    row_cost = (2 * dropped + 3) * pass_cost(bits) + (dropped - 1) * product_cost(bits, 64)
    check_budget(kept * row_cost * comb(len(die.weights), 2), kept * (len(die.weights) - 1), bits)
    listed = dense(die, stride)
    faces, weights = from_dense(0, listed, die.total), power(listed, count)
    for row, below in enumerate(accumulate(faces.weights[:-1]), 1):
        upper = Finite(faces.outcomes[row:], faces.weights[row:], die.total - below)
        sums = repeat(upper, kept + 1)
        for low in reversed(range(dropped)):
            # A sum with only one outcome comes back with the weight 1, whatever the die's.
            ways = comb(count, low) * below**low * (upper.total ** (count - low) // sums.total)
            charge(40 + len(sums.weights) * (2 * pass_cost(bits) + product_cost(sums.bits, ways.bit_length())))
            moved = sums.weights if ways == 1 else list(map(ways.__mul__, sums.weights))
            _add_at(weights, sums.scaled(1, (low - dropped) * upper.min).outcomes, moved)
            _add_at(weights, sums.scaled(1, (low - dropped) * faces.outcomes[row - 1]).outcomes, moved, operator.sub)
            sums = add(sums, upper) if low else sums
    return from_dense(kept * die.min, weights[: kept * faces.max + 1], die.total**count, stride)


def _highest_by_series(die: Finite, count: int, kept: int) -> Finite:
    """The highest `kept` dice, in work that grows only in proportion to `kept`.

    Condition on the face `cut` of the lowest die kept. Those throws are the ones with fewer than `kept` dice above the
    cut, less the ones with fewer than `kept` at it or above. Each lot is the start of a binomial expansion, of which a
    derivative leaves only the last term. So with U the polynomial of the faces from the cut up and `below` the weight
    of the others, their polynomial Q obeys (below + U) Q' = count U' Q + (S - the next cut's S)', where
    S = C(count, kept) below^(dropped + 1) U^kept. Exponents count from the cut.
    """
    stride, dropped, bits = stride_of(die), count - kept, power_bits(die.total, count)
    faces = dense(die, stride)
    # Each cut makes a row for every sum of the faces above it.
    rows = kept * sum(compress(reversed(range(len(faces))), faces))
    check_budget(8 * rows * pass_cost(bits), kept * (len(faces) - 1), bits)
    weights = [0] * (kept * (len(faces) - 1) + 1)
    below, last_term = 0, [0] * len(weights)
    for cut, higher in pairwise(compress(range(len(faces)), faces)):
        through, gap, length = below + faces[cut], kept * (higher - cut), (kept - 1) * (len(faces) - 1 - cut) + 1
        factor, sums = comb(count, kept) * through ** (dropped + 1), power(faces[higher:], kept)
        charge(200 + length * (3 * pass_cost(bits) + product_cost(factor.bit_length(), bits * kept // count)))
        next_term = list(map(factor.__mul__, sums))
        _add_at(last_term, range(gap, gap + len(next_term)), next_term, operator.sub)
        first = through**count - _few_above(count, below, faces[cut], kept - 1)
        own = solve_driven([through, *faces[cut + 1 :]], count, last_term, length, first, bits)
        _add_at(weights, range(kept * cut, kept * cut + length), own)
        below, last_term = through, next_term
    weights[-1] = die.total**count - _few_above(count, below, faces[-1], kept - 1)
    return from_dense(kept * die.min, weights, die.total**count, stride)


def _add_at(
    weights: list[int], places: Sequence[int], more: Weights, sign: Callable[[int, int], int] = operator.add
) -> None:
    if isinstance(places, range):
        part = slice(places.start, places.stop, places.step)
        weights[part] = map(sign, weights[part], more)
    else:
        for place, weight in zip(places, more, strict=True):
            weights[place] = sign(weights[place], weight)


def _highest_numbered(die: Finite, count: int, kept: int) -> Finite:
    """The highest `kept` of `count` numbered dice, whose faces are counted from 0 here.

    Condition on the face `cut` of the lowest die kept, and on how many dice, `above`, beat it. Each of those is a
    numbered die, x (1 - x^room) / (1 - x). The numerators are sparse, and the divisions by 1 - x are prefix sums,
    which Horner's rule shares among all the cuts.
    """
    sides, dropped, bits = die.total, count - kept, power_bits(die.total, count)
    terms, passes = (sides - 1) * kept * (kept + 1) // 2, kept * sides * (kept + 10)
    products = terms * product_cost(bits, kept // 3) + sides * product_cost(bits, bits) // 2
    charge(products + (terms + passes * (1 + pass_cost(bits))) // 2, 2 * kept * sides, bits)
    # For each cut, the ways for the other dice to show at most the cut with no more than `dropped` below it.
    ways = [faces**dropped for faces in range(1, sides + 1)]
    too_low = [0, *map(operator.mul, range(1, sides), ways)]
    signs = [(-1) ** i * comb(kept, i) for i in range(kept + 1)]
    weights = [0] * (kept * (sides - 2) + 2)
    for above in reversed(range(kept)):
        choices, overflow = comb(count, above), comb(count - above - 1, dropped)
        # These become the coefficients of (1 - x)^above.
        signs, length = list(accumulate(signs[:-1])), len(weights)
        later_signs = signs[1:]
        for cut in range(sides):
            way = ways[cut] = (cut + 1) * ways[cut] - overflow * too_low[cut]
            if (room := sides - 1 - cut) or not above:
                factor, at = choices * way, kept * cut
                weights[at] += factor
                for sign in later_signs:
                    if (at := at + room) >= length:
                        break
                    weights[at] += factor * sign
        if above:
            weights = list(accumulate(weights, initial=0))
    return Finite(range(kept * die.min, kept * die.max + 1), weights, sides**count)
