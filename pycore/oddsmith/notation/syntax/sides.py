"""Reading the sides of a die: a number, % or F, or a list of faces."""

import re

from oddsmith.notation.syntax.scanner import Scanner
from oddsmith.notation.syntax.statements import skip_blank
from oddsmith.notation.tree import FUDGE, Chain, Dice, Faces, Keep, Kind, Name, Negate, Node, Number, Symbols, Word
from oddsmith.notation.walking import descendants

_DIGIT_DICE = frozenset([66, 666])
"""Some games read these as six-sided dice, one for each digit."""
_NUMBERED = re.compile(r"([1-9][0-9]{0,8})d(?!66)([1-9][0-9]{0,8})(?![0-9.])")
"""Without the numbers that get a note or a refusal."""
_FACE = re.compile(r" *([-+]?) *(?=[0-9])")
_QUOTE = re.compile(r"""\s*["']""")
_QUOTED = re.compile(r""""([^"\n]*)"|'([^'\n]*)'""")
THROUGH = re.compile(r" *(?:\.\.\.?|…)")


def read_numbered(scanner: Scanner) -> tuple[Number, Number] | None:
    """The number and the sides of dice such as 4d6. Most are written so, and one token is read sooner than three."""
    dice = not scanner.names and _NUMBERED.match(scanner.text, scanner.at)
    if not dice or len(dice[0]) > scanner.limits.digits:
        return None
    scanner.at = dice.end()
    return Number(int(dice[1]), span=dice.span(1)), Number(int(dice[2]))


def read_sides(scanner: Scanner, start: int) -> Node | Faces:
    """The sides of the dice that begin at `start`, unless they are in brackets."""
    character, at = scanner.peek(), scanner.at
    if character == "{" and _QUOTE.match(scanner.text, at + 1):
        return _symbols(scanner)
    if character == "{":
        return _faces(scanner)
    if character in "%f" and at not in scanner.tokens:
        scanner.at += 1
        return Number(100) if character == "%" else FUDGE
    count = scanner.amount()
    if not isinstance(count, int):
        return count.meaning if isinstance(count, Name) and isinstance(count.meaning, Kind) else count
    if count == 0:
        percentile = scanner.splice(at, scanner.at, "100", "a percentile die") if scanner.at - at == 2 else ""
        raise scanner.refusal("A die needs at least 1 side.", start, percentile)
    if count in _DIGIT_DICE:
        _note_digits(scanner, count, start, at)
    return Number(count)


def _note_digits(scanner: Scanner, count: int, start: int, sides_start: int) -> None:
    digits = "d6*10+d6" if count == 66 else "d6*100+d6*10+d6"
    dice = scanner.text[start:sides_start].rstrip(" dwt") or "1"
    if dice != "1":
        digits = digits.replace("d6", f"{dice}d6")
    whole = scanner.typed(start) == scanner.original.strip()
    scanner.note(
        f"d{count} has {count} faces here. Some games read six-sided dice as its digits.",
        scanner.splice(start, scanner.at, digits if whole else f"({digits})", "dice as digits"),
    )


def _faces(scanner: Scanner) -> Number | Faces:
    start = scanner.at
    runs: list[tuple[int, int]] = []
    while scanner.peek() == ("," if runs else "{"):
        scanner.at += 1
        at, first = scanner.at, _face(scanner)
        last = _face(scanner) if scanner.take(THROUGH) else first
        if last < first:
            mended = scanner.splice(at, scanner.at, f"{last}..{first}", "low to high")
            raise scanner.refusal("A run of faces goes from low to high.", at, mended)
        runs.append((first, last))
    if scanner.peek() != "}":
        raise scanner.refusal("Faces are whole numbers with commas between them, closed by }, as in d{1,1,2}.", start)
    scanner.at += 1
    return Number(runs[0][1]) if len(runs) == 1 and runs[0][0] == 1 else Faces(tuple(runs))


def refuse_unclear_top(scanner: Scanner, kind: Kind, start: int) -> None:
    """A bare ! needs the top face, which a range gives exactly only for sums and keeps of plain dice."""
    for node in descendants(kind):
        is_plain = isinstance(node, Dice) and not node.count and all(isinstance(x, Keep) for x in node.modifiers)
        if not (
            is_plain or isinstance(node, Kind | Number | Name | Negate) or (isinstance(node, Chain) and node.is_sum)
        ):
            raise scanner.refusal(f"Say on which faces this kind of die explodes, as in 3 {kind.name}!>=6.", start)


def read_word(scanner: Scanner) -> Word | None:
    if not (quoted := scanner.take(_QUOTED)):
        return None
    scanner.expect_formula()
    return Word(_inside(scanner, quoted), span=quoted.span())


def _inside(scanner: Scanner, quoted: re.Match[str]) -> str:
    return " ".join(scanner.typed(quoted.start() + 1, quoted.end() - 1).split())


def _symbols(scanner: Scanner) -> Symbols:
    scanner.expect_formula()
    start, faces = scanner.at, list[str]()
    while scanner.peek() == ("," if faces else "{"):
        scanner.at = skip_blank(scanner.text, scanner.at + 1)
        if not (face := scanner.take(_QUOTED)):
            raise scanner.refusal('If one face is in quotes, all must be, as in d{"", "hit", "2 hit"}.', scanner.at)
        faces.append(_inside(scanner, face))
    scanner.at = skip_blank(scanner.text, scanner.at)
    if scanner.peek() != "}":
        raise scanner.refusal('Faces have commas between them, and are closed by }, as in d{"", "hit"}.', start)
    scanner.at += 1
    return Symbols(tuple(faces), span=(start, scanner.at))


def _face(scanner: Scanner) -> int:
    sign = scanner.take(_FACE)
    if not sign:
        raise scanner.refusal("A face is a whole number, as in d{1,1,2} or d{0..9}.", scanner.at)
    return -scanner.number() if sign[1] == "-" else scanner.number()
