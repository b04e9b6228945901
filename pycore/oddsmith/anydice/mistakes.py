"""Better cures for the slips that people make most, told from the text around an error."""

import re

from oddsmith.errors import LimitError, OddsmithError

_SLIPS = [
    (re.compile(pattern), message)
    for pattern, message in {
        r"(?<![A-Z_])\d*D\d+": "Dice are written with a small d, as in 3d6. Capitals make a variable.",
        r"[A-Z][a-z]{2,}": "Keywords and function names are in small letters, and variables all in capitals.",
        r"dF\b": "There is no dF. Write a Fudge die as d{-1..1}.",
        r"d\d+(?:k[hl]?|d[hl])\d*\b": "To keep dice, write [highest 3 of 4d6], or use the dice calculator's notation.",
        r"==|&&|\|\|": "Write this operator once: =, & or |.",
        r"//|/\*": "A comment stands between two backslashes, as in \\ this \\. Division is a single /.",
        r"over\s+\w+\s*\.\.": "A range goes in braces, as in loop N over {1..5}.",
    }.items()
]
_AROUND = 24


def explain(error: OddsmithError, program: str) -> None:
    """Give an error a better message, if it lies on a known slip."""
    if error.span is None or isinstance(error, LimitError):
        return
    start, stop = error.span
    if stop - start > _AROUND or not ("needs" in error.message or "no value yet" in error.message):
        return
    for pattern, message in _SLIPS:
        for match in pattern.finditer(program, max(0, start - _AROUND), stop + _AROUND):
            if match.start() <= start < match.end():
                error.message, error.args, error.span = message, (message,), match.span()
                return
