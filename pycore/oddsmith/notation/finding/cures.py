"""Rewrites for words that change a roll and that we do not read, where the meaning is near certain."""

import re

from oddsmith.errors import OddsmithError, Rewrite
from oddsmith.notation.parsing.scanner import folded
from oddsmith.notation.words import NUMBERS

_NUMBER = "|".join(["[0-9]{1,9}", *NUMBERS[1:]])
_IN_WORDS = re.compile(rf"(?<!\w)(?:({_NUMBER}|an?) +)?({_NUMBER})[- ]sided +(?:dice|die)")
_LAST_DICE = re.compile(r"(.*?)([0-9]*d[0-9]+)([^d]*)", re.DOTALL)
_HIGH, _LOW = "highest|higher|best", "lowest|lower|worst"

# What the words start with, what then follows the dice, and what that means.
_ON_DICE = [
    (r"(?:ie|i)\b|explod", "!", "explode without end"),
    (r"(?:ie|i)([0-9]+)\b", "!>={}", "explode without end"),
    (r"e\b", "xo", "explode once, as in Dice Maiden"),
    (r"e\b", "!", "explode without end"),
    (r"ir([0-9]+)\b", "rr<={}", "reroll until above it"),
    (rf"(?:keep |take )?(?:the )?(?:{_HIGH})(?: ({_NUMBER}))?\b", "kh{}", "keep the highest"),
    (rf"(?:keep |take )?(?:the )?(?:{_LOW})(?: ({_NUMBER}))?\b", "kl{}", "keep the lowest"),
    (
        rf"(?:discard|without|ignor|remov|exclud|drop)\w* (?:the )?(?:{_LOW})(?: ({_NUMBER}))?\b",
        "dl{}",
        "drop the lowest",
    ),
    (
        rf"(?:discard|without|ignor|remov|exclud|drop)\w* (?:the )?(?:{_HIGH})(?: ({_NUMBER}))?\b",
        "dh{}",
        "drop the highest",
    ),
]
# The same for the whole roll, which stands for {roll}.
_ON_TOTAL = [
    (r"twice\b|double\b(?! [a-z])", "2 * ({roll})", "double the total"),
    (r"twice\b", "repeat(2, {roll})", "roll it twice and add"),
    (r"tripled?\b|thrice\b", "3 * ({roll})", "triple the total"),
    (r"hundred\b", "100 * ({roll})", "that many hundreds"),
    (r"thousand\b", "1000 * ({roll})", "that many thousands"),
    (r"[ad]c ?([0-9]+)\b", "({roll}) >= {}", "the chance to meet it"),
    (r"(?:least|needing) ([0-9]+)\b", "({roll}) >= {}", "the chance to reach it"),
    (r"(?:over|above|beats?|beating) ([0-9]+)\b", "({roll}) > {}", "the chance of more"),
    (r"(?:under|below) ([0-9]+)\b", "({roll}) < {}", "the chance of less"),
    (r"(?:under|most) ([0-9]+)\b", "({roll}) <= {}", "the chance of that or less"),
    (r"squared\b", "r = {roll}; r * r", "the total times itself"),
    (r"doubles\b", "matches({roll}) >= 2", "two dice match"),
    (r"add(?:ing)? ([0-9]+)\b", "{roll} + {}", "add it"),
    (r"subtract(?:ing)? ([0-9]+)\b", "{roll} - {}", "subtract it"),
    (r"multiply (?:it |the \w+ )?by ([0-9]+)\b", "({roll}) * {}", "multiply the total"),
    (r"(?:with |at )?adv", "{roll} adv", "with advantage"),
    (r"(?:with |at )?dis(?:adv|\b)", "{roll} dis", "with disadvantage"),
]


def cures_for(words: str, roll: str, is_before: bool) -> list[Rewrite]:
    """`words` start with the one that was refused, or with the one before a refused number."""
    cures = [
        Rewrite(form.format(*match.groups(), roll=roll), meaning)
        for pattern, form, meaning in _ON_TOTAL
        if (match := re.match(pattern, words)) and not re.search(f"{_HIGH}|{_LOW}", words)
    ]
    if dice := _LAST_DICE.fullmatch(roll.lower()):
        for pattern, form, meaning in _ON_DICE:
            if match := re.match(pattern, words):
                modifier = form.format(*(_digits(each or "1") for each in match.groups()))
                cures.append(Rewrite(roll[: dice.end(2)] + modifier + roll[dice.end(2) :], meaning))
    if is_before and words in NUMBERS and roll[0] in "dD":
        cures.append(Rewrite(_digits(words) + roll, "that many dice"))
    return cures


def spelled_dice(text: str) -> OddsmithError | None:
    """For "two six-sided dice"."""
    match = _IN_WORDS.search(folded(text))
    if not match:
        return None
    dice = _digits(match[1] if match[1] and match[1][0] != "a" else "1") + "d" + _digits(match[2])
    rewrite = Rewrite(dice + text[match.end() :].rstrip(), "the same dice")
    return OddsmithError("Write dice with a d, as in 2d6.", text=text, span=match.span(), rewrites=[rewrite])


def _digits(number: str) -> str:
    return number if number.isdigit() else str(NUMBERS.index(number))
