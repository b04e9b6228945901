"""The state of a running program, and how it calls functions.

A call cannot change its caller, so its result depends only on its arguments, the outer variables that it can see, and
how much depth is left. Results are remembered under just those.

Calls recurse only through plain Python functions. Recursion through C would overflow the browser's stack.
"""

from collections.abc import Hashable, Sequence
from itertools import product
from math import prod

from oddsmith.anydice import operators
from oddsmith.anydice.functions import Function, Variables, outer_variables
from oddsmith.anydice.library import library
from oddsmith.anydice.settings import Settings
from oddsmith.anydice.values import (
    FLAWLESS,
    FUNCTION_DEPTH,
    NO_DIE,
    Flaws,
    Pool,
    Value,
    as_dice,
    as_number,
    die_of,
    flaws_of,
    sorted_rolls,
)
from oddsmith.budget import Budget, charge, product_cost
from oddsmith.errors import LimitError, OddsmithError
from oddsmith.exact import finite
from oddsmith.exact.finite import EMPTY

Cases = Sequence[tuple[Value, int]]

_MOST_REMEMBERED = 200_000
_CALL_COST = 25


class Machine:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.settings = Settings()
        self.functions = library(self.settings, self.forget)
        self.outputs: list[tuple[str, Pool]] = []
        self.loose_quirks = FLAWLESS.quirks
        """Those of dice that became numbers or sequences, after which we cannot follow them."""
        self._depth = 0
        self._deepest = 0
        self._outer: dict[str, tuple[str, ...]] | None = None
        self._results: dict[Hashable, tuple[Value, int]] = {}
        self._dice: dict[Hashable, Value] = {}
        self._rolls: tuple[Pool, Cases] = NO_DIE, ()

    def forget(self, pool: Pool) -> None:
        self.loose_quirks |= pool.flaws.quirks

    def define(self, name: str, function: Function) -> None:
        if self.functions.get(name) is not function:
            self.functions[name] = function
            self._outer = None
            self._results.clear()

    def set(self, name: str, value: Value | str) -> None:
        self.settings.change(name, value)
        self._results.clear()
        self._dice.clear()
        self._rolls = NO_DIE, ()

    def binary(self, sign: str, a: Value, b: Value) -> Value:
        """Each operation that gives dice is done once, which also lets equal dice be told by their identity."""
        if sign != "d" and type(a) is not Pool and type(b) is not Pool:
            return operators.binary(sign, a, b, self.settings.highest_first)
        self.budget.left -= 8 + _length(a) + _length(b)
        result = self._dice.get((sign, a, b))
        if result is None:
            result = self._remember((sign, a, b), operators.binary(sign, a, b, self.settings.highest_first))
        return result

    def prefix(self, sign: str, value: Value) -> Value:
        if sign == "d":
            return self.binary(sign, 1, value)
        if type(value) is not Pool or sign == "#":
            return operators.prefix(sign, value)
        return self._dice.get((sign, value)) or self._remember((sign, value), operators.prefix(sign, value))

    def _remember(self, key: Hashable, dice: Value) -> Value:
        charge(60)
        if len(self._dice) > _MOST_REMEMBERED:
            self._dice.clear()
        self._dice[key] = dice
        return dice

    def call(self, name: str, arguments: list[Value], variables: Variables) -> Value:
        function, depth, most = self.functions.get(name), self._depth, self.settings.function_depth
        if function is None:
            raise self._unknown(name)
        if depth >= most:
            self._deepest = depth + 1
            return self._cut_off()
        if function.direct and (result := function.direct(*arguments)) is not None:
            self._deepest = max(self._deepest, depth + 1)
            return result
        if self._outer is None:
            self._outer = outer_variables(self.functions)
        inputs = [*arguments, *map(variables.get, self._outer[name])]
        cost = _CALL_COST
        for each in inputs:
            cost += 1 + len(each) // 4 if type(each) is tuple else 1
        self.budget.left -= cost
        if self.budget.left < 0:
            raise self.budget.exhausted()
        key = name, *inputs
        known = self._results.get(key)
        if known is None or depth + known[1] > most:
            known = self._results.get((depth, key)) or self._run(function, arguments, variables, key)
        self._deepest = max(self._deepest, depth + known[1])
        return known[0]

    def _run(
        self, function: Function, arguments: list[Value], variables: Variables, key: Hashable
    ) -> tuple[Value, int]:
        """The result of a call, and how many calls deep it went."""
        depth, deepest = self._depth, self._deepest
        if depth >= (most := self.budget.limits.program_depth):
            raise LimitError(
                f'That is past the limit of {most:,} calls inside one another. Lower the "{FUNCTION_DEPTH}".'
            )
        self._depth = self._deepest = depth + 1
        result = function.shortcut(arguments) if function.shortcut else None
        if result is None:
            self.budget.left -= _CALL_COST + len(variables) // 8
            result = self._bind(function, arguments, variables.copy())
        known = result, self._deepest - depth
        if len(self._results) > _MOST_REMEMBERED:
            self._results.clear()
        # A result that met the depth limit holds only at the same depth.
        self._results[(depth, key) if self._deepest > self.settings.function_depth else key] = known
        self._depth, self._deepest = depth, deepest
        return known

    def _bind(self, function: Function, arguments: list[Value], variables: Variables) -> Value:
        fixed: Variables = {}
        expanded: list[tuple[str, Cases]] = []
        rolled: list[Value] = []
        for own, kind, value in zip(function.names, function.types, arguments, strict=True):
            if kind == "?" or (kind == "n" and type(value) is int) or (kind == "s" and type(value) is tuple):
                fixed[own] = value
            elif kind == "d":
                fixed[own] = as_dice(value)
            elif isinstance(value, Pool):
                rolled.append(value.total if kind == "n" else value)
                expanded.append((own, list(value.total.die.items()) if kind == "n" else self._sorted_rolls(value)))
            elif isinstance(value, int):
                fixed[own] = (value,)
            else:
                expanded.append((own, [(as_number(value), 1)]))
        if expanded:
            return _expand(function, fixed, expanded, variables, rolled)
        self.budget.left -= function.cost
        variables.update(fixed)
        result = function.body(variables)
        return NO_DIE if result is None else result

    def _sorted_rolls(self, pool: Pool) -> Cases:
        if self._rolls[0] is not pool:
            self._rolls = pool, sorted_rolls(pool, self.settings.highest_first)
        return self._rolls[1]

    def _cut_off(self) -> Value:
        cut = FUNCTION_DEPTH, self.settings.function_depth
        return self._dice.get(cut) or self._remember(cut, Pool(0, EMPTY, Flaws(0, frozenset({cut}))))

    def _unknown(self, name: str) -> OddsmithError:
        words = set(name.split()) - {"?"}
        nearest = max(self.functions, key=lambda other: (len(words & set(other.split())), -abs(len(other) - len(name))))
        cure = f"The nearest is [{nearest}]." if words & set(nearest.split()) else "Define it above this call."
        return OddsmithError(f"There is no function [{name[:80]}], where each ? is a value. {cure}")


def _length(value: Value) -> int:
    return len(value) // 4 if type(value) is tuple else 0


def _expand(
    function: Function, fixed: Variables, expanded: list[tuple[str, Cases]], variables: Variables, rolled: list[Value]
) -> Pool:
    """Run the body for every combination of cases, the leftmost changing fastest, and mix the results."""
    (first, first_cases), others = expanded[0], expanded[:0:-1]
    bits = sum(max(pool.count, 1) * pool.die.bits for pool in rolled if isinstance(pool, Pool))
    charge(prod(len(cases) for _, cases in expanded) * (function.cost + 4 + product_cost(bits, bits // 2)) + 60)
    names, body = [name for name, _ in others], function.body
    tally: dict[Value | None, int] = {}
    for combination in product(*[cases for _, cases in others]):
        factor = 1
        for name, (value, weight) in zip(names, combination, strict=True):
            fixed[name] = value
            factor *= weight
        for value, weight in first_cases:
            variables.update(fixed)
            variables[first] = value
            result = body(variables)
            if type(result) is tuple:
                result = as_number(result)
            tally[result] = tally.get(result, 0) + weight * factor
    return _mixed(tally, flaws_of(rolled))


def _mixed(tally: dict[Value | None, int], flaws: Flaws) -> Pool:
    """Cases with no result are left out, and the rest share their weight."""
    charge(5 * len(tally))
    numbers = {result: weight for result, weight in tally.items() if isinstance(result, int)}
    dice = [(weight, result.total) for result, weight in tally.items() if isinstance(result, Pool)]
    branches = [(weight, pool.die) for weight, pool in dice if pool.count]
    if numbers:
        table = finite.from_tally(numbers)
        branches.append((table.total, table))
    flawed = [pool.flaws for _, pool in dice if pool.flaws is not FLAWLESS]
    if flawed or flaws.error:
        # Leaving cases out magnifies any error in the weights of the rest.
        kept, whole = sum(weight for weight, _ in branches), sum(tally.values())
        error = flaws.error if kept in {0, whole} else 2 * flaws.error * (whole // kept + 1)
        error += max((each.error for each in flawed), default=0)
        flaws = Flaws(error, flaws.quirks.union(*[each.quirks for each in flawed]))
    return die_of(finite.mix(branches).reduced(), flaws) if branches else Pool(0, EMPTY, flaws)
