"""Powers of polynomials, which are sums of many like dice.

Each kernel rests on one fact: Q = P^n obeys P Q' = n P' Q, and comparing coefficients gives each weight of Q from a few
earlier ones. Every division below is exact.
"""

import itertools
import operator
from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial, reduce
from math import gcd

from oddsmith.budget import charge, check_budget, pass_cost, power_bits, product_cost, quadratic_cost
from oddsmith.exact.convolution import Weights, convolve, packed_power, packing

Sparse = Mapping[int, int]
"""A polynomial as exponent -> coefficient."""

_SMALL_POWER_BITS = 60_000
"""Up to this size in all, one power of a packed number is quickest."""
_LONG_DIE = 50
"""With fewer faces than this, or fewer bits in its weights, any way of adding a die is quick."""
_SHORTEST_DECAY = 10
"""A die with fewer faces has few terms anyway."""
_ONE: Sparse = {0: 1}
_ONE_MINUS_X: Sparse = {0: 1, 1: -1}


def numbered_sum(counts: Mapping[int, int]) -> list[int]:
    """The weights of a sum of numbered dice, given as sides -> how many.

    A negative count takes dice out of the sum, by dividing its polynomial. That must leave no remainder.
    """
    length, bits = 1, 0
    for sides, count in counts.items():
        length += count * (sides - 1)
        bits += power_bits(sides, count)
    half = (length + 1) // 2
    charge(half * (len(counts) + 1) * (1 + 3 * pass_cost(bits)), half, bits)
    if len(counts) == 1:
        ((sides, count),) = counts.items()
        weights = _like_dice(count, sides, half)
    else:
        weights = _unlike_dice(counts, half)
    weights += weights[-1 - length % 2 :: -1]
    return weights


def _like_dice(count: int, sides: int, length: int) -> list[int]:
    """`_unlike_dice` for one kind, where the count is a common factor."""
    weights, earlier, weight = [1], 0, 1
    sums = deque([0] * min(sides - 1, length) + [1])
    for k in range(1, length):
        earlier += weight
        back = sums.popleft()
        weight = (earlier - sides * back) * count // k
        sums.append(back + weight)
        weights.append(weight)
    return weights


def _unlike_dice(counts: Mapping[int, int], length: int) -> list[int]:
    """k w[k] = dice * (all earlier weights) - each kind's count * sides * (w[k - sides] + w[k - 2 sides]...)."""
    dice = sum(counts.values())
    # Each kind queues its last `sides` sums of the form w[k] + w[k - sides]..., oldest first.
    kinds = [(count * sides, deque([0] * sides, sides)) for sides, count in counts.items() if sides < length]
    weights, earlier, weight = [1], 0, 1
    for k in range(1, length):
        earlier += weight
        multiple = dice * earlier
        for factor, sums in kinds:
            sums.append(weight + sums[0])
            multiple -= factor * sums[0]
        weight = multiple // k
        weights.append(weight)
    return weights


def binomial(count: int, miss: int, hit: int) -> list[int]:
    """The weights of 0 to `count` hits. `miss` must not be 0."""
    bits = power_bits(miss + hit, count)
    factor_bits = ((miss + hit) * count).bit_length()
    charge(count * (1 + 3 * product_cost(bits, factor_bits + 10)) + product_cost(bits, bits) // 3, count, bits)
    if hit == 1 and miss.bit_count() == 1:
        return _shifted_binomial(count, miss.bit_length() - 1)
    weight = miss**count
    # Each weight is the one before, times hit * (count + 1 - hits) / (miss * hits).
    ratios = zip(itertools.count(hit * count, -hit), range(miss, miss * count + 1, miss))
    return [weight] + [weight := weight * up // down for up, down in ratios]


def _shifted_binomial(count: int, shift: int) -> list[int]:
    """For one chance in 2, 3, 5 or 9, each weight is a binomial coefficient shifted left, and those are symmetric."""
    ways = 1
    ratios = zip(range(count, 0, -1), range(1, count // 2 + 1), strict=False)
    half = [1] + [ways := ways * up // down for up, down in ratios]
    row = half + half[: (count + 1) // 2][::-1]
    return list(map(operator.lshift, row, itertools.count(shift * count, -shift)))


def power(die: Weights, count: int) -> list[int]:
    """The weights of the sum of `count` copies of a die whose first weight is not 0."""
    if len(die) == 1:
        return [die[0] ** count]
    if len(die) == 2:
        return binomial(count, die[0], die[1])
    if die.count(die[0]) == len(die) and die[0] == 1:
        return numbered_sum({len(die): count})
    length = count * (len(die) - 1) + 1
    die_bits, bits = sum(die).bit_length(), power_bits(sum(die), count)
    charge(3 * len(die), length, bits)
    if length * bits < _SMALL_POWER_BITS:
        charge(8 * length + 4 * product_cost(length * bits // 4, length * bits // 4))
        return packed_power(die, count, bits)
    numerator, denominator = _as_ratio(die)
    by_recurrence = _series_cost(length, len(numerator) * len(denominator), bits, die_bits)
    by_squaring = packing(length // 2, length // 2, bits)[0]
    # The last squaring is about two thirds of them all.
    if by_recurrence <= 3 * by_squaring // 2:
        return series_power(numerator, denominator, count, length, die[0] ** count, bits)
    check_budget(by_squaring)
    weights = list(die)
    for bit in bin(count)[3:]:
        weights = convolve(weights, weights)
        if bit == "1":
            weights = convolve(weights, die)
    return weights


def series_power(
    numerator: Sparse, denominator: Sparse, count: int, length: int, first: int, bits: int, source: Weights = ()
) -> list[int]:
    """The first coefficients of (numerator / denominator)^count, scaled so that they start with `first`.

    With A the numerator and D the denominator, Q obeys A D Q' = count (A' D - A D') Q. `source` is a polynomial that is
    added to x times the right side.
    """
    charge(5 * len(numerator) * len(denominator))
    plain: dict[int, int] = {}
    derived: dict[int, int] = {}
    for i, a in numerator.items():
        for j, d in denominator.items():
            if i + j < length:
                plain[i + j] = plain.get(i + j, 0) + a * d
                derived[i + j] = derived.get(i + j, 0) + a * d * (count * (i - j) + i + j)
    lead = plain.pop(0)
    terms = [(-back, derived[back], factor) for back, factor in plain.items() if factor or derived[back]]
    term_bits = max((factor.bit_length() for factor in plain.values()), default=0)
    charge(_series_cost(length, len(terms), bits, term_bits), length, bits)
    reach = max(plain, default=0)
    weights, start = [0] * reach + [first], reach + 1
    # Each term reads the list as it grows, and gives (constant - k factor) weights[k + back] for each k in turn.
    products: list[Iterator[int]] = [
        map(operator.mul, itertools.count(constant - factor, -factor), itertools.islice(weights, start + back, None))
        for back, constant, factor in terms
    ]
    products += [itertools.islice(source, 1, None)] if source else []
    # Iterators inside one another recurse in C, so only a few are joined that way.
    few = 0 < len(products) <= 16
    multiples = reduce(partial(map, operator.add), products) if few else map(sum, zip(itertools.repeat(0), *products))
    for divisor, multiple in zip(range(lead, lead * length, lead), multiples, strict=False):
        weights.append(multiple // divisor)
    return weights[reach:]


def solve_driven(die: Weights, count: int, driver: Weights, length: int, first: int, bits: int) -> list[int]:
    """The first coefficients of the Q that starts with `first` and obeys die Q' = count die' Q + driver'."""
    numerator, denominator = _as_ratio(die)
    squared = sparse_product(denominator, denominator)
    charge(length * len(squared) * (1 + product_cost(bits, max(squared.values()).bit_length())), 2 * length, bits)
    source = _times(list(map(operator.mul, range(length), driver)), squared)
    return series_power(numerator, denominator, count, length, first, bits, source)


def _series_cost(length: int, terms: int, bits: int, term_bits: int) -> int:
    return length * (terms + 2) * (1 + product_cost(bits, term_bits + 24))


def sum_of_two(a: Weights, b: Weights) -> list[int]:
    """The weights of the sum of two rolls. The first weight of each is not 0."""
    if len(a) < len(b):
        a, b = b, a
    if len(b) < _LONG_DIE or (b_bits := max(b).bit_length()) < _LONG_DIE or not _decay(b):
        return convolve(a, b)
    numerator, denominator = _as_ratio(b)
    length, bits = len(a) + len(b) - 1, max(a).bit_length() + b_bits
    by_ratio = _series_cost(length, len(numerator) + len(denominator), bits, b_bits)
    if by_ratio > packing(len(a), len(b), bits)[0]:
        return convolve(a, b)
    charge(by_ratio, length, bits)
    return _times_ratio(a, numerator, denominator, length)


def _times_ratio(a: Weights, numerator: Sparse, denominator: Sparse, length: int) -> list[int]:
    """Multiply by each term of the numerator, and then do a long division."""
    weights = _times(a, numerator)
    later = [(ahead, factor) for ahead, factor in denominator.items() if ahead]
    for k in range(length):
        weight = weights[k] = weights[k] // denominator[0]
        for ahead, factor in later:
            weights[k + ahead] -= factor * weight
    return weights[:length]


def _times(a: Weights, terms: Sparse) -> list[int]:
    weights = [0] * (len(a) + max(terms))
    for start, factor in terms.items():
        stop = start + len(a)
        scaled = a if factor == 1 else map(factor.__mul__, a)
        weights[start:stop] = map(operator.add, weights[start:stop], scaled) if start else scaled
    return weights


def _as_ratio(die: Weights) -> tuple[Sparse, Sparse]:
    """The die as a ratio of polynomials with few terms."""
    terms = {exponent: weight for exponent, weight in enumerate(die) if weight}
    ratios = [simplest(terms, _ONE)]
    if decay := _decay(die):
        charge(2 * len(die) * product_cost(max(die).bit_length(), decay[0].bit_length()))
        ratios.append(simplest(sparse_product(terms, decay), decay))
    return min(ratios, key=lambda ratio: len(ratio[0]) * len(ratio[1]))


def _decay(die: Weights) -> Sparse | None:
    """q - p x^period, if the weights seem to shrink by p / q in each period, as those of an exploding die do.

    Multiplying by it cancels all but the two ends of such a die. A wrong guess only leaves more terms.
    """
    if len(die) < _SHORTEST_DECAY:
        return None
    start = next(itertools.compress(itertools.count(len(die) // 4), die[len(die) // 4 :]), len(die))
    periods, bits = range(1, (len(die) - start + 2) // 3), max(die).bit_length()
    charge(len(periods) * (4 + 4 * product_cost(bits, bits)) + quadratic_cost(bits))
    for period in periods:
        a, b, c, d = die[start : start + 4 * period : period]
        if 0 < b < a and a * c == b * b and b * d == c * c:
            common = gcd(a, b)
            return {0: a // common, period: -b // common}
    return None


def simplest(numerator: Sparse, denominator: Sparse) -> tuple[Sparse, Sparse]:
    """The same ratio, times (1 - x) above and below if that leaves fewer terms, as for runs of equal weights."""
    above, below = sparse_product(numerator, _ONE_MINUS_X), sparse_product(denominator, _ONE_MINUS_X)
    shorter = len(above) * len(below) < len(numerator) * len(denominator)
    return (above, below) if shorter else (numerator, denominator)


def sparse_product(a: Sparse, b: Sparse) -> dict[int, int]:
    charge(3 * len(a) * len(b))
    product: dict[int, int] = {}
    for i, x in a.items():
        for j, y in b.items():
            product[i + j] = product.get(i + j, 0) + x * y
    return {exponent: weight for exponent, weight in product.items() if weight}
