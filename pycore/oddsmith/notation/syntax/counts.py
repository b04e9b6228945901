"""Whether the tests written on dice count them or test their total, and what is ambiguous about that."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.errors import OddsmithError, quoted
from oddsmith.exact.lazy import End
from oddsmith.notation.ranges import Runs, can_match, range_of, values_after, verdicts
from oddsmith.notation.syntax import conditions
from oddsmith.notation.syntax.conditions import RELATION, Written, read_test, sees_plain_amount
from oddsmith.notation.syntax.scanner import Scanner
from oddsmith.notation.tree import Count, Explode, Keep, Modifier, test_of

_SPACED_TEST = re.compile(rf" +(?:{RELATION}) *-?")
_HIGHLIGHTS = re.compile(rf"(?: *c[sf] *(?:{RELATION})? *[0-9]+)+")
SECOND_TEST = re.compile("=")
_D20 = ((1, 20),)


class Target(NamedTuple):
    """What the modifiers are written on."""

    start: int
    side_start: int
    """Where the sum that holds it starts."""
    most: int
    """How many dice there can be."""
    faces: Runs
    is_group: bool = False
    is_counted: bool = False
    """Whether it stands in count(), to which a test after it then belongs."""


def _spans(ends: Sequence[End], values: Runs) -> bool:
    """Whether a range starts at or below the lowest of some values, and ends above it."""
    (low, high), least = ends, min(values)[0]
    return (low is None or low <= least) and (high is None or high > least)


class CountReader:
    """What the modifiers read so far leave to be counted. `ModifierReader` reads them."""

    def __init__(self, scanner: Scanner, target: Target) -> None:
        self.scanner, self.target = scanner, target
        self.faces = target.faces
        self.modifiers: list[Modifier] = []
        self.successes: list[Written] = []
        self.failures: list[Written] = []
        self.bare: Written | None = None
        """A test with no "cs", which may turn out to be about the total."""
        self.explosion: Explode | None = None

    @property
    def _values(self) -> Runs:
        """What a die can show by now."""
        return values_after(self.faces, self.modifiers)

    @property
    def _dice(self) -> int:
        """How many dice can be left by now, not counting those that explosions add."""
        dice = self.target.most
        for each in self.modifiers:
            if isinstance(each, Keep) and isinstance(each.count, int):
                dice = min(dice, each.count) if each.kind[0] == "k" else max(0, dice - each.count)
        return dice

    @property
    def _grows(self) -> bool:
        return self.explosion is not None and self.explosion.style != "compound"

    def _count(self) -> Count | None:
        scanner = self.scanner
        if self.bare and self._bare_test_counts(self.bare):
            self.successes.insert(0, self.bare)
        elif self.successes and not self.failures and self.is_single_d20():
            start, stop = scanner.text.rindex("cs", 0, self.successes[0].start), self.successes[-1].stop
            message = (
                'On one d20, Roll20\'s "cs" only highlights a critical and leaves the roll as it is. Leave it out.'
            )
            raise scanner.refusal(message, start, self._without_highlights(), stop=stop)
        if self.failures and not self.successes:
            message = '"f" subtracts failures from successes. Say what a success is, as in 8d10>=7f1.'
            raise scanner.refusal(message, self.failures[0].start - 1)
        if not self.successes:
            self._remark_on_spaced_test()
            return None
        values = self._values
        for written in self.successes + self.failures:
            conditions.remark_on(scanner, written, values)
        count = Count(tuple([each.test for each in self.successes]), tuple([each.test for each in self.failures]))
        self._remark_on_counts(count, values)
        return count

    def _remark_on_counts(self, count: Count, values: Runs) -> None:
        scanner, (first, *others) = self.scanner, self.successes
        if first is not self.bare and True not in [can_match(test, values) for test in count.successes]:
            scanner.note('Roll20\'s "cs" only highlights dice, and leaves the total.', self._without_highlights())
        if len(others) == 1 and not self.failures and first.relation[0] == others[0].relation[0] != "=":
            pool = scanner.typed(self.target.start, first.start).removesuffix("cs")
            twice = f"(pool = {pool}; count(pool {first}) + count(pool {others[0]}))"
            message = "A die that passes both tests counts once."
            scanner.note(message, scanner.splice(self.target.start, scanner.at, twice, "count it for each"))

    def is_single_d20(self) -> bool:
        return self.faces == _D20 and self._dice == 1 and not self.explosion and not self.target.is_group

    def _bare_test_counts(self, written: Written) -> bool:
        """Whether a test attached to the dice counts them. If not, it is left to be read as a comparison."""
        scanner = self.scanner
        if (self.target.is_group and scanner.text[self.target.start] == "{") or written.stop < scanner.at:
            return True
        side = scanner.typed(self.target.side_start, written.start)
        total = scanner.splice(self.target.side_start, written.start, f"({side})", "test the total")
        if self._dice < 2:
            if written.strict and can_match(written.inclusive, self._values):
                conditions.note_strict(scanner, written)
        else:
            conditions.refuse_if_only_roll20(scanner, written, self._values, total)
            if self._tells_faces_apart(written, total):
                scanner.note(
                    f"{quoted(str(written))} counts the dice that pass. AnyDice and Avrae test the total.", total
                )
                scanner.bare_count = written.start, written.stop
                return True
            scanner.note(
                f"{quoted(str(written))} tests the total, since it tells no face from another. Roll20 would count.",
                scanner.splice(written.start, written.start, "cs", "count the dice"),
            )
        scanner.at = written.start
        return False

    def _tells_faces_apart(self, written: Written, as_total: str) -> bool:
        """A name must leave no doubt, whatever its value."""
        ends = [written.number] if isinstance(written.number, int) else range_of(written.number)
        apart = {
            end is not None and len(verdicts((test_of(written.relation, end),), self._values)) == 2 for end in ends
        }
        if (
            len(apart) > 1
            or {*ends} == {None}
            or (apart == {False} and len({*ends}) > 1 and _spans(ends, self._values))
        ):
            message = f"{quoted(str(written))} could count the dice or test the total. Say which you mean."
            counting = self.scanner.splice(written.start, written.start, "cs", "count the dice")
            raise self.scanner.refusal(message, written.start, counting, as_total, stop=written.stop)
        return apart.pop()

    def _remark_on_spaced_test(self) -> None:
        scanner, start = self.scanner, self.scanner.at
        if scanner.is_formula or start == len(scanner.text):
            return
        if sees_plain_amount(scanner, _SPACED_TEST) and self._dice > 1 and (written := read_test(scanner)):
            if isinstance(written.number, int) and len(verdicts((written.test,), self._values)) == 2:
                message = "After a space, the test is of the total. Attached to the dice, it would count them."
                scanner.note(message, scanner.splice(start, scanner.at, f"cs{written}", "count the dice"))
            scanner.at = start

    def _second_test(self, first: Written | None) -> OddsmithError:
        scanner, (start, at) = self.scanner, (self.target.start, self.scanner.at)
        assert first
        exactly = scanner.splice(start, at, f"({scanner.typed(start)})", "exactly that many pass")
        either = scanner.splice(first.start, at, f"cs{first}cs", "count the dice that pass either")
        message = "This could test the count, or be a second face that counts. Say which you mean."
        return scanner.refusal(message, at, exactly, either, stop=scanner.end_of_amount(at + 1))

    def _without_highlights(self) -> str:
        found = _HIGHLIGHTS.search(self.scanner.text, self.target.start)
        return self.scanner.set_aside(*found.span(), "without the highlights") if found else ""
