"""A place in the user's text, and the tokens that stand there: numbers, names, and whatever a pattern matches."""

import re
from bisect import bisect_left, insort
from collections.abc import Callable, Mapping

from oddsmith.budget import SAFE_DIGITS, Limits
from oddsmith.errors import LimitError, OddsmithError, Span
from oddsmith.notation.syntax.source import LETTER, Source, folded
from oddsmith.notation.tree import Amount, Name, Negate, Node, Number
from oddsmith.notation.walking import placed
from oddsmith.note import Note

_DIGITS = re.compile(r"[0-9]+")
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
_END_OF_TERM = re.compile(r" *(?:[+*/),;]|- *[0-9]*d[0-9]|\Z)")
_END_OF_BRANCH = re.compile(r" *(?<= )(?:then|else) ")
_END_OF_TERM_OR_BRANCH = re.compile(f"{_END_OF_TERM.pattern}|{_END_OF_BRANCH.pattern}")
_PROSE_IN_BRACKETS = re.compile(rf"\((?![dwt]f)(?:{LETTER}|[ ,'])+\)")


class FormulaError(Exception):
    """The text was being read as a plain roll, and has turned out to be a formula."""


class Scanner(Source):
    __slots__ = ("_starts", "at", "bare_count", "is_formula", "limits", "names", "notes", "read_brackets", "tokens")

    def __init__(self, original: str, names: Mapping[str, Name], limits: Limits, *, is_formula: bool) -> None:
        super().__init__(original, folded(original))
        self.limits = limits
        self.at = 0
        self.notes: list[Note] = []
        self.is_formula = is_formula
        """If so, nothing in it is read as a book or a stat block would mean it."""
        self.names = dict(names)
        """The names that are defined at this place, in lower case."""
        self.tokens: dict[int, Name] = {}
        """The names that have been found in the text, by where they start."""
        self._starts: list[int] = []
        self.bare_count: Span | None = None
        """Where the last test with no "cs" that counts dice stands."""
        self.read_brackets: Callable[[], Node]
        """The parser's own, for a roll that stands inside a modifier."""

    def expect_formula(self, start: int | None = None) -> None:
        """`start` is where the sign of a formula stands. At the start of the text there is nothing to read again."""
        if not self.is_formula and start != 0:
            raise FormulaError
        self.is_formula = True

    def peek(self) -> str:
        """Move past any spaces and give the next character, or "" at the end."""
        while (character := self.text[self.at : self.at + 1]) in {" ", "\n"}:
            self.at += 1
        return character

    def see(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """A pattern sees only as far as the next name, so no part of a name is taken for anything else."""
        if self._starts and self.at <= self._starts[-1]:
            return pattern.match(self.text, self.at, self._starts[bisect_left(self._starts, self.at)])
        return pattern.match(self.text, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = self.see(pattern) if self._starts else pattern.match(self.text, self.at)
        if match:
            self.at = match.end()
        return match

    def ends_term(self) -> bool:
        """Whether one of the things that most often follow a term stands here, which spares trying every pattern."""
        return bool((_END_OF_TERM_OR_BRANCH if self.is_formula else _END_OF_TERM).match(self.text, self.at))

    def ends_sum(self) -> bool:
        """Move past any spaces, and say whether one of the things that most often follow a sum stands there."""
        return self.peek() in "),<>=" or (self.is_formula and bool(_END_OF_BRANCH.match(self.text, self.at)))

    def see_before_amount(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """A pattern that a number or a name follows."""
        match = self.see(pattern)
        return match if match and self.end_of_amount(match.end()) else None

    def take_before_amount(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if match := self.see_before_amount(pattern):
            self.at = match.end()
        return match

    def end_of_amount(self, start: int) -> int | None:
        """Of the number or the name that starts there, if one does."""
        if start in self.tokens:
            return self.tokens[start].span[1]
        digits = _DIGITS.match(self.text, start)
        return digits.end() if digits else None

    def add_token(self, span: Span, name: str) -> None:
        self.tokens[span[0]] = placed(self.names[name], span)
        insort(self._starts, span[0])

    @property
    def end_of_tokens(self) -> int:
        """Names have been looked for as far as this."""
        return self.tokens[self._starts[-1]].span[1] if self._starts else 0

    def number(self) -> int:
        """The digits that stand here."""
        start = self.at
        digits = _NUMBER.match(self.text, start)
        assert digits, "callers look first"
        self.at = digits.end()
        if digits[1]:
            raise self.refusal("Dice work in whole numbers. For one and a half times a roll, write 3*(2d6)/2.", start)
        if self.at - start > (most := min(self.limits.digits, SAFE_DIGITS)):
            message = f"That number is past the limit of {most} digits. Use a smaller one."
            raise LimitError(message, text=self.original, span=digits.span())
        return int(digits[0])

    def sees_rolled_amount(self) -> bool:
        """Whether a bracket stands here that holds more than a remark."""
        return self.text.startswith("(", self.at) and (bool(self.names) or not self.see(_PROSE_IN_BRACKETS))

    def amount(self) -> Amount:
        """The number, the name or the brackets that stand here."""
        if name := self.tokens.get(self.at):
            self.at = name.span[1]
            return name
        if self.text[self.at] != "(":
            return self.number()
        inner = self.read_brackets()
        if not isinstance(inner, Number):
            self.expect_formula()
        return inner.value if isinstance(inner, Number) else inner

    def signed_amount(self, sign: str) -> Amount:
        amount = self.amount()
        if sign != "-":
            return amount
        return -amount if isinstance(amount, int) else Negate(amount, span=amount.span)

    def note(self, message: str, *rewrites: str) -> None:
        self.notes.append(Note(message, tuple(filter(None, rewrites))))

    def typed(self, start: int, stop: int | None = None) -> str:
        """From `start` to here, unless `stop` is given."""
        return super().typed(start, self.at if stop is None else stop)

    def refusal(self, message: str, start: int, *rewrites: str, stop: int | None = None) -> OddsmithError:
        """About the text from `start` to here, unless `stop` is given."""
        return super().refusal(message, start, *rewrites, stop=self.at if stop is None else stop)
