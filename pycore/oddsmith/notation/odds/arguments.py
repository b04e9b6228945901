"""Settling the arguments of a named pool's functions before the pool is rolled.

A known argument asks the pool for one count or one sum. An unknown one needs every throw listed.
"""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from itertools import chain, product
from math import comb, prod

from oddsmith.errors import OddsmithError
from oddsmith.exact.finite import Finite
from oddsmith.exact.lazy import AnyDistribution
from oddsmith.notation.odds.calls import all_dice
from oddsmith.notation.odds.inlining import ARITHMETIC, repeated_part
from oddsmith.notation.odds.rows import Rows
from oddsmith.notation.odds.uses import Uses, arguments_of, knows_arguments, uses_in
from oddsmith.notation.ranges import name_for, pool_range, range_of
from oddsmith.notation.tree import Given, Let, Name, Node, PoolCall, unsafe_divisors
from oddsmith.notation.walking import calls_again, children, descendants, placed, throws_dice, with_children

_MOST_VALUES = 200
"""Of the arguments together. The pool is worked out once for each."""
_THROWS_IN_A_WALK = 40
"""About so many throws are listed in the time that the simplest guess takes."""
_TOO_MANY_THROWS = 50_000
"""Listing more passes the default limit on work."""
_VAST = 10**9
"""Stands for a number that has no bound, or is too large to be worth working out."""


def with_arguments_named(let: Let, odds: Callable[[Node], AnyDistribution]) -> Let:
    """With a name, defined first, for each roll in an argument, such as the 2d6 of count(p > 2d6)."""
    pools = {call.pool for call in descendants(let) if type(call) is PoolCall and _has_rolled_argument(call)}
    own = [pool for pool in pools if isinstance(pool, Name) and pool.text in dict(let.definitions)]
    if not own:
        return let
    naming = _Naming(own, odds, "#" + let.definitions[0][0])
    definitions, body = [(name, naming.within(value)) for name, value in let.definitions], naming.within(let.body)
    if prod([len(table.weights) for table in naming.tables.values()]) > min(_MOST_VALUES, max(map(_throws, own))):
        return let
    return Let((*((name, Given(table)) for name, table in naming.tables.items()), *definitions), body, span=let.span)


def with_guesses(rows: Rows, name: str, uses: Uses, later: Collection[str]) -> Rows:
    """For arguments that depend on the pool itself, as in count(p = highest(p)), or on a later name that does.

    Each use of a name in them gets a column with every value in its range. The wrong guesses are dropped when that
    name is defined.
    """
    own = uses.get(name, {})
    unknown = [each for each in arguments_of(own) if not rows.knows(each)]
    if not unknown or all_dice(Name(name)) in own:
        return rows
    needed = {use: other for other, used in uses_in(unknown).items() for use in used if not rows.knows(use)}
    if not _can_be_guessed(needed, {name, *later}, uses) or not _is_worth_guessing(needed, own):
        return rows
    guessing = rows.joined(list(needed), [dict.fromkeys(product(*map(_values, needed)), 1)] * len(rows.weights))
    return guessing if knows_arguments(guessing, [*own, *needed]) else rows


def _can_be_guessed(needed: Mapping[Node, str], undefined: Collection[str], uses: Uses) -> bool:
    """A guess must be a number that a definition still to come will check.

    An argument that uses it may divide only by plain numbers, since a wrong guess could make a divisor 0.
    """
    are_numbers = all(name in undefined and use != all_dice(Name(name)) for use, name in needed.items())
    dividing = [each for each in arguments_of(chain(*uses.values())) if any(map(unsafe_divisors, descendants(each)))]
    return are_numbers and needed.keys().isdisjoint(chain(*uses_in(dividing).values()))


def _is_worth_guessing(needed: Collection[Node], own: Collection[Node]) -> bool:
    """Each guess takes a walk of the pool, whose time grows with all else that is asked of it."""
    guesses = _combinations(needed)
    if not needed or guesses > _MOST_VALUES:
        return False
    throws = _throws(next(use.pool for use in own if isinstance(use, PoolCall)))
    walk = max(_THROWS_IN_A_WALK, _combinations([use for use in own if use not in needed]))
    return throws >= min(_TOO_MANY_THROWS, guesses * walk)


def _values(node: Node) -> range:
    """From its lowest value to its highest."""
    low, high = range_of(node)
    return range(_VAST) if low is None or high is None else range(low, high + 1)


def _combinations(nodes: Iterable[Node]) -> int:
    return prod(each.stop - each.start for each in map(_values, nodes))


class _Naming:
    def __init__(self, pools: Collection[Name], odds: Callable[[Node], AnyDistribution], prefix: str) -> None:
        self.pools, self.odds, self.prefix = pools, odds, prefix
        self.tables: dict[str, Finite] = {}

    def within(self, node: Node) -> Node:
        if isinstance(node, PoolCall) and node.pool in self.pools and not node.gives_pool:
            return with_children(node, [node.pool, *map(self._argument, node.arguments)])
        again = repeated_part(node)
        return with_children(node, [part if part is again else self.within(part) for part in children(node)])

    def _argument(self, node: Node) -> Node:
        if Name in map(type, descendants(node)) or calls_again(node):
            is_arithmetic = isinstance(node, ARITHMETIC)
            return (
                with_children(node, list(map(self._argument, children(node)))) if is_arithmetic else self.within(node)
            )
        # A roll that is refused stays where it is, since a branch above it may never be taken.
        with suppress(OddsmithError):
            if throws_dice(node) and isinstance(table := self.odds(node), Finite):
                self.tables[name := f"{self.prefix}#{len(self.tables)}"] = table
                return placed(name_for(name, Given(table)), node.span)
        return node


def _has_rolled_argument(call: PoolCall) -> bool:
    return any(map(throws_dice, call.arguments))


def _throws(pool: Node) -> int:
    """About how many sorted throws it can have."""
    (_, dice), (low, high) = pool_range(pool)
    if dice is None or low is None or high is None or max(dice, high - low) > _TOO_MANY_THROWS:
        return _VAST
    return comb(dice + high - low, dice)
