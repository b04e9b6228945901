"""Each expression compiled once to a closure, with a quick path for plain numbers."""

from collections.abc import Callable
from itertools import repeat
from operator import eq
from typing import NamedTuple

from oddsmith.anydice import tree
from oddsmith.anydice.machine import Machine
from oddsmith.anydice.operators import ARITHMETIC, digit
from oddsmith.anydice.settings import Settings
from oddsmith.anydice.values import SHORT, SMALL, Pool, Value, Variables, as_number, large
from oddsmith.budget import charge
from oddsmith.errors import OddsmithError, Span
from oddsmith.exact.arithmetic import RELATIONS

Code = Callable[[Variables], Value]

_Known = tuple[int, str]
_LOWEST_SMALL = -SMALL
_NO_NAME = "?"
_UNKNOWN = 0, _NO_NAME

# Nested closures are quickest, but each takes a frame of the stack.
_LONGEST_NESTED_CHAIN = 6


class _Operands(NamedTuple):
    """Each side's code, its number if it is one (or 0) and its name if it is a variable; then the slow way."""

    left: Code
    a_number: int
    a_name: str
    right: Code
    b_number: int
    b_name: str
    in_general: Callable[[Value, Value], Value]


def placed(error: OddsmithError, span: Span) -> OddsmithError:
    """The error, at this place unless it has a closer one."""
    error.span = error.span or span
    return error


def unset(name: str, span: Span) -> OddsmithError:
    return OddsmithError(f"{name[:40]} has no value yet. Give it one first, as in {name[:40]}: 3d6.", span=span)


def compile_expression(node: tree.Expression, machine: Machine) -> Code:
    match node:
        case tree.Number(value):
            return lambda _: value
        case tree.Variable():
            return _variable(node)
        case tree.Prefix():
            return _prefix(node, machine)
        case tree.Chain():
            return _chain(node, machine)
        case tree.Listing():
            return _listing(node, machine)
    return _call(node, machine)


def _variable(node: tree.Variable) -> Code:
    name, span = node

    def read(variables: Variables) -> Value:
        try:
            return variables[name]
        except KeyError:
            raise unset(name, span) from None

    return read


def _prefix(node: tree.Prefix, machine: Machine) -> Code:
    sign, span, operand = node.sign, node.span, compile_expression(node.operand, machine)
    if sign == "-" and isinstance(node.operand, tree.Number):
        return compile_expression(tree.Number(-node.operand.value), machine)

    def apply(variables: Variables) -> Value:
        value = operand(variables)
        if sign == "#" and type(value) is tuple:
            return len(value)
        try:
            return machine.prefix(sign, value)
        except OddsmithError as error:
            raise placed(error, span) from None

    return apply


def _chain(node: tree.Chain, machine: Machine) -> Code:
    first = compile_expression(node.first, machine)
    if len(node.steps) <= _LONGEST_NESTED_CHAIN:
        known = _known(node.first)
        for step in node.steps:
            first, known = _step(first, known, step, machine), _UNKNOWN
        return first
    so_far: list[Value] = [0]
    steps = [_step(lambda _: so_far[0], _UNKNOWN, step, machine) for step in node.steps]

    def fold(variables: Variables) -> Value:
        value = first(variables)
        for step in steps:
            # The step reads this before it runs its right side, so a recursive call cannot disturb it.
            so_far[0] = value
            value = step(variables)
        return value

    return fold


def _known(node: tree.Expression) -> _Known:
    """An operand that is a number or a variable is read in place, which saves a call."""
    if isinstance(node, tree.Number):
        return node.value, _NO_NAME
    return (0, node.name) if isinstance(node, tree.Variable) else _UNKNOWN


def _step(left: Code, known: _Known, step: tree.Step, machine: Machine) -> Code:
    def in_general(a: Value, b: Value) -> Value:
        try:
            return machine.binary(step.sign, a, b)
        except OddsmithError as error:
            raise placed(error, step.span) from None

    operands = _Operands(left, *known, compile_expression(step.operand, machine), *_known(step.operand), in_general)
    if step.sign == "@":
        return _selection(operands, machine.settings)
    return _comparison(operands, RELATIONS[step.sign]) if step.sign in RELATIONS else _calculation(operands, step)


def _calculation(operands: _Operands, step: tree.Step) -> Code:
    left, a_number, a_name, right, b_number, b_name, in_general = operands
    on_numbers = ARITHMETIC.get(step.sign)

    def calculate(variables: Variables) -> Value:
        a = a_number or (variables[a_name] if a_name in variables else left(variables))
        b = b_number or (variables[b_name] if b_name in variables else right(variables))
        try:
            if on_numbers and type(a) is int and type(b) is int:
                result = on_numbers(a, b)
            elif on_numbers and not isinstance(a, Pool) and not isinstance(b, Pool):
                result = on_numbers(as_number(a), as_number(b))
            else:
                return in_general(a, b)
            return result if _LOWEST_SMALL < result < SMALL else large(result)
        except OddsmithError as error:
            raise placed(error, step.span) from None

    return calculate


def _comparison(operands: _Operands, relation: Callable[[int, int], bool]) -> Code:
    left, a_number, a_name, right, b_number, b_name, in_general = operands

    def compare(variables: Variables) -> Value:
        a = a_number or (variables[a_name] if a_name in variables else left(variables))
        b = b_number or (variables[b_name] if b_name in variables else right(variables))
        if type(b) is int:
            if type(a) is int:
                return 1 if relation(a, b) else 0
            if type(a) is tuple and len(a) < SHORT:
                return a.count(b) if relation is eq else sum(map(relation, a, repeat(b)))
        elif relation is eq and type(a) is int and type(b) is tuple and len(b) < SHORT:
            return b.count(a)
        return in_general(a, b)

    return compare


def _selection(operands: _Operands, settings: Settings) -> Code:
    left, a_number, a_name, right, _, b_name, in_general = operands

    def select(variables: Variables) -> Value:
        a = a_number or (variables[a_name] if a_name in variables else left(variables))
        b = variables[b_name] if b_name in variables else right(variables)
        if type(a) is int:
            if type(b) is tuple:
                return b[a - 1] if 0 < a <= len(b) else 0
            if type(b) is int and (found := digit(a, b, settings.highest_first)) is not None:
                return found
        elif type(a) is tuple and type(b) is tuple and 3 * len(a) < SHORT:
            return as_number(tuple([b[position - 1] for position in a if 0 < position <= len(b)]))
        return in_general(a, b)

    return select


def _listing(node: tree.Listing, machine: Machine) -> Code:
    span = node.span
    items = [[part and compile_expression(part, machine) for part in item] for item in node.items]

    def build(variables: Variables) -> Value:
        members: list[int] = []
        try:
            for first, last, times in items:
                assert first
                value = first(variables)
                if not last and not times and type(value) is int:
                    members.append(value)
                elif not last and not times and type(value) is tuple and len(value) < SHORT:
                    members += value
                else:
                    members += _item(value, last and last(variables), times and times(variables), len(members), machine)
        except OddsmithError as error:
            raise placed(error, span) from None
        return tuple(members)

    if all(isinstance(part, tree.Number | None) for item in node.items for part in item):
        return _once(build)
    if len(items) == 1 and items[0][0] and items[0][1] and not items[0][2]:
        return _range(items[0][0], items[0][1], span, machine)
    return build


def _once(build: Code) -> Code:
    built: list[Value] = []

    def constant(variables: Variables) -> Value:
        if not built:
            built.append(build(variables))
        return built[0]

    return constant


def _range(first: Code, last: Code, span: Span, machine: Machine) -> Code:
    def build(variables: Variables) -> Value:
        low, high = first(variables), last(variables)
        if type(low) is int and type(high) is int and high - low < SHORT:
            return tuple(range(low, high + 1))
        try:
            return _item(low, high, None, 0, machine)
        except OddsmithError as error:
            raise placed(error, span) from None

    return build


def _item(first: Value, last: Value | None, times: Value | None, before: int, machine: Machine) -> tuple[int, ...]:
    if isinstance(times, Pool) or isinstance(last, Pool) or (last is not None and isinstance(first, Pool)):
        raise OddsmithError("A range or a repeat needs numbers, not dice. Pass the dice to a parameter such as N:n.")
    members: range | tuple[int, ...]
    if isinstance(first, Pool):
        machine.forget(first)
        members = tuple(first.total.die.outcomes)
    elif last is not None:
        members = range(as_number(first), as_number(last) + 1)
    else:
        members = first if isinstance(first, tuple) else (first,)
    repeats = 1 if times is None else as_number(times)
    length = repeats * (members.stop - members.start if isinstance(members, range) else len(members))
    if length <= 0 or repeats <= 0:
        return ()
    charge(15 + length, before + length, members[-1].bit_length())
    return tuple(members) * repeats


def _call(node: tree.Call, machine: Machine) -> Code:
    name, span = node.name, node.span
    arguments = [compile_expression(argument, machine) for argument in node.arguments]

    def call(variables: Variables) -> Value:
        values = []
        for argument in arguments:
            values.append(argument(variables))  # noqa: PERF401 - a comprehension would cost a frame
        try:
            return machine.call(name, values, variables)
        except OddsmithError as error:
            raise placed(error, span) from None

    return call
