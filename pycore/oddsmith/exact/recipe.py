"""Distributions that no finite table holds, such as an exploding die's."""

from collections.abc import Callable
from fractions import Fraction
from math import isqrt

from oddsmith.errors import LimitError
from oddsmith.exact.bounds import Value, between
from oddsmith.exact.finite import Finite, Moments

End = int | None
"""A lowest or highest outcome, or None where there is no limit."""

# A recipe calls the recipes that it is made of, so their depth is bounded by Python's stack.
_DEEPEST = 100
_CERTAIN_BITS = 52
# A stand-in is cut before we know what will be made of it, and later arithmetic may magnify its doubt.
_SPARE_BITS = 24


class Recipe:
    """A way to make, for any low..high, the exact distribution of the outcome clamped to that window.

    The two end rows hold all the weight from there outward, so every chance inside the window is exact.

    `size` bounds the 16th root of E[X^16]. That bounds what any rare event can add to the mean and variance, and is
    easy to carry: it adds over sums and multiplies over products. `moments` is None where we know no closed form.
    `doubt` is 0 unless a tail had to be cut off; then the windows describe a stand-in that differs from the true roll
    with at most that chance.
    """

    __slots__ = ("_bulk", "_make", "_widest", "depth", "doubt", "max", "min", "moments", "size")

    def __init__(
        self,
        make: Callable[[int, int], Finite],
        ends: tuple[End, End],
        *,
        size: int,
        moments: Moments | None = None,
        doubt: Fraction = Fraction(0),
        depth: int = 1,
    ) -> None:
        if depth > _DEEPEST:
            raise LimitError(f"That is over {_DEEPEST} operations in a row on exploding dice. Use fewer.")
        self._make = make
        self.min, self.max = ends
        self.size = size
        self.moments = moments
        self.doubt = doubt
        self.depth = depth
        self._widest: tuple[int, int, Finite] | None = None
        self._bulk: tuple[Finite, Fraction] | None = None

    def window(self, low: int, high: int) -> Finite:
        inner_low, inner_high = self._inside(low), self._inside(high)
        # Weights build up from a bounded end, so starting there costs nothing and lets later windows reuse this one.
        if self.min is not None:
            inner_low = self.min
        if self.max is not None:
            inner_high = self.max
        widest = self._widest
        if widest is None or inner_low < widest[0] or inner_high > widest[1]:
            widest = inner_low, inner_high, self._make(inner_low, inner_high).window(inner_low, inner_high)
            self._widest = widest
        return widest[2].window(low, high)

    def _inside(self, outcome: int) -> int:
        if self.min is not None:
            outcome = max(outcome, self.min)
        return outcome if self.max is None else min(outcome, self.max)

    def bulk(self) -> tuple[Finite, Fraction]:
        """A finite stand-in, and the chance that it differs: small enough to leave 12 digits of a statistic sure."""
        if self._bulk is None:
            self._bulk = self.cut_off(_CERTAIN_BITS)
        return self._bulk

    def cut_off(self, bits: int) -> tuple[Finite, Fraction]:
        """Larger outcomes weigh more in the variance, so they are cut further out."""
        table, cut = self.covering(bits + 7 * self.size.bit_length() // 3)
        return table, self.doubt + cut

    def covering(self, bits: int) -> tuple[Finite, Fraction]:
        """A window whose open ends hold at most 2^-bits of the chance, and a bound on what they do hold."""
        centre, reach = self._first_guess()
        last_reach = last_bits = 0
        while True:
            low = centre - reach if self.min is None else self.min
            high = centre + reach if self.max is None else self.max
            table = self.window(low, high)
            cut = table.weight_below(low + 1) if self.min is None else 0
            cut += table.total - table.weight_below(high) if self.max is None else 0
            if not cut:
                return table, Fraction(0)
            reached = table.bits - cut.bit_length() - 1
            if reached >= bits:
                return table, Fraction(1, 1 << reached)
            # Tails fall off about geometrically, so two tries show how much further to go.
            further = reach
            if reached > last_bits >= 2:
                further = min(3 * reach, (reach - last_reach) * (bits + 2 - reached) // (reached - last_bits) + 1)
            last_reach, last_bits, reach = reach, reached, reach + max(further, reach // 8)

    def _first_guess(self) -> tuple[int, int]:
        if self.moments is not None:
            mean, variance = self.moments
            return round(mean), 4 * isqrt(int(variance)) + 4
        return (self.min if self.min is not None else self.max or 0), 16


Law = Finite | Recipe


def stand_in(law: Law) -> tuple[Finite, Fraction]:
    """A finite distribution to compute with, and the chance that it differs from the true one."""
    return (law, law.doubt) if isinstance(law, Finite) else law.cut_off(_CERTAIN_BITS + _SPARE_BITS)


def statistics(law: Law) -> tuple[Value, Value]:
    """The mean and variance: exact where we have a closed form, and otherwise as Bounds."""
    if isinstance(law, Finite):
        return law.moments
    if law.moments is not None:
        return law.moments
    table, doubt = law.bulk()
    mean, variance = table.moments
    # By Hölder's inequality an event of chance d moves E[X] by at most size d^(15/16), and E[X^2] by size^2 d^(7/8).
    # That holds for the roll and for its stand-in, whose size may be a hair larger: hence 3.
    bits = max(0, doubt.denominator.bit_length() - doubt.numerator.bit_length() - 1)
    first = Fraction(3 * law.size, 1 << (15 * bits // 16))
    second = Fraction(3 * law.size**2, 1 << (7 * bits // 8)) + first * (2 * abs(mean) + first)
    return between(mean - first, mean + first), between(max(variance - second, Fraction(0)), variance + second)
