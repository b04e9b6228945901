"""Powers of polynomials, which are sums of many like dice.

Each kernel rests on one fact: Q = P^n obeys P Q' = n P' Q, and comparing coefficients gives each weight of Q from a few
earlier ones. Every division below is exact.
"""

from collections.abc import Mapping

from oddsmith.budget import charge, pass_cost, product_cost
from oddsmith.exact.convolution import Weights, convolve, packing

Sparse = Mapping[int, int]
"""A polynomial as exponent -> coefficient."""

_ONE: Sparse = {0: 1}
_ONE_MINUS_X: Sparse = {0: 1, 1: -1}


def numbered_sum(counts: Mapping[int, int]) -> list[int]:
    """The weights of a sum of numbered dice, given as sides -> how many."""
    length, bits = 1, 0
    for sides, count in counts.items():
        length += count * (sides - 1)
        bits += count * (sides**4).bit_length() // 4
    half = (length + 1) // 2
    charge(half * (4 + 2 * len(counts)) * pass_cost(bits), half, bits)
    if len(counts) == 1:
        ((sides, count),) = counts.items()
        weights = _like_dice(count, sides, half)
    else:
        weights = _unlike_dice(counts, half)
    return weights + weights[: length - half][::-1]


def _like_dice(count: int, sides: int, length: int) -> list[int]:
    """With P = (1 - x^sides) / (1 - x), three earlier weights give the next."""
    weights, weight = [1], 1
    for k in range(1, min(sides, length)):
        weight = weight * (count + k - 1) // k
        weights.append(weight)
    near, far, farther = count + sides - 1, -count * sides, count * (sides - 1) + 1
    before = 0
    # The list grows as it is read, so `back` trails the newest weight by `sides` places.
    for k, back in zip(range(sides, length), weights, strict=False):
        weight = (near * weight + far * back + farther * before) // k
        weights.append(weight)
        before = back
        near += 1
        far += 1
        farther -= 1
    return weights


def _unlike_dice(counts: Mapping[int, int], length: int) -> list[int]:
    """k w[k] = dice * (all earlier weights) - the sum over kinds of count * sides * (w[k - sides] + w[k - 2 sides]...)."""
    dice = sum(counts.values())
    kinds = [(count * sides, sides, [0] * sides) for sides, count in counts.items() if sides < length]
    for _, _, strides in kinds:
        strides[0] = 1
    weights, earlier, weight = [1], 0, 1
    for k in range(1, length):
        earlier += weight
        weight = dice * earlier
        for factor, sides, strides in kinds:
            weight -= factor * strides[k % sides]
        weight //= k
        for _, sides, strides in kinds:
            strides[k % sides] += weight
        weights.append(weight)
    return weights


def binomial(count: int, miss: int, hit: int) -> list[int]:
    """The weights of 0 to `count` hits. `miss` must not be 0."""
    die_bits = (miss + hit).bit_length()
    bits = count * die_bits
    charge(count * (2 + 4 * product_cost(bits, die_bits)), count, bits)
    weight = miss**count
    weights = [weight]
    for hits in range(1, count + 1):
        weight = weight * (hit * (count + 1 - hits)) // (miss * hits)
        weights.append(weight)
    return weights


def power(die: Weights, count: int) -> list[int]:
    """The weights of the sum of `count` copies of a die whose first weight is not 0."""
    if len(die) == 2:
        return binomial(count, die[0], die[1])
    if die.count(die[0]) == len(die) and die[0] == 1:
        return numbered_sum({len(die): count})
    length = count * (len(die) - 1) + 1
    die_bits = sum(die).bit_length()
    bits = count * die_bits
    charge(3 * len(die), length, bits)
    numerator, denominator = simplest({exponent: weight for exponent, weight in enumerate(die) if weight}, _ONE)
    by_recurrence = length * (2 + len(numerator) * len(denominator)) * (1 + product_cost(bits, die_bits))
    if by_recurrence <= 3 * packing(length // 2, length // 2, bits)[0] // 2:
        return series_power(numerator, denominator, count, length, die[0] ** count, bits)
    weights = list(die)
    for bit in bin(count)[3:]:
        weights = convolve(weights, weights)
        if bit == "1":
            weights = convolve(weights, die)
    return weights


def series_power(numerator: Sparse, denominator: Sparse, count: int, length: int, first: int, bits: int) -> list[int]:
    """The first coefficients of (numerator / denominator)^count, scaled so that they start with `first`.

    With A the numerator and D the denominator, Q obeys A D Q' = count (A' D - A D') Q.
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
    charge(length * (len(terms) + 3) * (1 + product_cost(bits, term_bits + 30)), length, bits)
    reach = max(plain, default=0)
    weights = [0] * reach + [first]
    for k in range(1, length):
        weight = 0
        for back, constant, factor in terms:
            weight += (constant - k * factor) * weights[back]
        weights.append(weight // (k * lead))
    return weights[reach:]


def simplest(numerator: Sparse, denominator: Sparse) -> tuple[Sparse, Sparse]:
    """The same ratio, times (1 - x) above and below if that leaves fewer terms, as it does for runs of equal weights."""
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
