"""Signs that join a roll as the grammar reads them, but that in prose may be punctuation or start another figure."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from oddsmith.notation.finding.candidates import UNIT, Candidate, clause_after
from oddsmith.notation.finding.tokens import Token
from oddsmith.notation.parsing.annotations import DASH_IS_MINUS

_PRICE_OR_WEIGHT = re.compile(r"[gscpe]p|lbs?|kg")
_WHICH_DASH = "The dash may be punctuation, or a minus."
_MULTIPLIERS = {"2", "3", "4"}


class LooseSign(NamedTuple):
    at: int
    without: Sequence[int]
    """The roll's tokens, if the sign is no part of it."""
    reading: str
    """What a note says of the answer."""
    question: str
    """What a refusal says."""


def loose_sign(text: str, tokens: Sequence[Token], roll: Candidate) -> LooseSign | None:
    """The first such sign that no bracket holds."""
    if not roll.has_dice:
        return None
    first_dice, depth = next(at for at in roll.kept if tokens[at].kind == "dice"), 0
    for place, at in enumerate(roll.kept):
        token, before, after = tokens[at], roll.kept[:place], roll.kept[place + 1 :]
        depth += (token.kind == "open") - (token.kind == "close")
        if depth or token.kind not in {"sign", "joiner"}:
            continue
        if at < first_dice:
            if token.text == "-" and _ends_a_name(tokens, at, roll.kept[0]):
                return LooseSign(at, after, DASH_IS_MINUS, _WHICH_DASH)
        elif tokens[at + 1].kind == "number" and (sign := _after_dice(text, tokens, at, before)):
            return sign
    return None


def _ends_a_name(tokens: Sequence[Token], at: int, first: int) -> bool:
    """As in "+5 to hit - 1d6" and "Longsword +5 - 1d8"."""
    is_spaced = tokens[at].stop < tokens[at + 1].start
    return tokens[at - 1].kind == "word" or (is_spaced and tokens[first - 1].kind in {"word", "measure", "comma"})


def _after_dice(text: str, tokens: Sequence[Token], at: int, before: Sequence[int]) -> LooseSign | None:
    sign, number, noun = tokens[at : at + 3]
    typed, is_attached = text[sign.start : number.stop], sign.stop == number.start
    has_unit = bool(UNIT.fullmatch(noun.text) or _PRICE_OR_WEIGHT.fullmatch(noun.text))
    if sign.text == "-" and has_unit and not is_attached and tokens[at - 1].text != noun.text:
        # In "2d4 - 1 rounds" the unit is that of the whole roll. Ranges and prices are round numbers.
        if tokens[at - 1].kind in {"word", "close"} or number.text.endswith(("0", "5")):
            return LooseSign(at, before, DASH_IS_MINUS, _WHICH_DASH)
    elif sign.text in {"x", "*"} and text[sign.start] != "*":
        if number.text in _MULTIPLIERS and is_attached and not has_unit:
            question = f"{typed} may multiply the roll, or be a weapon's multiplier for critical hits."
            return LooseSign(at, before, f"{typed} multiplies the roll, and not only a critical hit.", question)
    elif sign.text in {"+", "-"} and is_attached and _is_other_figure(text, tokens, at, before):
        question = f"{typed} may be part of the roll, or another figure."
        return LooseSign(at, before, f"{typed} is counted as part of the roll.", question)
    return None


def _is_other_figure(text: str, tokens: Sequence[Token], at: int, before: Sequence[int]) -> bool:
    """An attack bonus, a table's next cell, or a figure with a name of its own, as in "(4d8+12) Fort +7"."""
    between = tokens[before[-1] + 1 : at]
    if clause_after(tokens, at + 2).startswith("to hit"):
        return not any(tokens[each].text.endswith("d20") for each in before)
    is_named = tokens[at - 1].kind == "word" and (
        tokens[before[-1]].kind == "close" or any(token.kind == "comma" for token in between)
    )
    return is_named or "\t" in text[tokens[before[-1]].stop : tokens[at].start]
