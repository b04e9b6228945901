"""The parts of a tree's nodes, and new trees with other parts."""

import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TypeVar, assert_never

from oddsmith.errors import Span
from oddsmith.notation.tree import (
    Amount,
    Between,
    Call,
    Cases,
    Chain,
    Clamp,
    Compare,
    Condition,
    Count,
    Dice,
    Faces,
    Given,
    Group,
    Keep,
    Let,
    Logic,
    Modifier,
    Name,
    Negate,
    Node,
    Number,
    PoolCall,
    Repeat,
    Word,
    test_of,
)

M = TypeVar("M", bound=Modifier)
N = TypeVar("N", bound=Node)


def children(node: Node) -> tuple[Node, ...]:
    # A formula is walked many times, so each node remembers them.
    if (found := node.known_children) is None:
        found = _children(node)
        object.__setattr__(node, "known_children", found)
    return found


def _children(node: Node) -> tuple[Node, ...]:  # noqa: C901 (one case for each kind of node)
    match node:
        case PoolCall():
            return (node.pool, *node.arguments)
        case Dice(number, sides):
            return (number, *amounts(node)) if isinstance(sides, Faces) else (number, sides, *amounts(node))
        case Chain(first, rest):
            return (first, *[operand for _, operand in rest])
        case Compare(_, left, right):
            return left, right
        case Group(members):
            return (*members, *amounts(node))
        case Negate(operand):
            return (operand,)
        case Call(_, parts) | Logic(_, parts):
            return parts
        case Cases(branches, otherwise):
            return (*[part for branch in branches for part in branch], *([otherwise] if otherwise else []))
        case Let(definitions, body):
            return (*[value for _, value in definitions], body)
        case Repeat(number, roll):
            return (number, roll, *amounts(node))
        case Between(left, middle, right):
            return left, middle, right
        case Number() | Name() | Word() | Given():
            return ()
    assert_never(node)


def with_children(node: Node, new: Sequence[Node]) -> Node:  # noqa: C901 (one case for each kind of node)
    """The node with other parts, given in the order of `children`."""
    if all(map(operator.is_, new, children(node))):
        return node
    parts, span = iter(new), node.span
    match node:
        case Number() | Name() | Word() | Given():
            return node
        case Dice(_, sides, modifiers, count, order):
            number, sides = next(parts), sides if isinstance(sides, Faces) else next(parts)
            return Dice(number, sides, _modifiers(modifiers, parts), _count(count, parts), order, span=span)
        case Chain(_, rest):
            return Chain(next(parts), tuple([(sign, next(parts)) for sign, _ in rest]), span=span)
        case Compare(relation):
            return Compare(relation, *new, span=span)
        case Group(members, pooled, keeps, count):
            members = tuple([next(parts) for _ in members])
            return Group(members, pooled, _modifiers(keeps, parts), _count(count, parts), span=span)
        case Negate():
            return Negate(*new, span=span)
        case Call(name) | Logic(name):
            return type(node)(name, tuple(new), span=span)
        case PoolCall(function, _, _, relations, is_bracketed):
            return PoolCall(function, next(parts), tuple(parts), relations, is_bracketed, span=span)
        case Cases(branches):
            return Cases(tuple([(next(parts), next(parts)) for _ in branches]), next(parts, None), span=span)
        case Let(definitions):
            return Let(tuple([(name, next(parts)) for name, _ in definitions]), next(parts), span=span)
        case Repeat(_, _, keeps, count):
            return Repeat(next(parts), next(parts), _modifiers(keeps, parts), _count(count, parts), span=span)
        case Between(_, _, _, relations):
            return Between(next(parts), next(parts), next(parts), relations, span=span)
    assert_never(node)


def placed(node: N, span: Span) -> N:
    """The same node at another place in the text. This is several times quicker than `replace`."""
    moved = object.__new__(type(node))
    vars(moved).update(vars(node), span=span)
    return moved


def amounts(node: Node) -> list[Node]:
    """The names and rolls in a node's modifiers."""
    if not isinstance(node, Dice | Group | Repeat):
        return []
    modifiers = node.modifiers if isinstance(node, Dice) else node.keeps
    if not modifiers and not node.count:
        return []
    found: list[Amount] = []
    for each in modifiers:
        if isinstance(each, Keep | Clamp):
            found.append(each.count if isinstance(each, Keep) else each.bound)
        else:
            found += [number for _, number in each.when]
    if node.count:
        found += [number for _, number in node.count.successes + node.count.failures]
    return [amount for amount in found if not isinstance(amount, int)]


def descendants(node: Node) -> list[Node]:
    """The node and all that is inside it."""
    found = [node]
    for each in found:
        found += children(each) if each.known_children is None else each.known_children
    return found


def replaced(node: Node, swaps: Sequence[tuple[Node, Node]]) -> Node:
    """The tree with some nodes, told by their identity, swapped for others."""
    new = next((new for old, new in swaps if old is node), None)
    return new or with_children(node, [replaced(child, swaps) for child in children(node)])


def _modifiers(modifiers: tuple[M, ...], parts: Iterator[Node]) -> tuple[M, ...]:
    return tuple([_modifier(each, parts) for each in modifiers])  # type: ignore[misc]


def _modifier(modifier: Modifier, parts: Iterator[Node]) -> Modifier:
    if isinstance(modifier, Keep):
        return Keep(modifier.kind, _amount(modifier.count, parts))
    if isinstance(modifier, Clamp):
        return Clamp(modifier.kind, _amount(modifier.bound, parts))
    return replace(modifier, when=_condition(modifier.when, parts))


def _count(count: Count | None, parts: Iterator[Node]) -> Count | None:
    return count and Count(_condition(count.successes, parts), _condition(count.failures, parts))


def _condition(condition: Condition, parts: Iterator[Node]) -> Condition:
    return tuple([test_of(relation, _amount(number, parts)) for relation, number in condition])


def _amount(old: Amount, parts: Iterator[Node]) -> Amount:
    new = old if isinstance(old, int) else next(parts)
    return new.value if isinstance(new, Number) else new
