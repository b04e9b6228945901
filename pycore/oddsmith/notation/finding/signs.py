"""Signs that the grammar would read as arithmetic, but that in prose may be punctuation or belong to something else."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from oddsmith.errors import Rewrite
from oddsmith.notation.finding.candidates import SIZE_OR_PRICE, UNIT, Candidate, clause_after
from oddsmith.notation.finding.tokens import Token
from oddsmith.notation.parsing.annotations import DASH_IS_MINUS

OPENINGS = {"start", "command", "colon", "label"}
"""A roll after one of these opens its text."""
_WHICH_DASH = "The dash may be punctuation, or a minus."
_COUNTED = re.compile(rf"{SIZE_OR_PRICE.pattern}|(?:action|attack|target|creature)s?")
_CRITICAL_MULTIPLIERS = {"2", "3", "4"}


class UnclearSign(NamedTuple):
    at: int
    refusal: str
    note: str | None
    """To go with the answer, where the sign is read as arithmetic after all. None if it never is."""
    others: tuple[Rewrite, ...]
    """The readings in which it is not."""
    product: Rewrite | None = None
    """For an x, which as arithmetic would multiply only the last term."""


def unclear_sign(
    text: str, tokens: Sequence[Token], roll: Candidate, typed: Callable[[Iterable[int]], str]
) -> UnclearSign | None:
    """The first that no bracket holds. `typed` gives the text of some of the roll's tokens."""
    depth, has_dice = 0, False
    for place, at in enumerate(roll.kept if roll.has_dice else ()):
        token = tokens[at]
        depth += (token.kind == "open") - (token.kind == "close")
        has_dice |= token.kind == "dice"
        if depth or token.kind not in {"sign", "joiner"} or at == roll.kept[-1]:
            continue
        before, after = roll.kept[:place], roll.kept[place + 1 :]
        if _parts_choices(tokens, at) and before:
            choices = Rewrite(typed(before), "the first"), Rewrite(typed(after), "the second")
            return UnclearSign(
                at, "The / may stand between two rolls. Choose one, or put spaces around it.", None, choices
            )
        if not has_dice and _ends_a_name(tokens, at, roll.kept[0]):
            return UnclearSign(at, _WHICH_DASH, DASH_IS_MINUS, (Rewrite(typed(after), "the roll after the dash"),))
        if has_dice and tokens[at + 1].kind == "number" and (found := _before_number(text, tokens, at, before, typed)):
            return found
    return None


def _parts_choices(tokens: Sequence[Token], at: int) -> bool:
    """As in "1d8/1d10 slashing"."""
    before, slash, after = tokens[at - 1 : at + 2]
    return slash.text == "/" and after.kind == "dice" and " " not in after.text and after.start - before.stop == 1


def _ends_a_name(tokens: Sequence[Token], at: int, first: int) -> bool:
    """As in "+5 to hit - 1d6" and "Longsword +5 - 1d8"."""
    follows_name = tokens[at].stop < tokens[at + 1].start and tokens[first - 1].kind not in OPENINGS
    return tokens[at].text == "-" and (tokens[at - 1].kind == "word" or follows_name)


def _before_number(
    text: str, tokens: Sequence[Token], at: int, before: Sequence[int], typed: Callable[[Iterable[int]], str]
) -> UnclearSign | None:
    term = text[tokens[at].start : tokens[at + 1].stop]
    if _starts_a_remark(tokens, at):
        messages = _WHICH_DASH, DASH_IS_MINUS
    elif _is_other_bonus(text, tokens, at, before):
        messages = f"{term} may be added to the roll, or be about something else.", f"{term} is part of the roll here."
    # A × is folded to a *, and only the typed * is surely a product.
    elif text[tokens[at].start] in "xX×" and _may_be_critical(tokens, at):
        question = f"{term} may multiply the roll, repeat it, or apply only to critical hits."
        messages = question, f"{term} multiplies here. It could also repeat the roll, or apply only to critical hits."
    else:
        return None
    roll = typed(before)
    without = Rewrite(roll, f"without {term}")
    if term[0] not in "xX×":
        return UnclearSign(at, *messages, (without,))
    repeated = Rewrite(f"repeat({term[-1]}, {roll})", "separate rolls, added")
    return UnclearSign(at, *messages, (without, repeated), Rewrite(f"({roll}) * {term[-1]}", "multiply the total"))


def _starts_a_remark(tokens: Sequence[Token], at: int) -> bool:
    """As in "8d6 - 150 ft" and "8d6 fire - 1 minute". In "2d4 - 1 rounds" the unit is that of the whole roll."""
    before, dash, _, noun = tokens[at - 1 : at + 3]
    is_other_unit = _COUNTED.fullmatch(noun.text) or (UNIT.fullmatch(noun.text) and before.kind == "word")
    return dash.text == "-" and before.stop < dash.start and bool(is_other_unit) and before.text != noun.text


def _may_be_critical(tokens: Sequence[Token], at: int) -> bool:
    times, number, noun = tokens[at : at + 3]
    counts = UNIT.fullmatch(noun.text) or _COUNTED.fullmatch(noun.text) or times.stop < number.start
    return number.text in _CRITICAL_MULTIPLIERS and not (noun.kind == "word" and counts)


def _is_other_bonus(text: str, tokens: Sequence[Token], at: int, before: Sequence[int]) -> bool:
    """An attack bonus, a table's next cell, or one with a name of its own, as in "4d8+12 Fort +7"."""
    sign, number, noun = tokens[at : at + 3]
    last = tokens[before[-1]]
    if sign.text not in {"+", "-"} or last.stop == sign.start or (sign.stop < number.start and tokens[at - 1] == last):
        return False
    if clause_after(tokens, at + 2).startswith("to hit"):
        return not any(tokens[each].text.endswith("d20") for each in before)
    has_comma = any(token.kind == "comma" for token in tokens[before[-1] : at])
    is_complete = last.kind == "close" or (last.kind == "number" and noun.kind != "word")
    is_named = tokens[at - 1].kind == "word" and (has_comma or is_complete) and sign.stop == number.start
    return is_named or "\t" in text[last.stop : sign.start]
