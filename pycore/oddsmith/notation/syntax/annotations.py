"""Reading what tabletops and bots write around a roll: chat commands, labels, comments, and "adv" or "dis"."""

import re

from oddsmith.errors import Span
from oddsmith.notation.syntax.brackets import PrintedAverage
from oddsmith.notation.syntax.comments import holds_arithmetic
from oddsmith.notation.syntax.lists import refuse_index
from oddsmith.notation.syntax.scanner import Scanner
from oddsmith.notation.syntax.source import LETTER
from oddsmith.notation.syntax.vocabulary import MODIFIER

DIE = re.compile(rf"[dwt] *(?=[0-9%({{]|f(?:{MODIFIER}){{0,4}}(?!{LETTER}))")
WORD = re.compile(rf"{LETTER}(?:{LETTER}|'|-(?={LETTER}{{2}})(?!df|min|max|abs|ceil|floor|round))*")
OPERATOR_WORDS = {"plus": "+", "minus": "-", "times": "*", "x": "*"}
CRITICAL = re.compile(
    r"(?<=[-+][0-9])/20(?![-0-9/])|"
    r"/ ?(?:(?:1[1-9]--?20|20(?=/[*x]))(?! ?d ?[0-9]|[0-9])(?: ?/? ?[*x][2-6])?|[*x] ?[2-6])(?![0-9])"
)
"""A weapon's critical range or multiplier, as in 1d8+5/19-20."""

BOT_COMMAND = r"[/!.] ?(?:(?:gm|blind|self|public|b)?roll|gmr|gr|br|sr|pr|r)"
COMMAND = re.compile(rf"(?:{BOT_COMMAND}|roll)(?:(?!{LETTER})|(?=[dwt][0-9%]))")
LABEL = re.compile(r"\[(?![\[:<>=])([^\[\]\n]*)\]")
CAPTION = re.compile(rf"\{{({LETTER}{{2}}[^{{}}\n]*)\}}")
ADVANTAGE = re.compile(rf"(?:with +|at +)?(?P<kind>adv(?:antage)?|dis(?:adv(?:antage)?)?)(?!{LETTER})")
_TITLE = re.compile(rf"((?![^:]*?(?<!{LETTER})[dwt] ?[0-9%]){LETTER}[\w '.-]*):")
_REPEATS = re.compile(r"(?<=[0-9])#(?=[0-9]*d[0-9%f])")
_COMMENT = re.compile(r"#([^\n]*)")
_ARITHMETIC = re.compile(r" *(?:[-+*/x] *[0-9]|[-+] *$|[0-9]* ?[dw][0-9%]|[0-9][-+*/0-9 ]*$)")
_LAST_PUNCTUATION = re.compile(r"[.;,](?=\s*(?:$|#))")
_TRAILING = {"[": LABEL, "#": _COMMENT, **dict.fromkeys("adw", ADVANTAGE), **dict.fromkeys(".;,", _LAST_PUNCTUATION)}
"""What may follow a term, by its first character."""


class Annotations:
    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.labels: list[str] = []
        self.term_labels: list[tuple[Span, str]] = []
        """Each label that follows a term, with that term's place. Inner terms come first."""
        self.printed_averages: list[PrintedAverage] = []
        self.comment = ""
        self.pending_advantage: tuple[str, Span] | None = None
        """kh or kl, from an "adv" or "dis" that has not found its d20 yet."""

    def read_opening(self) -> None:
        scanner = self.scanner
        scanner.peek()
        scanner.take(COMMAND)
        scanner.peek()
        if match := scanner.take(_TITLE) or scanner.take(LABEL):
            self._read_label(match)

    def _read_label(self, label: re.Match[str]) -> None:
        scanner, (start, stop) = self.scanner, label.span()
        if label[0][0] == "[" and scanner.tokens:
            refuse_index(scanner, label)
        if label[0][0] == "[" and _ARITHMETIC.match(label[1]):
            follows_term = bool(scanner.text[:start].strip()) and label[1].lstrip()[0] not in "+-*/"
            inner = "+ " * follows_term + scanner.typed(*label.span(1))
            rewrites = (
                scanner.splice(start, stop, inner, "part of the roll"),
                scanner.set_aside(start, stop, "a comment"),
            )
            raise scanner.refusal("Square brackets hold a label, and this may be part of the roll.", start, *rewrites)
        self.labels.append(scanner.typed(*label.span(1)))

    def read_caption(self) -> None:
        """Foundry names an inline roll as in [[/r 2d6]]{Damage}."""
        if match := self.scanner.take(CAPTION):
            self.labels.append(self.scanner.typed(*match.span(1)))

    def read_trailing(self, term: Span) -> None:
        """All that may follow a complete term before the next operator."""
        scanner = self.scanner
        while (pattern := _TRAILING.get(scanner.peek())) and (match := scanner.take(pattern)):
            if pattern is LABEL:
                self._read_label(match)
                self.term_labels.append((term, self.labels[-1]))
            elif pattern is _COMMENT:
                self._refuse_repeats(match.start())
                self._refuse_arithmetic(match)
                self.comment = scanner.typed(*match.span(1))
            elif pattern is ADVANTAGE:
                if self.pending_advantage:
                    raise scanner.refusal("Advantage or disadvantage is given twice. Keep one.", match.start())
                self.pending_advantage = "kh" if match["kind"][0] == "a" else "kl", match.span()

    def _refuse_arithmetic(self, comment: re.Match[str]) -> None:
        scanner, (start, stop) = self.scanner, comment.span()
        if not scanner.is_formula and holds_arithmetic(comment[1]):
            labelled = re.sub(r" *# *([^#+-]*?) *(?=[#+-]|$)", r"[\1] ", scanner.typed(start)).replace("[]", "")
            before = len(scanner.text[:start].rstrip())
            raise scanner.refusal(
                "All after # is a comment, and this one may hold part of the roll.",
                start,
                scanner.splice(before, stop, labelled, "part of the roll"),
                scanner.splice(start, stop, f'# "{scanner.typed(start + 1)}"', "only a comment"),
            )

    def _refuse_repeats(self, start: int) -> None:
        scanner = self.scanner
        if _REPEATS.match(scanner.text, start) and (times := scanner.text[:start].split()[-1]).isdigit():
            roll = scanner.typed(start + 1)
            meaning = f"the sum of {times} {'roll' if times == '1' else 'rolls'}"
            repeated = scanner.splice(0, scanner.at, f"repeat({times}, {roll})", meaning)
            once = scanner.splice(0, scanner.at, f"{roll} # one of {times}", "one roll")
            message = "Some bots repeat a roll with #, but here it starts a comment."
            raise scanner.refusal(message, start, repeated, once, stop=start + 1)
