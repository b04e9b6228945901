"""Writing out the names that need no joint distribution."""

from collections.abc import Mapping
from dataclasses import replace

from oddsmith.budget import charge
from oddsmith.notation.functions import TOTAL
from oddsmith.notation.odds.pools import rolled_parts
from oddsmith.notation.ranges import name_for, pool_range
from oddsmith.notation.tree import (
    Call,
    Cases,
    Chain,
    Compare,
    Dice,
    Group,
    Keep,
    Kind,
    Let,
    Name,
    Negate,
    Node,
    Number,
    PoolCall,
    Repeat,
    Rule,
    Tries,
    is_pool,
)
from oddsmith.notation.walking import children, descendants, replaced, throws_dice, with_children

_MANY_DICE = 8
ARITHMETIC = Chain | Compare | Negate | Call
_LARGEST_INLINED = 12
"""Nodes in a definition. Without a limit, a chain of definitions could make a tree too deep for the browser's stack."""


def inlined(let: Let) -> Node:
    """Without the names that are used once or never, and with the others as far in as they can go."""
    kept: list[tuple[str, Node]] = []
    body = let.body
    for name, value in reversed(let.definitions):
        later = [*(each for _, each in kept), body]
        uses = sum([_uses(each, name) for each in later])
        if uses == 1 and len(descendants(value)) <= _LARGEST_INLINED >= max(map(_depth, later)):
            *values, body = (substituted(each, {name: value}) for each in later)
            kept = [(other, each) for (other, _), each in zip(kept, values, strict=True)]
        elif (
            uses
            and _is_large(value)
            and not any(_uses(each, name) for _, each in kept)
            and (summed := _die_by_die(name, value, body))
        ):
            body = summed
        elif uses:
            kept.insert(0, (name, value))
    if kept:
        is_unchanged = body is let.body and len(kept) == len(let.definitions)
        return _narrowed(let if is_unchanged else Let(tuple(kept), body))
    return inlined(body) if isinstance(body, Let) else body


def substituted(node: Node, known: Mapping[str, Node]) -> Node:
    charge(40)
    if isinstance(node, Name):
        return known.get(node.text, node)
    return with_children(node, [substituted(child, known) for child in children(node)])


def _is_large(pool: Node) -> bool:
    return is_pool(pool) and (pool_range(pool)[0].min or 0) >= _MANY_DICE


def _narrowed(let: Let) -> Node:
    """With the definitions around only the part that uses them, if that part throws dice of its own."""
    if not isinstance(body := let.body, ARITHMETIC) or Dice not in map(type, descendants(body)):
        return let
    names = {Name(name) for name, _ in let.definitions}
    using = [
        part for part in children(body) if not names.isdisjoint(x for x in descendants(part) if isinstance(x, Name))
    ]
    return (
        replaced(body, [(using[0], Let(let.definitions, using[0]))])
        if len(using) == 1 and throws_dice(using[0])
        else let
    )


def _die_by_die(name: str, pool: Node, node: Node) -> Node | None:
    """A sum of a pool and counts of it is a sum over its dice, so one die's joint outcomes will do."""
    members = pool.members if isinstance(pool, Group) and pool.pooled and not pool.keeps and is_pool(pool) else (pool,)
    dice = [x for x in members if isinstance(x, Dice) and not x.count and Keep not in map(type, x.modifiers)]
    if len(dice) < len(members) or not all(isinstance(x.number, Number) and x.number.value > 1 for x in dice):
        return None
    if not isinstance(node, ARITHMETIC) or any(rolled_parts(x) or Name in map(type, descendants(x)) for x in dice):
        return None
    using = [part for part in children(node) if _uses(part, name)]
    if len(using) == 1:
        inner = _die_by_die(name, pool, using[0])
        return inner and with_children(node, [inner if part is using[0] else part for part in children(node)])
    if not (isinstance(node, Chain) and node.is_sum and all(map(_is_sum_over_dice, using))):
        return None
    terms = ("+", node.first), *node.rest
    own = Chain(Number(0), tuple(term for term in terms if _uses(term[1], name)))
    sums = [("+", Repeat(x.number, _defining(name, replace(x, number=Number(1)), own))) for x in dice]
    return Chain(Number(0), (*sums, *(term for term in terms if not _uses(term[1], name))))


def _defining(name: str, value: Node, body: Node) -> Let:
    """Each use of a name holds the range of its value, so the uses are replaced too."""
    return Let(((name, value),), substituted(body, {name: name_for(name, value)}))


def _is_sum_over_dice(term: Node) -> bool:
    match term:
        case Chain(Number(), [("*", inner)]) | Chain(inner, [("*", Number())]):
            return _is_sum_over_dice(inner)
        case PoolCall(function, Name(), arguments):
            return function in {"count", TOTAL} and all(isinstance(each, Number) for each in arguments)
    return isinstance(term, Name)


def _uses(node: Node, name: str) -> int:
    """Whether a roll can use a name 0 times, once, or more. Only one branch is taken, and a repeat is many uses."""
    if isinstance(node, Name):
        return node.text == name
    if isinstance(node, Cases):
        most = _uses(node.otherwise, name) if node.otherwise else 0
        for test, branch in reversed(node.branches):
            most = _uses(test, name) + max(_uses(branch, name), most)
        return most
    uses, parts = 0, children(node)
    if not parts:
        return 0
    charge(12 * len(parts))
    for part in (*parts, again) if (again := repeated_part(node)) else parts:
        if (uses := uses + _uses(part, name)) > 1:
            break
    return uses


def repeated_part(node: Node) -> Node | None:
    """The part of a node that may be rolled again and again."""
    match node:
        case Repeat(_, part) | Kind(_, part) | Tries(part) | Rule(_, _, part):
            return part
    return node.fresh if isinstance(node, PoolCall) else None


def _depth(node: Node) -> int:
    charge(15)
    return 1 + max(map(_depth, children(node)), default=0)
