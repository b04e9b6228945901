"""Formulas that most likely do not say what was meant: one roll taken for several, or several for one."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, count

from oddsmith.errors import Rewrite, quoted
from oddsmith.exact.arithmetic import RELATIONS, reaches
from oddsmith.notation.intervals import combined
from oddsmith.notation.ranges import range_of
from oddsmith.notation.syntax.definitions import as_kinds
from oddsmith.notation.syntax.source import Source, folded
from oddsmith.notation.tree import (
    Between,
    Call,
    Cases,
    Chain,
    Compare,
    Group,
    Kind,
    Let,
    Logic,
    Member,
    Name,
    Negate,
    Node,
    Number,
    PoolCall,
    Repeat,
    Tries,
    given_roll,
    runs_of,
    spelled,
)
from oddsmith.notation.walking import children, descendants, replaced, throws_dice
from oddsmith.note import Note

_MOST_VALUES_TRIED = 400
_MOST_LISTED = 12
_REPEATING = Repeat, Tries, Kind
_MAY_SLIP = frozenset([*_REPEATING, Cases, Compare, Call, Group, Chain])


def checked_for_slips(tree: Node, source: Source) -> list[Note]:
    notes: list[Note] = []
    for node in [node for node in descendants(tree) if type(node) in _MAY_SLIP]:
        if isinstance(node, _REPEATING):
            _refuse_one_roll_repeated(node, source)
        elif isinstance(node, Cases):
            _refuse_ladder(node, tree, source)
        elif [*map(type, children(node))].count(Name) > 1 and (not isinstance(node, Chain) or node.is_sum):
            notes += _notes_on_twice(node, source)
    return notes


def _is_rolled(name: Name) -> bool:
    names, seen = [name], {name}
    for each in names:
        if each.meaning and throws_dice(each.meaning):
            return True
        names += (new := {x for x in _names_in(each.meaning) if x not in seen})
        seen |= new
    return False


def _names_in(node: Node | None) -> list[Name]:
    return [each for each in descendants(node) if isinstance(each, Name)] if node else []


def _fresh(names: Sequence[Name], source: Source) -> str:
    """With these as kinds of dice, unless they would still share a roll."""
    return (
        ""
        if any(_is_rolled(x) for name in names for x in _names_in(name.meaning) if _is_outer(x, name))
        else as_kinds(source, names)
    )


def _is_outer(inner: Name, name: Name) -> bool:
    return bool(inner.meaning and name.meaning and inner.meaning.span[0] < name.meaning.span[0])


def _refuse_one_roll_repeated(node: Repeat | Tries | Kind, source: Source) -> None:
    if throws_dice(node.roll) or (isinstance(node, Kind) and given_roll(node)):
        return
    rolled = [name for name in _names_in(node.roll) if name.is_parameter or _is_rolled(name)]
    if rolled:
        name, (start, stop) = rolled[0], rolled[0].span
        is_pool = any(isinstance(x, PoolCall) and x.pool in rolled for x in descendants(node.roll))
        fresh = (_in_place if is_pool else _fresh)(rolled, source) if len(rolled) == len({*rolled}) else ""
        message = (
            f"{quoted(spelled(name.text))} is rolled once, so every time would give the same. For fresh rolls, "
            "define a kind of die, as in: die swing = (r = d20; ...), or write the dice here."
        )
        raise source.refusal(message, start, fresh, _as_one_roll(node, source, "the same roll each time"), stop=stop)
    if isinstance(node, Repeat) and throws_dice(node.number):
        roll, number = source.typed(*node.roll.span), source.typed(*node.number.span)
        turned = source.splice(node.number.span[0], node.roll.span[1], f"{roll}, {number}", f"{roll} rolls")
        message = "repeat takes the number first, and then the roll."
        raise source.refusal(message, node.span[0], turned, _as_one_roll(node, source, "multiply"), stop=node.span[1])


def _as_one_roll(node: Repeat | Tries | Kind, source: Source, meaning: str) -> str:
    """The whole text, saying plainly what it says now."""
    roll = source.typed(*node.roll.span)
    if isinstance(node, Kind):
        return ""
    if isinstance(node, Tries):
        return source.splice(*node.span, f"ceil(({source.typed(*node.total.span)}) / ({roll}))", meaning)
    span = node.span[0], source.text.index(")", node.roll.span[1]) + 1
    if isinstance(node.number, Number) and 1 < node.number.value <= _MOST_LISTED:
        return source.splice(*span, "{" + ", ".join([roll] * node.number.value) + "}", meaning)
    return source.splice(*span, f"(({source.typed(*node.number.span)}) * ({roll}))", meaning)


def _in_place(names: Sequence[Name], source: Source) -> str:
    """With a name's dice written where it stands. As a kind of die, a pool would be one die."""
    name, *others = names
    if others or not name.meaning or any(map(_is_rolled, _names_in(name.meaning))):
        return ""
    return source.splice(*name.span, source.typed(*name.meaning.span), "a fresh roll each time")


def _notes_on_twice(node: Node, source: Source) -> Iterator[Note]:
    names = [each for each in children(node) if isinstance(each, Name)]
    for name, uses in Counter(names).items():
        if uses > 1 and _is_rolled(name):
            message = f"{quoted(name.text)} is one roll, and is the same at each use."
            yield Note(message, tuple(filter(None, [_fresh([name], source)])))


def _refuse_ladder(cases: Cases, tree: Node, source: Source) -> None:
    """Tests of the same dice are meant for one roll, if one roll could reach each of their branches."""
    tests, later = list[Node](), list[Node | None]([cases])
    while isinstance(step := later.pop(), Cases):
        tests += [test for test, _ in step.branches]
        later.append(step.otherwise)
    by_roll: dict[Node, list[tuple[Node, Node]]] = {}
    for test in tests if len(tests) > 1 else ():
        if throws_dice(test) and (roll := _rolled_part(test)) is not test:
            by_roll.setdefault(roll, []).append((test, roll))
    for rungs in by_roll.values():
        if 1 < len(rungs) == len({test for test, _ in rungs}) and _one_roll_reaches_all(rungs):
            rolls = [roll for _, roll in rungs]
            is_whole = (
                cases is (tree.body if isinstance(tree, Let) else tree) and not source.text[: tree.span[0]].strip()
            )
            offers = (_named(cases, rolls, source, is_whole=is_whole, is_shared=each) for each in (True, False))
            message = f"{quoted(source.typed(*rolls[1].span))} would be rolled again for this test. Say which you mean."
            raise source.refusal(message, rolls[1].span[0], *offers, stop=rolls[1].span[1])


def _rolled_part(node: Node) -> Node:
    """The smallest part that throws all of a test's dice."""
    rolled = [child for child in children(node) if throws_dice(child)]
    is_outside = isinstance(node, Compare | Between | Member | Logic | Chain | Negate | Call | PoolCall)
    return _rolled_part(rolled[0]) if is_outside and len(rolled) == 1 else node


def _one_roll_reaches_all(rungs: Sequence[tuple[Node, Node]]) -> bool:
    """What is tested may be a function of the dice, which must then be the same in every test."""
    tested = [
        next((x for x in descendants(test) if isinstance(x, PoolCall) and throws_dice(x)), roll) for test, roll in rungs
    ]
    if len({*tested}) > 1:
        return True
    low, high = range_of(tested[0])
    low = -_MOST_VALUES_TRIED // 2 if low is None else low
    high = low + _MOST_VALUES_TRIED if high is None else high
    reached = set()
    for value in {high, *range(low, high, 1 + (high - low) // (_MOST_VALUES_TRIED + 1))}:
        for place, ((test, _), part) in enumerate(zip(rungs, tested, strict=True)):
            verdicts = _verdicts(replaced(test, [(part, Number(value))]))
            reached |= {place} if True in verdicts else set()
            if False not in verdicts:
                break
    return len(reached) == len(rungs)


def _verdicts(test: Node) -> set[bool]:
    """Whether it can hold, and whether it can fail, as far as ranges tell."""
    match test:
        case Compare(relation, left, right):
            difference = combined("-", range_of(left), range_of(right))
            signs = {-1: (None, -1), 0: (0, 0), 1: (1, None)}
            return {RELATIONS[relation](sign, 0) for sign, ends in signs.items() if reaches(difference, *ends)}
        case Between(left, middle, right, (first, second)):
            return _verdicts(Logic("and", (Compare(first, left, middle), Compare(second, middle, right))))
        case Member(value, listed, relations):
            runs = tuple(Between(run[0], value, run[-1], ("<=", "<=")) for run in runs_of(relations, listed))
            return {each == (relations[0] == "in") for each in _verdicts(Logic("or", runs))}
        case Logic("not", (operand,)):
            return {not each for each in _verdicts(operand)}
        case Logic(operator, operands):
            settling, each = operator == "or", list(map(_verdicts, operands))
            return {
                *[settling] * any(settling in x for x in each),
                *[not settling] * all((not settling) in x for x in each),
            }
    return {False, True}


def _named(cases: Cases, rolls: Sequence[Node], source: Source, *, is_whole: bool, is_shared: bool) -> Rewrite:
    """With a name for the rolls: one for all, or one each."""
    words, (start, stop) = re.findall(r"\w+", folded(source.original)), cases.span
    free = (name for name in chain(["r"] * is_shared, map("r{}".format, count(1))) if name not in words)
    names = [next(free)] * len(rolls) if is_shared else [next(free) for _ in rolls]
    text = source.original[:stop]
    for name, roll in reversed(list(zip(names, rolls, strict=True))):
        text = f"{text[: roll.span[0]]}{' ' * text[roll.span[0] - 1].isalnum()}{name}{text[roll.span[1] :]}"
    definitions = "".join(f"{name} = {source.typed(*rolls[0].span)}; " for name in dict.fromkeys(names))
    block = definitions + text[start:] if is_whole else f"({definitions}{text[start:]})"
    return Rewrite(
        (text[:start] + block + source.original[stop:]).strip(), "one roll" if is_shared else "a roll for each test"
    )
