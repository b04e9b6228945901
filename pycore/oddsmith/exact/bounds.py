"""Values that are known only to lie between two fractions."""

from dataclasses import dataclass
from fractions import Fraction

_GRAIN = 10**40


@dataclass(frozen=True)
class Bounds:
    """A value with no exact form that we can compute. It is certain that low <= value <= high."""

    low: Fraction
    high: Fraction

    def __float__(self) -> float:
        return float((self.low + self.high) / 2)


Value = Fraction | Bounds


def ends(value: Value) -> tuple[Fraction, Fraction]:
    return (value.low, value.high) if isinstance(value, Bounds) else (value, value)


def between(low: Fraction, high: Fraction) -> Bounds:
    """Bounds rounded outward, since more digits would only be noise."""
    return Bounds(Fraction(low * _GRAIN // 1, _GRAIN), -Fraction(-high * _GRAIN // 1, _GRAIN))


def chance_within(chance: Fraction, doubt: Fraction) -> Value:
    """The true chance, given one that is off by no more than `doubt`."""
    if not doubt:
        return chance
    return between(max(chance - doubt, Fraction(0)), min(chance + doubt, Fraction(1)))


def difference(value: Value, other: Value) -> Value:
    (low, high), (other_low, other_high) = ends(value), ends(other)
    if low == high and other_low == other_high:
        return low - other_low
    return Bounds(low - other_high, high - other_low)
