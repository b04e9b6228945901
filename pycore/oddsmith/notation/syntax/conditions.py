"""Reading a condition such as >=5, and judging which faces it can match."""

import re
from typing import NamedTuple

from oddsmith.errors import quoted
from oddsmith.notation.printing import expression
from oddsmith.notation.ranges import Runs, can_match
from oddsmith.notation.syntax.scanner import Scanner
from oddsmith.notation.tree import Amount, Test, test_of

RELATION = r">=|=>|≥|<=|=<|≤|==|=|>|<"
SPELLINGS = {"=>": ">=", "≥": ">=", "=<": "<=", "≤": "<=", "==": "=", "≠": "!=", "<>": "!="}
_TEST = re.compile(rf" *({RELATION})? *(-?)")
_BEFORE_AMOUNT = re.compile(rf"(?:{RELATION}) *-?")
# Nobody compares with one-sided dice, so in 4d6!>4d1 the d1 drops a die.
_REST_OF_A_ROLL = re.compile(r"(?!d1(?![0-9])) *[dwt] *[0-9%({]|[dwt]f(?![0-9<>=])| *\(")


class Written(NamedTuple):
    """A test as it was written."""

    relation: str
    number: Amount
    start: int
    stop: int

    @property
    def test(self) -> Test:
        return test_of(self.relation, self.number)

    @property
    def strict(self) -> bool:
        """Whether Roll20 would read it otherwise. It has no names."""
        return self.relation in {"<", ">"} and isinstance(self.number, int)

    @property
    def inclusive(self) -> Test:
        """As Roll20 reads it."""
        return Test(self.relation + "=", self.number) if self.strict else self.test

    def __str__(self) -> str:
        return f"{self.relation}{self.number if isinstance(self.number, int) else expression(self.number)}"


def sees_plain_amount(scanner: Scanner, before: re.Pattern[str] = _BEFORE_AMOUNT) -> bool:
    """Whether a number or a name follows a relation, or some other pattern, and is not the start of a roll."""
    match = scanner.see(before)
    if not match or not (end := scanner.end_of_amount(match.end())):
        return False
    has_named_sides = scanner.text.startswith("d", end) and end + 1 in scanner.tokens
    return not has_named_sides and not _REST_OF_A_ROLL.match(scanner.text, end)


def read_test(scanner: Scanner) -> Written | None:
    """A number, with or without a relation before it."""
    start = scanner.at
    match = scanner.take(_TEST)
    assert match, "the pattern can match nothing"
    if not scanner.end_of_amount(scanner.at) and not ((match[1] or not match[0]) and scanner.sees_rolled_amount()):
        scanner.at = start
        return None
    relation = SPELLINGS.get(match[1], match[1] or "=")
    number = scanner.signed_amount(match[2])
    return Written(relation, number, start, scanner.at)


def refuse_if_only_roll20(scanner: Scanner, written: Written, runs: Runs, *others: str) -> None:
    if written.strict and not can_match(written.test, runs) and can_match(written.inclusive, runs):
        raise scanner.refusal(
            f"No face is {_beyond(written)} {written.number}, though Roll20 would include the {written.number}. "
            "Say which you mean.",
            written.start,
            _including(scanner, written),
            *others,
            stop=written.stop,
        )


def remark_on(scanner: Scanner, written: Written, runs: Runs) -> None:
    """Refuse or note a test that other tools read otherwise, or that can do nothing."""
    if not can_match(written.test, runs):
        refuse_if_only_roll20(scanner, written, runs)
        scanner.note(f"No die can match {quoted(str(written))}.")
    elif written.strict:
        note_strict(scanner, written)


def note_strict(scanner: Scanner, written: Written) -> None:
    scanner.note(
        f"{quoted(str(written))} means {_beyond(written)} {written.number}. Roll20 would include the {written.number}.",
        _including(scanner, written),
    )


def _beyond(written: Written) -> str:
    return "above" if written.relation == ">" else "below"


def _including(scanner: Scanner, written: Written) -> str:
    return scanner.splice(
        written.start, written.stop, f"{written.relation}={written.number}", f"include the {written.number}"
    )
