"""Reading what tabletops and bots write around a roll: chat commands, labels, comments, and "adv" or "dis"."""

import re

from oddsmith.errors import Span
from oddsmith.notation.parsing.brackets import PrintedAverage
from oddsmith.notation.parsing.modifiers import NAMES
from oddsmith.notation.parsing.scanner import LETTER, Scanner

DIE = re.compile(rf"[dwt] *(?=[0-9%({{]|f(?:{NAMES}){{0,4}}(?!{LETTER}))")
WORD = re.compile(rf"{LETTER}(?:{LETTER}|'|-(?={LETTER}{{2}})(?!df|min|max|abs|ceil|floor|round))*")
OPERATOR_WORDS = {"plus": "+", "minus": "-", "times": "*", "x": "*"}
CRITICAL = re.compile(
    r"(?<=[-+][0-9])/20(?![-0-9/])|"
    r"/ ?(?:(?:1[1-9]-20|20(?=/[*x]))(?! ?d ?[0-9]|[0-9])(?: ?/? ?[*x][2-6])?|[*x] ?[2-6])(?![0-9])"
)
"""A weapon's critical range or multiplier, as in 1d8+5/19-20."""

COMMAND = re.compile(
    rf"(?:[/!.] ?(?:(?:gm|blind|self|public|b)?roll|gmr|gr|br|sr|pr|r)|roll)(?:(?!{LETTER})|(?=[dwt][0-9%]))"
)
LABEL = re.compile(r"\[(?![\[:<>=])([^\[\]\n]*)\]")
CAPTION = re.compile(rf"\{{({LETTER}{{2}}[^{{}}\n]*)\}}")
ADVANTAGE = re.compile(rf"(?:with +|at +)?(?P<kind>adv(?:antage)?|dis(?:adv(?:antage)?)?)(?!{LETTER})")
DASH_IS_MINUS = "The dash is read as a minus."
_TITLE = re.compile(rf"({LETTER}(?:{LETTER}|[ '-])*):")
_REPEATS = re.compile(r"(?<=[0-9])#(?=[0-9]*d[0-9%f])")
_COMMENT = re.compile(r"#([^\n]*)")
_LAST_PUNCTUATION = re.compile(r"[.;,](?=\s*(?:$|#))")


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

    @property
    def name(self) -> str:
        return self.comment or ", ".join(dict.fromkeys(filter(None, self.labels)))

    def read_opening(self) -> None:
        scanner = self.scanner
        scanner.peek()
        scanner.take(COMMAND)
        scanner.peek()
        if match := scanner.take(_TITLE) or scanner.take(LABEL):
            self.labels.append(scanner.typed(*match.span(1)))

    def read_caption(self) -> None:
        """Foundry names an inline roll as in [[/r 2d6]]{Damage}."""
        if match := self.scanner.take(CAPTION):
            self.labels.append(self.scanner.typed(*match.span(1)))

    def read_trailing(self, term: Span) -> None:
        """All that may follow a complete term before the next operator."""
        scanner = self.scanner
        while scanner.peek():
            if match := scanner.take(LABEL):
                self.labels.append(scanner.typed(*match.span(1)))
                self.term_labels.append((term, self.labels[-1]))
            elif match := scanner.take(_COMMENT):
                self._refuse_repeats(match.start())
                self.comment = scanner.typed(*match.span(1))
            elif match := scanner.take(ADVANTAGE):
                if self.pending_advantage:
                    raise scanner.refusal("Advantage or disadvantage is given twice. Keep one.", match.start())
                self.pending_advantage = "kh" if match["kind"][0] == "a" else "kl", match.span()
            elif not scanner.take(_LAST_PUNCTUATION):
                return

    def _refuse_repeats(self, start: int) -> None:
        scanner = self.scanner
        if _REPEATS.match(scanner.text, start) and (times := scanner.text[:start].split()[-1]).isdigit():
            roll = scanner.typed(start + 1)
            meaning = f"the sum of {times} {'roll' if times == '1' else 'rolls'}"
            repeated = scanner.splice(0, scanner.at, f"repeat({times}, {roll})", meaning)
            once = scanner.splice(0, scanner.at, roll, "one roll")
            message = "Some bots repeat a roll with #, but here it starts a comment."
            raise scanner.refusal(message, start, repeated, once, stop=start + 1)
