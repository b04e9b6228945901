"""The joint outcomes of a formula's names, as a table with a row for each, computed a whole column at a time."""

import operator
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, compress, repeat
from typing import Any, NamedTuple

from oddsmith.budget import Reservation, charge, pass_cost, product_cost
from oddsmith.errors import OddsmithError
from oddsmith.exact import views
from oddsmith.exact.arithmetic import RELATIONS, ZERO_DIVISOR
from oddsmith.exact.finite import Finite, from_tally
from oddsmith.notation.odds.calls import all_dice, view_of
from oddsmith.notation.tree import ROUNDINGS, Call, Cases, Chain, Compare, Name, Negate, Node, Number, PoolCall
from oddsmith.notation.walking import children

Column = Sequence[Any]
"""Of ints, or for all the dice of a pool, of tuples."""

_COMPUTED = Chain | Negate | Compare | Call | Cases
OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
    **ROUNDINGS,
    **RELATIONS,
    "min": min,
    "max": max,
}


class Rows(NamedTuple):
    columns: dict[Node, Column]
    """By the name, or the function of a named pool, whose values they are."""
    weights: Sequence[int]
    reservation: Reservation | None = None

    def knows(self, node: Node) -> bool:
        """Whether a node has one value in each row: it throws no dice, and uses only what the columns hold."""
        parts = [node]
        for part in parts:
            if isinstance(part, _COMPUTED):
                parts += children(part)
            elif isinstance(part, Number) or (isinstance(part, Name | PoolCall) and part in self.columns):
                continue
            elif isinstance(part, PoolCall) and not part.gives_pool and all_dice(part.pool) in self.columns:
                parts += part.arguments
            else:
                charge(10 * len(parts))
                return False
        charge(10 * len(parts))
        return True

    def column(self, node: Node) -> Column:
        """The values of a node that it knows."""
        charge(40 + len(self.weights))
        match node:
            case Number(value):
                return [value] * len(self.weights)
            case Name():
                return self.columns[node]
            case PoolCall():
                return self.columns.get(node) or self._from_all_dice(node)
            case Negate(operand):
                return list(map(operator.neg, self.column(operand)))
            case Call("abs", (argument,)):
                return list(map(abs, self.column(argument)))
            case Call(name, (first, *others)):
                return self._folded(first, ((name, other) for other in others))
            case Chain(first, rest):
                return self._folded(first, rest)
            case Compare(relation, left, right):
                return self._folded(left, [(relation, right)])
            case Cases():
                return self._cases(node)
        raise AssertionError("only a known node has a column")

    def split(self, verdicts: Column) -> tuple["Rows", "Rows"]:
        """The rows where a test holds, and the others."""
        return self._where(verdicts), self._where(list(map(operator.not_, verdicts)))

    def tally(self, columns: Sequence[Column]) -> dict[tuple[Any, ...], int]:
        """The weight of each combination of values in some columns."""
        charge(len(self.weights) * (3 + len(columns) + pass_cost(self.weights[0].bit_length())))
        if not columns:
            return {(): sum(self.weights)}
        tally: dict[tuple[Any, ...], int] = {}
        for values, weight in zip(zip(*columns, strict=True), self.weights, strict=True):
            tally[values] = tally.get(values, 0) + weight
        return tally

    def distribution(self, column: Column) -> Finite:
        charge(len(self.weights) * (2 + pass_cost(self.weights[0].bit_length())))
        tally = dict.fromkeys(map(int, set(column)), 0)  # some may be bools
        for value, weight in zip(column, self.weights, strict=True):
            tally[value] += weight
        return from_tally(tally)

    def keeping(self, wanted: Sequence[Node]) -> "Rows":
        """With only these columns, and the rows that then agree merged."""
        if len(wanted) == len(self.columns):
            return self
        tally = self.tally([self.columns[key] for key in wanted])
        return Rows(dict(zip(wanted, zip(*tally, strict=True), strict=True)), list(tally.values()), self.reservation)

    def joined(self, keys: Sequence[Node], tallies: Sequence[views.Tally]) -> "Rows":
        """With new columns. Each row becomes one for each entry in its own tally, and all tallies have one total."""
        sizes = list(map(len, tallies))
        rows, width = sum(sizes), len(self.columns) + len(keys)
        bits, new_bits = self.weights[0].bit_length(), sum(tallies[0].values()).bit_length()
        charge(rows * (2 + width + product_cost(bits, new_bits)), rows, bits + new_bits + 56 * width)
        reservation = Reservation(2 * rows * (40 + (bits + new_bits) // 7 + 8 * width))
        columns: dict[Node, Column] = {
            key: list(chain.from_iterable(map(repeat, column, sizes))) for key, column in self.columns.items()
        }
        added = list(chain.from_iterable(tallies))
        new = {key: list(map(operator.itemgetter(place), added)) for place, key in enumerate(keys)}
        weights = list(chain.from_iterable(map(dict.values, tallies)))
        if self.weights != [1]:
            weights = list(map(operator.mul, chain.from_iterable(map(repeat, self.weights, sizes)), weights))
        return Rows(columns, weights, reservation).with_columns(new)

    def with_columns(self, new: Mapping[Node, Column]) -> "Rows":
        """Where one of them is there already, as a guess, only the rows that guessed right are kept."""
        right = [map(operator.eq, column, new[key]) for key, column in self.columns.items() if key in new]
        rows = Rows({**self.columns, **new}, self.weights, self.reservation)
        return rows._where(list(map(all, zip(*right, strict=True)))) if right else rows

    def _where(self, verdicts: Column) -> "Rows":
        charge(30 + len(verdicts) * (1 + len(self.columns)) // 2)
        columns: dict[Node, Column] = {key: list(compress(column, verdicts)) for key, column in self.columns.items()}
        return Rows(columns, list(compress(self.weights, verdicts)), self.reservation)

    def _folded(self, first: Node, steps: Iterable[tuple[str, Node]]) -> Column:
        result = self.column(first)
        for name, operand in steps:
            other = self.column(operand)
            if name in {"*", "/", "%", *ROUNDINGS}:
                bits, other_bits = (max(map(abs, each)).bit_length() for each in (result, other))
                charge(len(result) * (2 + product_cost(bits, other_bits)), len(result), bits + other_bits)
                if name != "*" and 0 in other:
                    raise OddsmithError(ZERO_DIVISOR, span=operand.span)
            charge(len(result) * (1 if name in RELATIONS or name in "+-*/" else 4))
            result = list(map(OPERATIONS[name], result, other))
        return result

    def _cases(self, cases: Cases) -> Column:
        """A branch is computed only on the rows that reach it."""
        result, rest, places = [0] * len(self.weights), self, list(range(len(self.weights)))
        for test, branch in (*cases.branches, (Number(1), cases.otherwise or Number(0))):
            verdicts = rest.column(test)
            passing, rest = rest.split(verdicts)
            charge(2 * len(places))
            if passing.weights:
                for place, value in zip(compress(places, verdicts), passing.column(branch), strict=True):
                    result[place] = value
            if not rest.weights:
                break
            places = list(compress(places, map(operator.not_, verdicts)))
        return result

    def _from_all_dice(self, call: PoolCall) -> Column:
        throws = list(zip(self.columns[all_dice(call.pool)], *map(self.column, call.arguments), strict=True))
        charge(3 * len(throws))
        asked = {numbers: view_of(call, numbers) for numbers in {throw[1:] for throw in throws}}
        values = {throw: views.value_in(throw[0], asked[throw[1:]]) for throw in set(throws)}
        return list(map(values.__getitem__, throws))
