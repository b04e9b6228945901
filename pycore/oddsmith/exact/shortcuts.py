"""Operations that the games need and that `Distribution.map` cannot do: on endless rolls, or quickly on large pools."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from operator import mul

from oddsmith.budget import charge, pass_cost, product_cost, quadratic_cost
from oddsmith.exact import arithmetic, sums
from oddsmith.exact.bounds import Bounds, Value
from oddsmith.exact.distribution import Distribution, Operand, unwrap, wrap
from oddsmith.exact.finite import Finite, from_dense, from_tally
from oddsmith.exact.lazy import LazyDistribution

_LARGEST_AT_ONCE = 200 * 200


def at_least_each(odds: Distribution, outcomes: Sequence[int]) -> list[Value]:
    """`odds.at_least` for each of many outcomes. For a finite roll, one pass gives them all."""
    table = unwrap(odds)
    if not isinstance(table, Finite):
        return [odds.at_least(outcome) for outcome in outcomes]
    charge((1 + len(table.weights)) * quadratic_cost(table.bits) + 10 * len(outcomes))
    chances = [Fraction(table.total - below, table.total) for below in accumulate(table.weights, initial=0)]
    return [chances[bisect_left(table.outcomes, outcome)] for outcome in outcomes]


def weighted_sum(values: Sequence[Value], weights: Sequence[Value | int]) -> Value:
    """The sum of the products. Fractions are reduced only once, which is several times quicker."""
    top, bottom = 0, 1
    for value, weight in zip(values, weights, strict=True):
        if isinstance(value, Bounds) or isinstance(weight, Bounds):
            return sum(map(mul, values, weights), Fraction(0))
        if value:
            (a, b), (c, d) = value.as_integer_ratio(), weight.as_integer_ratio()
            top, bottom = top * b * d + a * c * bottom, bottom * b * d
    charge(10 * len(values) + quadratic_cost(bottom.bit_length()))
    return Fraction(top, bottom)


def replace_outcome(odds: Distribution, old: int, new: int) -> Distribution:
    """With one outcome changed into another, even if the roll is endless."""
    dist = unwrap(odds)
    if not arithmetic.reaches(dist, old, old):
        return odds

    def changed(outcome: int) -> int:
        return new if outcome == old else outcome

    if isinstance(dist, Finite):
        return wrap(dist.mapped(changed))

    def make(low: int, high: int) -> Finite:
        return dist.clamped(min(low, old - 1), max(high, old + 1)).mapped(changed)

    ends = None if dist.min is None else min(changed(dist.min), new), None if dist.max is None else max(dist.max, new)
    return wrap(arithmetic.derived(make, ends, (dist,), magnitude_bound=dist.magnitude_bound + abs(new)))


def replace_cases(whole: Distribution, chance: Fraction, old: Distribution, new: Operand, out_of: int) -> Distribution:
    """`whole`, with cases of this chance changed from `old` to `new`. The new weights add up to `out_of`."""
    tally: dict[int, int] = {}
    for share, part in ((Fraction(1), whole), (-chance, old), (chance, new)):
        table = _table(part)
        charge(quadratic_cost(out_of.bit_length()))
        factor = int(share * out_of / table.total)
        charge(
            len(table.weights) * product_cost(table.bits, factor.bit_length()), len(table.weights), out_of.bit_length()
        )
        for outcome, weight in table.items():
            tally[outcome] = tally.get(outcome, 0) + factor * weight
    return wrap(from_tally({outcome: weight for outcome, weight in tally.items() if weight}, out_of))


def reroll_misses(hits: Distribution, dice: int, chance: Fraction) -> Distribution:
    """The hits of a pool after each die that missed is thrown again, and hits with this chance."""
    table, (hit, faces) = _table(hits), chance.as_integer_ratio()
    miss, first = faces - hit, dict(table.items())
    bits = table.bits + dice * faces.bit_length()
    charge(dice * dice * pass_cost(bits) + dice * product_cost(bits, bits // 2), 2 * dice, bits)
    # Horner's rule for the sum, over first hits h, of first[h] (faces x)^h (miss + hit x)^(dice - h).
    weights = [first.get(0, 0)]
    for count in range(1, dice + 1):
        weights = [miss * same + hit * fewer for same, fewer in zip([*weights, 0], [0, *weights], strict=True)]
        weights[count] += first.get(count, 0) * faces**count
    return wrap(from_dense(0, weights, table.total * faces**dice))


def binomial_tail(dice: int, chance: Fraction, needed: int) -> Fraction:
    """The chance of `needed` or more hits, without the whole distribution. It sums the side with fewer terms."""
    if needed > dice:
        return Fraction(0)
    if needed > dice - needed + 1:
        return 1 - binomial_tail(dice, 1 - chance, dice - needed + 1)
    hit, faces = chance.as_integer_ratio()
    miss, die_bits = faces - hit, faces.bit_length()
    term_cost = 3 + 2 * product_cost(needed * (die_bits + 8), die_bits)
    charge(quadratic_cost(dice * die_bits) + needed * term_cost, 1, dice * die_bits)
    short, term = 0, 1
    for hits in range(needed):
        short = short * miss + term
        term = term * hit * (dice - hits) // (hits + 1)
    return 1 - Fraction(short * miss ** (dice - needed + 1), faces**dice)


def deferred_difference(ours: Distribution, theirs: Distribution) -> Distribution:
    """`ours - theirs`. For large pools its table is costly, so it waits until a chance is asked of it."""
    a, b = unwrap(ours), unwrap(theirs)
    if not (isinstance(a, Finite) and isinstance(b, Finite)) or len(a.weights) * len(b.weights) <= _LARGEST_AT_ONCE:
        return ours - theirs
    deferred = LazyDistribution(
        lambda *_: sums.add(a, b.scaled(-1)),
        (a.min - b.max, a.max - b.min),
        magnitude_bound=a.magnitude_bound + b.magnitude_bound,
        moments=(a.moments[0] - b.moments[0], a.moments[1] + b.moments[1]),
    )
    return wrap(deferred)


def _table(odds: Operand) -> Finite:
    table = unwrap(odds)
    assert isinstance(table, Finite), "a pool's hits are finite"
    return table
