"""Sums of finite rolls. The kernels want dense lists, so this finds the stride, and keeps scattered outcomes sparse."""

import operator
from collections.abc import Mapping, Sequence
from functools import reduce
from math import gcd, prod

from oddsmith.budget import charge, check_budget, pass_cost, power_bits, product_cost
from oddsmith.exact.convolution import packing, unpacked
from oddsmith.exact.finite import Finite, combine, constant, from_dense, mix
from oddsmith.exact.powers import numbered_sum, power, sum_of_two


def numbered(counts: Mapping[int, int], shift: int = 0) -> Finite:
    """The sum of numbered dice, given as sides -> how many, plus `shift`."""
    weights = numbered_sum(counts)
    total = 1
    for sides, count in counts.items():
        total *= sides**count
        shift += count
    return Finite(range(shift, shift + len(weights)), weights, total)


def add(a: Finite, b: Finite) -> Finite:
    if len(b.weights) == 1:
        return a.scaled(1, b.min)
    if len(a.weights) == 1:
        return b.scaled(1, a.min)
    stride = gcd(stride_of(a), stride_of(b))
    if (a.max - a.min + b.max - b.min) // stride > len(a.weights) * len(b.weights):
        return combine(operator.add, a, b)
    return from_dense(a.min + b.min, sum_of_two(dense(a, stride), dense(b, stride)), a.total * b.total, stride)


def repeat(die: Finite, count: int) -> Finite:
    """The sum of `count` separate rolls of a die."""
    if count == 1:
        return die
    if count == 0 or len(die.weights) == 1:
        return constant(count * die.min)
    stride = stride_of(die)
    # The sum has at most (count + 1)^(faces - 1) outcomes, however far apart the faces lie.
    if (die.max - die.min) // stride > (count + 1) ** min(len(die.weights) - 2, 20) * len(die.weights):
        # Three faces this far apart already give n dice n^2 / 2 different sums.
        check_budget(count**3 // 6 * (4 * len(die.weights) + 6))
        total = die
        for _ in range(count - 1):
            total = combine(operator.add, total, die)
        return total
    if (die.max - die.min) // stride > len(die.weights) ** 2 and count < 8:
        return add(repeat(die, count - 1), die)
    return from_dense(count * die.min, power(dense(die, stride), count), die.total**count, stride)


def of_pool(pool: Sequence[tuple[Finite, int]]) -> Finite:
    """The sum of so many of each die. A few dice with few faces are added one at a time, to one packed number."""
    length = 1 + sum([count * (die.max - die.min) for die, count in pool])
    bits = sum([count * die.bits for die, count in pool])
    width, passes = bits // 8 + 1, sum([count * len(die.weights) for die, count in pool])
    cost = 3 * length + passes * (3 + pass_cost(8 * width * length))
    most_outcomes = prod([(count + 1) ** min(len(die.weights) - 1, 20) for die, count in pool])
    if length > 4 * most_outcomes or cost > 2 * packing(length // 2, length // 2, bits)[0]:
        return reduce(add, [repeat(die, count) for die, count in pool])
    charge(cost, 2 * length, bits)
    number = 1
    for die, count in sorted(pool, key=lambda group: group[0].max - group[0].min):
        shifts = [(8 * width * (face - die.min), weight) for face, weight in die.items()]
        for _ in range(count):
            number = sum([number * weight << shift for shift, weight in shifts])
    total = prod([die.total**count for die, count in pool])
    return from_dense(sum([count * die.min for die, count in pool]), unpacked(number, width), total)


def repeat_randomly(die: Finite, counts: Finite) -> Finite:
    """Roll `counts`, which is never below 0, then add up that many rolls of a die."""
    charge(20 * len(counts.weights))
    # A sum of n dice has at least n (faces - 1) + 1 outcomes. Each is worked out, and then scaled to the common total.
    steps = 0
    for count, weight in counts.items():
        scale_bits = weight.bit_length() + power_bits(die.total, counts.max - count)
        steps += count * (len(die.weights) - 1) * (4 + product_cost(power_bits(die.total, count), scale_bits))
    check_budget(steps)
    sums, so_far, thrown = [], constant(0), 0
    for count, weight in counts.items():
        so_far, thrown = add(so_far, repeat(die, count - thrown)), count
        sums.append((weight, so_far))
    return mix(sums)


def stride_of(die: Finite) -> int:
    """The largest step on which all its outcomes lie."""
    if isinstance(die.outcomes, range):
        return die.outcomes.step
    return gcd(*map(operator.sub, die.outcomes[1:], die.outcomes))


def dense(die: Finite, stride: int) -> Sequence[int]:
    """A weight, which may be 0, for each step from its lowest outcome to its highest."""
    low = die.min
    length = (die.max - low) // stride + 1
    if length == len(die.weights):
        return die.weights
    charge(length, length)
    weights = [0] * length
    for outcome, weight in die.items():
        weights[(outcome - low) // stride] = weight
    return weights
