"""Cutting a text into pieces of notation, words and punctuation, in one pass."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from oddsmith.notation.parsing.annotations import ADVANTAGE, CAPTION, COMMAND, CRITICAL, LABEL, WORD
from oddsmith.notation.parsing.dialects import MINUS_END, SPELLED
from oddsmith.notation.parsing.modifiers import NAMES, ONLY_MODIFIERS, SPACED
from oddsmith.notation.parsing.phrases import HALF_OF, PHRASES
from oddsmith.notation.parsing.scanner import LETTER, folded


class Token(NamedTuple):
    kind: str
    text: str
    start: int
    stop: int


def _unnamed(*patterns: re.Pattern[str]) -> str:
    return "|".join(re.sub(r"\(\?P<\w+>", "(?:", pattern.pattern) for pattern in patterns)


_SIDES = rf"(?:[0-9]+|%|f{ONLY_MODIFIERS}|(?=[({{]))"
_AFTER_VALUE = r"(?:(?<=[0-9)}!%\]])|(?<=df))"
_BONUS = r"[-+] ?[0-9]{1,2}(?: ?/ ?[-+][0-9]{1,2}){0,20}"
_WHOLE_DAMAGE = r"d(?!20|100)[0-9]{1,2} ?[-+] ?[0-9]{1,3}"

# The first kind that matches wins.
_KINDS = {
    "space": r"\s(?<![0-9)}!%\]f] )",
    "modifier": rf"{_AFTER_VALUE}(?:(?:(?:{NAMES}){{1,4}}(?!{LETTER})|!!?(?!=)(?:p{ONLY_MODIFIERS})?){{1,9}}"
    rf"|(?= ){_unnamed(SPACED)}|(?:{_unnamed(MINUS_END)}))",
    "command": rf"(?:^\s*|(?<=\[\[) *){COMMAND.pattern}",
    "label": rf"{LABEL.pattern}|(?<=\]\]){CAPTION.pattern}",
    "comment": r"#[^\n]*",
    "critical": rf"{CRITICAL.pattern}|(?<![-+0-9])1[1-9]-20 ?/? ?[*x][2-6]"
    r"|(?:(?<=[,;(])|(?<=[,;] ))crit(?:ical)?:? ?[*x][2-6](?![0-9])"
    r"|crit(?:ical)?(?: range)?:? ?1[1-9]-20(?: ?/? ?[*x][2-6])?"
    r"|&\{[^{}]*\}",
    "half": HALF_OF.pattern,
    "phrase": rf"(?<!{LETTER})(?:{_unnamed(ADVANTAGE, *SPELLED, *PHRASES)})",
    "dice": rf"(?!(?<=on )d20 tests\b)"  # the 2024 rules' name for all checks, saves and attacks
    rf"(?:[0-9]+ *)?(?:d *|[wt](?! ))(?<!{LETTER}[dwt]){_SIDES}|[0-9]+[wt] +[0-9]+",
    "measure": rf"[0-9]+(?:(?:st|nd|rd|th)(?!{LETTER})|-(?!df|min|max|abs|ceil|floor|round\()(?={LETTER}{{2}}))"
    r"|(?:dc|ac|cr|level|stage|recharge) ?[0-9]+(?:-[0-9]|(?! ?d ?[0-9]|[0-9]))",
    "number": rf"[0-9]+(?:\.[0-9]+|(?:,[0-9]{{3}})+)?|(?<!{LETTER})\.[0-9]+",
    "function": r"(?:abs|min|max|floor|ceil|round)(?= *\( *[-({0-9dmafcr])",
    "joiner": rf"plus(?: +(?:an +(?:extra|additional)|another))?(?!{LETTER})|(?:and|minus|times)(?!{LETTER})"
    rf"|x(?!{LETTER})|x(?=d[0-9])",
    "code": rf"{LETTER}{{1,40}}[0-9]\w*",
    "word": WORD.pattern,
    "sign": r"[-+*/]|[<>=≤≥≠]+|!=|\.\.+(?= *-?[0-9])",
    "open": r"[({]|\[\[",
    "close": r"[)}]|\]\]",
    "comma": ",",
    "colon": ":",
    "stop": r"[.;!?]",
    "gap": r"\s",
    "symbol": r".",
}
_TOKEN = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in _KINDS.items()))
_EMPHASIS = re.compile(r"(?<![\w)*])([*_]{1,3})[^\s*_](?:[^*\n]{0,80}?(?<!\s))([*_]{1,3})(?![\w(*])")
_DASH = re.compile(
    rf"(?<={LETTER}{{2}})(?:—| [–—](?= ))|(?:—|(?<= )[–—] )(?={LETTER}{{2}})"
    r"| [-–—](?= [0-9]{1,3}(?:/[0-9]{1,2}0\b|[- ]?f(?:oo|ee)?t\.?[- ](?:radius|cone|line|cube|sphere|range|reach)))"
)
_NEXT_CELL = re.compile(r"(?<=\w)(?<!plus|inus|imes)(?<!and) *\t\s*(?=[0-9])")
_SIGNED = re.compile(rf"(?<![0-9)]){_BONUS}(?![0-9]| ?d[0-9])")
_ATTACK_BONUS = re.compile(
    rf"(?<![0-9)]) ?({_BONUS})(?= +(?:to hit(?! *[-+]| plus|\W*$)|melee|ranged|touch)\b)"
    rf"|(?<={LETTER}) +({_BONUS})(?= *\( *[0-9]*d[0-9]"
    r"| *(?:\[[^][]{0,20}\] *)?(?:\((?:[^()]|\([^()]{0,120}\)){0,200}\) *){0,3},? +damage:? +[0-9])"
    rf"|(?:(?<={LETTER}) +|(?<=\|) *)({_BONUS})(?=[ |]{{1,3}}[0-9]{{1,2}}{_WHOLE_DAMAGE})"
    rf"|(?<=attack roll:) +({_BONUS})(?![0-9]| ?d[0-9])"
)
_LATER_ATTACK_BONUS = re.compile(rf"{_WHOLE_DAMAGE}(?: {LETTER}{{1,20}}){{1,2}}[,;| (]{{1,3}}({_BONUS})(?= to hit\b)")
"""As in "1d8+3 slashing, +5 to hit". With less before it, it may be a bonus to these dice."""
_ECHO = re.compile(r"\b([0-9]{1,3}d[0-9]{1,3}(?: ?[-+] ?[0-9]{1,3})?) (\(\1\))")
"""Some notes print a roll again in brackets, as a button."""
_DICE = re.compile(rf"(?<!{LETTER})[dwt] ?[0-9%]")


def tokens_of(original: str) -> list[Token]:
    """Every piece but the spaces, with a "start" before them and an "end" after."""
    text = _without_markup(original)
    bonuses, tokens, at = _attack_bonuses(text), [Token("start", "", 0, 0)], 0
    while at < len(text):
        match = _TOKEN.match(text, at)
        assert match, "any character is a symbol"
        kind, stop = ("bonus", bonuses[at]) if at in bonuses else (str(match.lastgroup), match.end())
        if kind not in {"space", "gap"}:
            piece = text[at:stop].lstrip()
            tokens.append(Token(kind, piece.rstrip(), stop - len(piece), stop - len(piece) + len(piece.rstrip())))
        at = stop
    return [*_with_stray_closers(tokens), Token("end", "", len(text), len(text))]


def _with_stray_closers(tokens: list[Token]) -> Iterator[Token]:
    """A bracket that closes nothing is only a symbol."""
    depth = 0
    for token in tokens:
        depth += (token.kind == "open") - (token.kind == "close")
        yield token._replace(kind="symbol") if depth < 0 else token
        depth = max(depth, 0)


def _without_markup(original: str) -> str:
    """Markdown's stars are no products. A long dash beside a word is no minus, nor is any before a range or area."""
    marks = [span for match in _EMPHASIS.finditer(original) for span in (match.span(1), match.span(2))]
    marks += [match.span(2) for match in _ECHO.finditer(original)]
    characters = list(folded(original).replace("\n", "\n" if "#" in original else " "))
    for start, stop in marks:
        characters[start:stop] = " " * (stop - start)
    for match in _DASH.finditer(original):
        characters[match.start() : match.end()] = ",".ljust(len(match[0]))
    for match in _NEXT_CELL.finditer(original):
        characters[match.end() - 1] = "|"
    return "".join(characters)


def _attack_bonuses(text: str) -> dict[int, int]:
    """Where each starts and stops. Most attack lines have one before any dice, and no signed number there is a term."""
    spans, dice = [match.span(match.lastindex or 0) for match in _ATTACK_BONUS.finditer(text)], _DICE.search(text)
    if not spans or (dice and dice.start() < spans[0][0]):
        return dict(match.span(1) for match in _LATER_ATTACK_BONUS.finditer(text))
    return dict([*(match.span() for match in _SIGNED.finditer(text, 0, spans[0][0])), *spans])
