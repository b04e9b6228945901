"""The public face of a distribution."""

import operator
from collections.abc import Callable, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from typing import TypeAlias

from oddsmith.budget import Budget, Limits, active_limits
from oddsmith.errors import OddsmithError
from oddsmith.exact import arithmetic
from oddsmith.exact.bounds import Value, chance_within, ends
from oddsmith.exact.finite import Finite, constant
from oddsmith.exact.recipe import Law, Recipe, statistics
from oddsmith.notebook import Charted

Operand: TypeAlias = "Distribution | int"


class Distribution(Charted):
    """The chance of every outcome of a roll. Immutable; arithmetic treats its operands as separate rolls."""

    __slots__ = ("_law", "_limits")

    def __init__(self, law: Law, limits: Limits | None = None) -> None:
        """Not for callers: get a Distribution from `oddsmith.dice` or from a result."""
        self._law = law
        self._limits = limits or active_limits()

    @property
    def min(self) -> int | None:
        """The lowest outcome, or None where there is no limit."""
        return None if self._empty else self._law.min

    @property
    def max(self) -> int | None:
        """The highest outcome, or None where there is no limit."""
        return None if self._empty else self._law.max

    @property
    def mean(self) -> Value:
        with Budget(self._limits):
            return statistics(law_of(self))[0]

    @property
    def variance(self) -> Value:
        with Budget(self._limits):
            return statistics(law_of(self))[1]

    @property
    def stdev(self) -> float:
        # Through Decimal, because the variance may be too large for a float when its root is not.
        variance, context = ends(self.variance)[1], Context(prec=30)
        return float(context.sqrt(context.divide(Decimal(variance.numerator), Decimal(variance.denominator))))

    @property
    def median(self) -> int:
        return self.percentile(50)

    @property
    def modes(self) -> tuple[int, ...]:
        """The most likely outcomes, ascending."""
        with Budget(self._limits):
            table, slack = self._table(8)
            if max(table.weights) <= 4 * slack:
                table, slack = self._table(48)
            # Only an end row can hold a tail, and by now it is too light to be a mode.
            best = max(table.weights) - 2 * table.total * self._law.doubt // 1
            return tuple(outcome for outcome, weight in table.items() if weight >= best)

    def percentile(self, percent: int | float | Fraction) -> int:
        """The lowest outcome that at least this percentage of rolls do not exceed."""
        if not 0 < percent < 100:
            raise OddsmithError("A percentile lies above 0 and below 100. For the ends, use min and max.")
        share = Fraction(str(percent) if isinstance(percent, float) else percent) / 100
        with Budget(self._limits):
            table, _ = self._table(max(8, int(1 / min(share, 1 - share)).bit_length() + 1))
            return table.quantile(share - self._law.doubt)

    def exactly(self, outcome: int) -> Value:
        return self._chance(operator.index(outcome), operator.index(outcome))

    def at_least(self, outcome: int) -> Value:
        return self._chance(operator.index(outcome), None)

    def at_most(self, outcome: int) -> Value:
        return self._chance(None, operator.index(outcome))

    def beats(self, other: Operand) -> Value:
        """The chance that this roll is higher than a separate roll of the other."""
        return self._holds(operator.gt, other)

    def ties(self, other: Operand) -> Value:
        return self._holds(operator.eq, other)

    def items(self, low: int | None = None, high: int | None = None) -> Iterator[tuple[int, Value]]:
        """Each possible outcome from `low` to `high` with its chance, ascending. With no maximum it needs a `high`
        or a `break`."""
        law = self._law
        if self._empty:
            return iter(())
        start = law.min if low is None else low
        if start is None:
            raise OddsmithError("This roll has no lowest outcome to start from. Give one: items(low=-20).")
        return self._items(start, law.max if high is None else high)

    def _items(self, start: int, high: int | None) -> Iterator[tuple[int, Value]]:
        # One budget pays for an endless listing, so that list(items()) ends in a refusal and not in a hang.
        budget, reach = Budget(self._limits), 32
        while high is None or start <= high:
            stop = start + reach if high is None else high
            with budget:
                table = self._law.window(start - 1, stop + 1)
            for outcome, weight in table.items():
                if start <= outcome <= stop:
                    with budget if high is None else Budget(self._limits):
                        chance = chance_within(table.chance(weight), self._law.doubt)
                    yield outcome, chance
            start, reach = stop + 1, 2 * reach

    def __add__(self, other: Operand) -> "Distribution":
        return self._combined(arithmetic.add, self, other)

    def __radd__(self, other: int) -> "Distribution":
        return self._combined(arithmetic.add, other, self)

    def __sub__(self, other: Operand) -> "Distribution":
        return self._combined(arithmetic.subtract, self, other)

    def __rsub__(self, other: int) -> "Distribution":
        return self._combined(arithmetic.subtract, other, self)

    def __mul__(self, other: Operand) -> "Distribution":
        return self._combined(arithmetic.multiply, self, other)

    def __rmul__(self, other: int) -> "Distribution":
        return self._combined(arithmetic.multiply, other, self)

    def __floordiv__(self, other: Operand) -> "Distribution":
        return self._combined(arithmetic.divide, self, other)

    def __rfloordiv__(self, other: int) -> "Distribution":
        return self._combined(arithmetic.divide, other, self)

    def __neg__(self) -> "Distribution":
        return 0 - self

    def __eq__(self, other: object) -> bool:
        """Finite distributions are equal when all their chances are. An endless one equals only itself."""
        if not isinstance(other, Distribution):
            return NotImplemented
        a, b = self._law, other._law
        if isinstance(a, Recipe) or isinstance(b, Recipe):
            return a is b
        return list(a.outcomes) == list(b.outcomes) and all(
            x * b.total == y * a.total for x, y in zip(a.weights, b.weights, strict=True)
        )

    def __hash__(self) -> int:
        return hash((self.min, self.max))

    def __repr__(self) -> str:
        if self._empty:
            return "<Distribution with no outcomes>"
        low, high = ("no limit" if end is None else Decimal(end) for end in (self.min, self.max))
        return f"<Distribution from {low} to {high}>"

    @property
    def _empty(self) -> bool:
        return isinstance(self._law, Finite) and not self._law.total

    def _table(self, bits: int) -> tuple[Finite, Fraction]:
        """A table that lumps at most 2^-bits of the chance in its end rows, and the weight that it may lump."""
        law = law_of(self)
        table, cut = (law, Fraction(0)) if isinstance(law, Finite) else law.covering(bits)
        return table, cut * table.total

    def _chance(self, low: int | None, high: int | None) -> Value:
        law = self._law
        if self._empty or not arithmetic.reaches(law, low, high):
            return Fraction(0)
        if not (low is not None and arithmetic.reaches(law, None, low - 1)) and not (
            high is not None and arithmetic.reaches(law, high + 1, None)
        ):
            return Fraction(1)
        with Budget(self._limits):
            known = [end for end in (low, high) if end is not None]
            table = law if isinstance(law, Finite) else law.window(known[0] - 1, known[-1] + 1)
            weight = table.total if high is None else table.weight_below(high + 1)
            weight -= 0 if low is None else table.weight_below(low)
            return chance_within(table.chance(weight), law.doubt)

    def _holds(self, relation: arithmetic.Relation, other: Operand) -> Value:
        with Budget(self._limits):
            return Distribution(arithmetic.compare(relation, law_of(self), law_of(other))).exactly(1)

    def _combined(self, operation: Callable[[Law, Law], Law], a: Operand, b: Operand) -> "Distribution":
        if not (isinstance(a, Distribution | int) and isinstance(b, Distribution | int)):
            return NotImplemented
        with Budget(self._limits):
            return Distribution(operation(law_of(a), law_of(b)), self._limits)


def law_of(value: Operand) -> Law:
    """What lies behind a Distribution, for the rest of the package."""
    if not isinstance(value, Distribution):
        return constant(operator.index(value))
    if value._empty:
        raise OddsmithError("This distribution has no outcomes, so it has no statistics and no arithmetic.")
    return value._law
