"""What a formula asks of its names, and what of it the rows so far can tell."""

from collections.abc import Iterable, Sequence
from typing import Any

from oddsmith.budget import charge
from oddsmith.notation.odds.calls import all_dice
from oddsmith.notation.odds.rewriting import NO
from oddsmith.notation.odds.rows import Rows
from oddsmith.notation.tree import (
    Chain,
    Group,
    Name,
    Node,
    Number,
    PoolCall,
    Repeat,
    unsafe_divisors,
)
from oddsmith.notation.walking import children, descendants, with_children

Uses = dict[str, dict[Node, None]]
"""For each name, each different function of it, and the name itself if it is used as a number."""


def uses_in(nodes: Sequence[Node]) -> Uses:
    uses: Uses = {}
    waiting = list(nodes)
    for node in waiting:
        if isinstance(node, Name):
            uses.setdefault(node.text, {})[node] = None
        elif isinstance(node, PoolCall) and isinstance(node.pool, Name):
            uses.setdefault(node.pool.text, {})[all_dice(node.pool) if node.gives_pool else node] = None
            waiting += children(node)[1:]
        else:
            waiting += children(node)
    charge(30 * len(waiting))
    return uses


def knows_arguments(rows: Rows, uses: Iterable[Node]) -> bool:
    return all(map(rows.knows, arguments_of(uses)))


def arguments_of(uses: Iterable[Node]) -> list[Node]:
    return [argument for use in uses if isinstance(use, PoolCall) for argument in use.arguments]


def next_definition(waiting: dict[str, Node], uses: Uses, rows: Rows) -> str:
    """A pool that is counted against another name is best defined after it: then one count will do for all its dice."""
    for name, value in waiting.items():
        if knows_arguments(rows, uses.get(name, ())) and not uses_in([value]).keys() & waiting.keys():
            return name
    return next(iter(waiting))


def is_wanted(column: Node, uses: Uses) -> bool:
    name = column.pool if isinstance(column, PoolCall) else column
    own = uses.get(name.text, ()) if isinstance(name, Name) else ()
    return column in own or (bool(own) and column == all_dice(name))


def inputs_of(node: Node, rows: Rows) -> list[Node]:
    """The largest parts of a node that the rows know.

    What may divide by 0 is not one, since a branch above it may guard it.
    """
    inputs, waiting = dict[Node, None](), [node]
    for part in waiting:
        if isinstance(part, Number):
            continue
        if rows.knows(part) and (part in rows.columns or not any(map(unsafe_divisors, descendants(part)))):
            inputs[part] = None
        elif isinstance(part, PoolCall) and all_dice(part.pool) in rows.columns:
            inputs[all_dice(part.pool)] = None
            waiting += children(part)[1:]
        else:
            waiting += children(part)
    return list(inputs)


def filled(node: Node, values: dict[Node, Any]) -> Node:
    """With each input replaced by its value in one row."""
    charge(60)
    if not values or isinstance(node, Number):
        return node
    if node in values:
        return Number(int(values[node]), span=node.span)
    if isinstance(node, PoolCall) and all_dice(node.pool) in values:
        throw = Group(tuple(map(Number, values[all_dice(node.pool)])), False, (), None)
        pool = throw if throw.members else Repeat(NO, NO)
        return with_children(node, [pool, *(filled(part, values) for part in children(node)[1:])])
    return with_children(node, [filled(child, values) for child in children(node)])


def known_and_rolled(node: Node, rows: Rows) -> tuple[Chain, Chain] | None:
    """The terms of a sum that the rows know, and the others. In a + b + d6, only the sum of a and b matters."""
    if not (isinstance(node, Chain) and node.is_sum):
        return None
    terms = [("+", node.first), *node.rest]
    known = tuple(term for term in terms if rows.knows(term[1]))
    return (Chain(NO, known), Chain(NO, tuple(x for x in terms if x not in known))) if known else None
