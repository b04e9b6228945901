"""A program as a tree. Each node that can fail knows its place in the text."""

from typing import NamedTuple, TypeAlias

from oddsmith.errors import Span


class Number(NamedTuple):
    value: int


class Variable(NamedTuple):
    name: str
    span: Span


class Prefix(NamedTuple):
    sign: str
    operand: "Expression"
    span: Span


class Step(NamedTuple):
    sign: str
    operand: "Expression"
    span: Span


class Chain(NamedTuple):
    """Binary operations from left to right. It is flat, so that a long sum is not a deep tree."""

    first: "Expression"
    steps: tuple[Step, ...]


class Item(NamedTuple):
    first: "Expression"
    last: "Expression | None"
    times: "Expression | None"


class Listing(NamedTuple):
    items: tuple[Item, ...]
    span: Span


class Call(NamedTuple):
    name: str
    """Its words, with ? in the place of each argument."""
    arguments: tuple["Expression", ...]
    span: Span


Expression: TypeAlias = Number | Variable | Prefix | Chain | Listing | Call


class Assign(NamedTuple):
    name: str
    value: Expression


class Result(NamedTuple):
    value: Expression


class Loop(NamedTuple):
    name: str
    over: Expression
    body: "Block"
    span: Span


class Arm(NamedTuple):
    condition: Expression
    body: "Block"
    span: Span


class Branch(NamedTuple):
    arms: tuple[Arm, ...]
    otherwise: "Block"


class Show(NamedTuple):
    """An output statement."""

    value: Expression
    label: str | None
    span: Span


class Setting(NamedTuple):
    name: str
    value: Expression | str
    span: Span


class Definition(NamedTuple):
    name: str
    parameters: tuple[tuple[str, str], ...]
    """Each one's name and type."""
    body: "Block"


Statement: TypeAlias = Assign | Result | Loop | Branch | Show | Setting | Definition
Block: TypeAlias = tuple[Statement, ...]


def expressions_of(node: Expression | Statement) -> list[Expression]:
    """Those directly inside a node, leaving out its blocks."""
    match node:
        case Prefix(_, operand) | Assign(_, operand) | Result(operand) | Loop(_, operand) | Show(operand):
            return [operand]
        case Chain(first, steps):
            return [first, *(step.operand for step in steps)]
        case Listing(items):
            return [part for item in items for part in item if part is not None]
        case Call(_, arguments):
            return list(arguments)
        case Branch(arms):
            return [arm.condition for arm in arms]
        case Setting(_, value) if not isinstance(value, str):
            return [value]
    return []


def all_expressions(statement: Statement) -> list[Expression]:
    found, waiting = [], expressions_of(statement)
    while waiting:
        found.append(waiting.pop())
        waiting += expressions_of(found[-1])
    return found


def all_statements(block: Block) -> list[Statement]:
    """Those of a function's body, at any depth."""
    found, waiting = [], list(block)
    while waiting:
        found.append(statement := waiting.pop())
        if isinstance(statement, Loop):
            waiting += statement.body
        elif isinstance(statement, Branch):
            waiting += [*statement.otherwise, *(each for arm in statement.arms for each in arm.body)]
    return found


def assigned(block: Block) -> frozenset[str]:
    return frozenset(each.name for each in all_statements(block) if isinstance(each, Assign | Loop))
