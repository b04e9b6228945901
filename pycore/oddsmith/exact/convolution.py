"""The product of two polynomials, which is the sum of two rolls. A polynomial is its list of weights."""

import decimal
from collections.abc import Callable, Sequence
from itertools import accumulate, starmap
from operator import sub
from struct import iter_unpack

from oddsmith.budget import SAFE_DIGITS, charge, pass_cost, product_cost, quadratic_cost

Weights = Sequence[int]


def convolve(a: Weights, b: Weights) -> list[int]:
    """Multiply by whichever method costs least at these sizes."""
    if len(a) < len(b):
        a, b = b, a
    a_bits, b_bits = max(a).bit_length(), max(b).bit_length()
    bits = a_bits + b_bits + len(b).bit_length()
    rows = len(a) + len(b)
    if b[0] == b[-1] and b.count(b[0]) == len(b):
        charge(rows * (1 + pass_cost(bits) + product_cost(a_bits, b_bits)) + 20, rows, bits)
        return _by_prefix_sums(a, len(b), b[0])
    by_rows = len(b) * (12 + len(a) * (1 + product_cost(a_bits, b_bits)))
    by_packing, method = packing(len(a), len(b), bits)
    charge(min(by_rows, by_packing) + 20, rows if by_rows <= by_packing else 3 * rows, bits)
    return _by_rows(a, b) if by_rows <= by_packing else method(a, b, bits)


def packing(rows: int, other_rows: int, bits: int) -> tuple[int, Callable[[Weights, Weights, int], list[int]]]:
    """The cost and method of multiplying two polynomials, each packed into one long number."""
    in_binary = 8 * (rows + other_rows) + 2 * product_cost(rows * bits // 2, other_rows * bits // 2)
    # Numbers too long for str() go through Decimal, which converts more slowly.
    converting = quadratic_cost(bits) // 2 if _digits(bits) <= SAFE_DIGITS else 2 * quadratic_cost(bits)
    in_decimal = (rows + other_rows) * (12 + bits // 5 + converting)
    return (in_binary, _in_binary) if in_binary <= in_decimal else (in_decimal, _in_decimal)


def _by_prefix_sums(a: Weights, sides: int, weight: int) -> list[int]:
    sums = list(accumulate(a))
    windows = map(sub, sums + [sums[-1]] * (sides - 1), [0] * sides + sums)
    return list(windows) if weight == 1 else [weight * window for window in windows]


def _by_rows(a: Weights, b: Weights) -> list[int]:
    product = [0] * (len(a) + len(b) - 1)
    for start, factor in enumerate(b):
        if factor:
            stop = start + len(a)
            product[start:stop] = [old + factor * weight for old, weight in zip(product[start:stop], a, strict=True)]
    return product


def _in_binary(a: Weights, b: Weights, bits: int) -> list[int]:
    width = bits // 8 + 1
    values = _at_two_points(a, width)
    others = values if a is b else _at_two_points(b, width)
    return _from_two_points(values[0] * others[0], values[1] * others[1], width, len(a) + len(b) - 1)


def packed_power(die: Weights, count: int, bits: int) -> list[int]:
    width = bits // 8 + 1
    plus, minus = _at_two_points(die, width)
    return _from_two_points(plus**count, minus**count, width, count * (len(die) - 1) + 1)


def _at_two_points(weights: Weights, width: int) -> tuple[int, int]:
    """A polynomial's values at plus and minus 2^(4 width). Two products of half the length cost less than one."""
    even, odd = _packed(weights[::2], width), _packed(weights[1::2], width) << 4 * width
    return even + odd, even - odd


def _from_two_points(plus: int, minus: int, width: int, length: int) -> list[int]:
    """Their sum holds the weights at even places, and their difference the others."""
    even, odd = unpacked((plus + minus) >> 1, width), unpacked((plus - minus) >> (4 * width + 1), width)
    weights = [0] * length
    weights[: 2 * len(even) : 2], weights[1 : 2 * len(odd) : 2] = even, odd
    return weights


def _packed(weights: Weights, width: int) -> int:
    """Kronecker substitution: one number, in which each weight takes `width` bytes."""
    return int.from_bytes(b"".join([weight.to_bytes(width, "little") for weight in weights]), "little")


def unpacked(number: int, width: int) -> list[int]:
    """The weights, as far as the last that is not 0."""
    # Big-endian is the default of `from_bytes`, so the loop can run in C. The order is then turned round.
    data = number.to_bytes(-(-number.bit_length() // (8 * width)) * width, "big")
    return list(starmap(int.from_bytes, iter_unpack(f"{width}s", data)))[::-1]


def _in_decimal(a: Weights, b: Weights, bits: int) -> list[int]:
    """`decimal` multiplies by a number-theoretic transform, which beats `int` on very long numbers."""
    width = _digits(bits)
    context = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
    safe = width <= SAFE_DIGITS

    def pack(weights: Weights) -> decimal.Decimal:
        numbers = weights if safe else map(decimal.Decimal, weights)
        return decimal.Decimal("".join([str(number).zfill(width) for number in numbers]))

    number = pack(a)
    product = str(context.multiply(number, number if a is b else pack(b))).zfill(width * (len(a) + len(b) - 1))
    pieces = (product[start : start + width] for start in range(0, len(product), width))
    return [int(piece) if safe else int(decimal.Decimal(piece)) for piece in pieces]


def _digits(bits: int) -> int:
    return bits * 30103 // 100000 + 1
