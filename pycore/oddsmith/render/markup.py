"""Text and numbers as HTML. All text from a report passes through here."""

import re
from html import escape

from oddsmith.calculators.report import Cell
from oddsmith.escaping import printable
from oddsmith.render.numbers import format_cell

LONGEST_SHOWN_FRACTION = 12
"""In characters. A longer one would wrap on a phone, so a page keeps it a tap away."""

_EXPONENT = re.compile(r"(?<=10)\^(-?\d+)")
_NOT_PLAIN = re.compile("[&<>\"'^]")
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def text_html(text: str) -> str:
    return escape(printable(text))


def numbers_html(text: str) -> str:
    """Our own text, with its exponents raised. A narrow column may break it before the power, and so not inside it."""
    if not _NOT_PLAIN.search(text):
        return text
    return escape(_EXPONENT.sub(_raised, text)).replace("×", "<wbr>×")


def _raised(exponent: re.Match[str]) -> str:
    return exponent[1].translate(_RAISED)


def cell_html(cell: Cell) -> str:
    return text_html(cell) if isinstance(cell, str) else numbers_html(format_cell(cell))


def small_html(text: str) -> str:
    return f"<small>{numbers_html(text)}</small>" if text else ""
