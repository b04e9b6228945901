"""Arithmetic on independent rolls, finite or endless.

An endless result asks each operand for just the window that can reach its own. Where no such window exists, as with
two opposed tails, the operands' stand-ins are used and the result carries their doubt.
"""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction

from oddsmith.errors import OddsmithError
from oddsmith.exact import finite, sums
from oddsmith.exact.finite import Finite, Moments
from oddsmith.exact.recipe import End, Law, Recipe, stand_in

Operation = Callable[[int, int], int]
Relation = Callable[[int, int], bool]

RELATIONS: dict[str, Relation] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
ZERO_DIVISOR = "The divisor can be 0. Divide by something that cannot, such as max(1, ...)."


def derived(
    make: Callable[[int, int], Finite],
    ends: tuple[End, End],
    parts: Sequence[Law],
    *,
    size: int,
    moments: Moments | None = None,
    doubt: Fraction | None = None,
) -> Law:
    """A roll made of `parts`: as a plain table if it turns out finite and certain."""
    if doubt is None:
        doubt = sum((part.doubt for part in parts), Fraction(0))
    low, high = ends
    if low is not None and high is not None:
        if low == high:
            return finite.constant(low)
        if not doubt:
            return make(low, high).window(low, high).reduced()
        size = min(size, max(-low, high))
    return Recipe(make, ends, size=size, moments=moments, doubt=doubt, depth=1 + max(part.depth for part in parts))


def add(a: Law, b: Law) -> Law:
    if isinstance(a, Finite) and isinstance(b, Finite):
        return sums.add(a, b)
    moments = a.moments and b.moments and (a.moments[0] + b.moments[0], a.moments[1] + b.moments[1])
    ends = span(operator.add, a, b)
    size = a.size + b.size
    if (a.max is None and b.min is None) or (a.min is None and b.max is None):
        (x, x_doubt), (y, y_doubt) = stand_in(a), stand_in(b)
        return derived(sums.add(x, y).window, ends, (a, b), size=size, moments=moments, doubt=x_doubt + y_doubt)

    def make(low: int, high: int) -> Finite:
        return sums.add(_addend(a, b, low, high), _addend(b, a, low, high)).window(low, high).reduced()

    return derived(make, ends, (a, b), size=size, moments=moments)


def _addend(part: Law, other: Law, low: int, high: int) -> Finite:
    """The window of `part` outside which the sum is outside low..high, whatever `other` shows."""
    start = part.min if other.max is None else low - other.max
    stop = part.max if other.min is None else high - other.min
    assert start is not None, "opposed tails have no such window"
    assert stop is not None, "opposed tails have no such window"
    return part.window(start, stop)


def add_all(parts: Sequence[Law]) -> Law:
    """Rising tails are summed apart from falling ones, so that they meet, and are cut, only once."""
    rising = [part for part in parts if part.min is not None]
    falling = [part for part in parts if part.min is None]
    if rising and falling:
        return add(_add_by_halves(rising), _add_by_halves(falling))
    return _add_by_halves(parts) if parts else finite.constant(0)


def _add_by_halves(parts: Sequence[Law]) -> Law:
    half = len(parts) // 2
    return add(_add_by_halves(parts[:half]), _add_by_halves(parts[half:])) if half else parts[0]


def negate(a: Law) -> Law:
    if isinstance(a, Finite):
        return a.scaled(-1)
    ends = None if a.max is None else -a.max, None if a.min is None else -a.min
    moments = a.moments and (-a.moments[0], a.moments[1])
    return derived(lambda low, high: a.window(-high, -low).scaled(-1), ends, (a,), size=a.size, moments=moments)


def subtract(a: Law, b: Law) -> Law:
    return add(a, negate(b))


def multiply(a: Law, b: Law) -> Law:
    if isinstance(a, Finite) and isinstance(b, Finite):
        if len(a.weights) == 1:
            return b.scaled(a.min)
        return a.scaled(b.min) if len(b.weights) == 1 else finite.combine(operator.mul, a, b)
    if isinstance(b, Finite):
        a, b = b, a

    def make(low: int, high: int) -> Finite:
        # A factor beyond `reach` puts the product outside the window, unless the other factor is 0.
        reach = max(-low, high) + 1
        factors = a if isinstance(a, Finite) else a.window(-reach, reach)
        reaches = {x: reach // abs(x) + 1 if x else 0 for x in factors.outcomes}
        widest = max(reaches.values())
        others = b.window(-widest, widest)
        return finite.mix((weight, others.window(-reaches[x], reaches[x]).scaled(x)) for x, weight in factors.items())

    moments = None
    if a.moments and b.moments:
        (mean, variance), (other_mean, other_variance) = a.moments, b.moments
        moments = mean * other_mean, (variance + mean**2) * (other_variance + other_mean**2) - (mean * other_mean) ** 2
    return derived(make, span(operator.mul, a, b), (a, b), size=a.size * b.size, moments=moments)


def divide(a: Law, b: Law, quotient: Operation = operator.floordiv) -> Law:
    """`quotient` is a division that rounds to a neighbouring whole number."""
    if can_be_zero(b):
        raise OddsmithError(ZERO_DIVISOR)
    if isinstance(b, Finite):
        if isinstance(a, Finite):
            return finite.combine(quotient, a, b)

        def make(low: int, high: int) -> Finite:
            reach = (max(-low, high) + 1) * b.size
            return finite.combine(quotient, a.window(-reach, reach), b)

        return derived(make, span(quotient, a, b, _nearest_zero(b)), (a, b), size=a.size)
    if isinstance(a, Finite):
        # Every divisor beyond twice the dividend gives the same quotient.
        table, doubt = finite.combine(quotient, a, b.window(-2 * a.size - 1, 2 * a.size + 1)), b.doubt
        if not doubt:
            return table.reduced()
    else:
        (x, x_doubt), (y, y_doubt) = stand_in(a), stand_in(b)
        table, doubt = finite.combine(quotient, x, y.where(bool)), x_doubt + 2 * y_doubt
    units = [unit for unit in (-1, 1) if reaches(b, unit, unit)]
    return derived(table.window, span(quotient, a, b, units), (a, b), size=a.size, doubt=doubt)


def can_be_zero(law: Law) -> bool:
    return reaches(law, 0, 0) and (bool(law.doubt) or 0 in law.window(-1, 1).outcomes)


def reaches(law: Law, low: End, high: End) -> bool:
    """Whether low..high overlaps the range of a roll."""
    return (low is None or law.max is None or low <= law.max) and (high is None or law.min is None or law.min <= high)


def _nearest_zero(table: Finite) -> list[int]:
    return [x for x in table.outcomes if x < 0][-1:] + [x for x in table.outcomes if x > 0][:1]


def higher(a: Law, b: Law) -> Law:
    if isinstance(a, Finite) and isinstance(b, Finite):
        return finite.higher(a, b)
    if isinstance(a, Finite):
        a, b = b, a

    def make(low: int, high: int) -> Finite:
        return finite.higher(a.window(low, high), b.window(low, high))

    moments = None
    if isinstance(b, Finite) and a.min is not None and not a.doubt:
        # Above b's reach the result is a itself, so only the window below it changes.
        start, stop = min(a.min, b.min), max(a.min, b.max)
        moments = amended(a.moments, a.window(start, stop), make(start, stop))
    return derived(make, span(max, a, b), (a, b), size=a.size + b.size, moments=moments)


def lower(a: Law, b: Law) -> Law:
    return negate(higher(negate(a), negate(b)))


def absolute(a: Law) -> Law:
    if isinstance(a, Finite):
        return a.mapped(abs)
    if not reaches(a, None, -1):
        return a
    if a.max is not None and (a.min is None or a.max <= 0):
        return absolute(negate(a))
    top = None if a.min is None or a.max is None else max(-a.min, a.max)
    bottom, moments = 0, None
    if a.min is not None and not a.doubt:
        near = a.window(a.min, -a.min)
        bottom, moments = near.mapped(abs).min, amended(a.moments, near, near.mapped(abs))
    return derived(lambda _, high: a.window(-high, high).mapped(abs), (bottom, top), (a,), size=a.size, moments=moments)


def amended(moments: Moments | None, before: Finite, after: Finite) -> Moments | None:
    """The moments of a roll after a change that turns one of its windows from `before` into `after`."""
    if moments is None:
        return None
    mean = moments[0] - before.moments[0] + after.moments[0]
    return mean, square(moments) - square(before.moments) + square(after.moments) - mean**2


def square(moments: Moments) -> Fraction:
    """The mean of the square."""
    return moments[1] + moments[0] ** 2


def compare(relation: Relation, a: Law, b: Law) -> Law:
    """1 where the relation holds and 0 where it does not."""
    if isinstance(a, Finite) and isinstance(b, Finite):
        return _verdict(relation, a, b)
    if isinstance(b, Finite):
        table, doubt = _verdict(relation, a.window(b.min - 1, b.max + 1), b), a.doubt
    elif isinstance(a, Finite):
        table, doubt = _verdict(relation, a, b.window(a.min - 1, a.max + 1)), b.doubt
    elif (a.max is None and b.max is None) or (a.min is None and b.min is None):
        (x, x_doubt), (y, y_doubt) = stand_in(a), stand_in(b)
        table, doubt = _verdict(relation, x, y), x_doubt + y_doubt
    else:
        return compare(relation, subtract(a, b), finite.constant(0))
    if not doubt:
        return table.reduced()
    low, high = span(operator.sub, a, b)
    signs = range(-1 if low is None else max(-1, min(low, 1)), (1 if high is None else min(1, max(high, -1))) + 1)
    verdicts = [int(relation(sign, 0)) for sign in signs]
    return derived(table.window, (min(verdicts), max(verdicts)), (a, b), size=1, doubt=doubt)


def _verdict(relation: Relation, a: Finite, b: Finite) -> Finite:
    holds = sum(weight for sign, weight in zip((-1, 0, 1), finite.standing(a, b), strict=True) if relation(sign, 0))
    return finite.coin(a.total * b.total - holds, holds)


def span(operation: Operation, a: Law, b: Law, also: Sequence[int] = ()) -> tuple[End, End]:
    """The range of an operation that is monotonic in each operand, or in the second on each side of `also`."""
    known = [end for end in (a.min, a.max, b.min, b.max) if end is not None]
    bound = (max(map(abs, known), default=0) + 2) ** 2
    endless = bound**2 * 4  # stays beyond `bound` under any operation with a known end

    def corners(law: Law) -> list[int]:
        return [-endless if law.min is None else law.min, endless if law.max is None else law.max]

    results = [operation(x, y) for x in corners(a) for y in [*corners(b), *also]]
    low, high = min(results), max(results)
    return None if low < -bound else low, None if high > bound else high
