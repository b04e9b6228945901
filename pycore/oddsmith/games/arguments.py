"""Checks on a game's arguments. Each refusal names its field."""

from collections.abc import Collection

from oddsmith.errors import OddsmithError, blaming
from oddsmith.exact.distribution import law_of
from oddsmith.exact.finite import constant
from oddsmith.exact.recipe import Law
from oddsmith.notation.reading import dice


def require_number(field: str, value: object, least: int | None = None, reason: str = "") -> None:
    if not isinstance(value, int) or isinstance(value, bool):
        raise OddsmithError(f"Give a whole number, not {type(value).__name__}.", field=field)
    if least is not None and value < least:
        raise OddsmithError(f"{reason or 'That is too low.'} Use {least} or more.", field=field)


def require_choice(field: str, value: object, choices: Collection[object]) -> None:
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        *others, last = map(str, choices)
        raise OddsmithError(f"Choose {', '.join(others)} or {last}.", field=field)


def require_flag(field: str, value: object) -> None:
    if value not in (True, False):
        raise OddsmithError("Give True or False.", field=field)


def optional_roll(field: str, text: str) -> Law:
    """The odds of some dice notation, or a certain 0 if it is blank."""
    if isinstance(text, str) and not text.strip():
        return constant(0)
    with blaming(field):
        return law_of(dice(text))
