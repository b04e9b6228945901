"""The parts of a tree's nodes, which are the nodes in their fields, and new trees with other parts.

Walks of a tree use `True in [...]` in place of `any`, since deep recursion through a generator crashes Pyodide.
"""

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import wraps
from typing import Any, TypeVar, cast, get_args

from oddsmith.errors import Span
from oddsmith.notation.tree import (
    Again,
    Amount,
    Cases,
    Chain,
    Count,
    Dice,
    Faces,
    FormulaNode,
    Given,
    Group,
    Let,
    Modifier,
    Node,
    NodeBase,
    Number,
    PoolCall,
    Repeat,
    Rule,
    Test,
    test_of,
)

T = TypeVar("T")
N = TypeVar("N", bound=Node)
F = TypeVar("F", bound=Node | Modifier | Count)

_HOLDS_AMOUNTS = (*get_args(Modifier), Count)
_NODES = frozenset(get_args(Node))
_FORMULA_NODES = frozenset(get_args(FormulaNode))
_HOLDERS = frozenset([tuple, Test, *_HOLDS_AMOUNTS])


def remembered(fact: Callable[[Node], T]) -> Callable[[Node], T]:
    """For a fact about a node that is asked for again at each node above it. The node keeps the answer."""

    @wraps(fact)
    def recalled(node: Node) -> T:
        known = vars(node).setdefault("facts", {})
        if fact not in known:
            known[fact] = fact(node)
        answer: T = known[fact]
        return answer

    return recalled


def children(node: Node) -> tuple[Node, ...]:
    # A formula is walked many times, so each node remembers them.
    if (found := node.known_children) is None:
        found = vars(node)["known_children"] = tuple(_nodes_in(node, []))
    return found


def with_children(node: Node, new: Sequence[Node]) -> Node:
    """The node with other parts, given in the order of `children`."""
    if all(map(operator.is_, new, children(node))):
        return node
    return _with_fields(node, iter(new), is_modifier=False)


def amounts(node: Node) -> Sequence[Node]:
    """The names and rolls in a node's modifiers, which are its last parts."""
    if isinstance(node, Dice):
        return children(node)[1 if isinstance(node.sides, Faces) else 2 :] if node.modifiers or node.count else ()
    if isinstance(node, Group):
        return children(node)[len(node.members) :]
    return children(node)[2:] if isinstance(node, Repeat) else ()


@remembered
def descendants(node: Node) -> Sequence[Node]:
    """The node and all that is inside it."""
    found = [node]
    for each in found:
        found += children(each) if each.known_children is None else each.known_children
    return found


@remembered
def has_formula(node: Node) -> bool:
    """Whether it holds more than a plain roll does, such as a name, a branch or a roll in a modifier."""
    if type(node) in _FORMULA_NODES or amounts(node):
        return True
    return True in [has_formula(child) for child in children(node) if type(child) is not Number]


@remembered
def throws_dice(node: Node) -> bool:
    """Whether two rolls of it can differ, given the names."""
    if isinstance(node, Dice | Again | Given) or (isinstance(node, PoolCall) and node.function == "reroll"):
        return True
    return True in [throws_dice(child) for child in children(node)]


@remembered
def calls_again(node: Node) -> bool:
    """Whether it calls the rule that it stands in."""
    if isinstance(node, Again | Rule):
        return isinstance(node, Again)
    return True in [calls_again(child) for child in children(node)]


def calling_term(chain: Chain) -> Node | None:
    """The one added term of a sum that calls the rule that it stands in."""
    calling = [(sign, term) for sign, term in (("+", chain.first), *chain.rest) if calls_again(term)]
    return calling[0][1] if chain.is_sum and [sign for sign, _ in calling] == ["+"] else None


def results_of(node: Node) -> Iterator[Node]:
    """What a formula may end in. An "if" with no "else" stands for its own missing branch."""
    if isinstance(node, Let):
        yield from results_of(node.body)
    elif isinstance(node, Cases):
        for _, branch in node.branches:
            yield from results_of(branch)
        yield from results_of(node.otherwise) if node.otherwise else [node]
    else:
        yield node


def replaced(node: Node, swaps: Sequence[tuple[Node, Node]]) -> Node:
    """The tree with some nodes, told by their identity, swapped for others."""
    new = next((new for old, new in swaps if old is node), None)
    return new or with_children(node, [replaced(child, swaps) for child in children(node)])


def placed(node: N, span: Span) -> N:
    """The same node at another place in the text. This is several times quicker than `replace`."""
    moved = object.__new__(type(node))
    vars(moved).update(vars(node), span=span)
    vars(moved).pop("facts", None)
    return moved


def _nodes_in(holder: Node | Modifier | Count | tuple[Any, ...], found: list[Any]) -> list[Node]:
    """Among the fields of a node or a modifier, or the items of a tuple."""
    for value in holder if isinstance(holder, tuple) else map(vars(holder).__getitem__, holder.__match_args__):
        if type(value) in _NODES:
            found.append(value)
        elif value and type(value) in _HOLDERS:
            _nodes_in(value, found)
    return found


def _with_fields(old: F, parts: Iterator[Node], is_modifier: bool) -> F:
    new = object.__new__(type(old))
    fields = vars(new)
    fields.update(vars(old))
    fields.pop("known_children", None)
    fields.pop("facts", None)
    for name in old.__match_args__:
        fields[name] = _with_parts(fields[name], parts, is_modifier)
    return new


def _with_parts(value: object, parts: Iterator[Node], is_modifier: bool) -> object:
    if isinstance(value, NodeBase):
        part = next(parts)
        # A modifier holds a plain number as an int.
        return part.value if is_modifier and isinstance(part, Number) else part
    if isinstance(value, Test):
        return test_of(value.relation, cast(Amount, _with_parts(value.number, parts, is_modifier)))
    if isinstance(value, tuple):
        return tuple([_with_parts(each, parts, is_modifier) for each in value])
    return _with_fields(value, parts, is_modifier=True) if isinstance(value, _HOLDS_AMOUNTS) else value
