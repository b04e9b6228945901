"""What a pasted attack line says beyond its damage."""

import re

from oddsmith.errors import errors_for_field
from oddsmith.notation.parsing.scanner import folded
from oddsmith.notation.reading import Reading, attack_bonus_of, parse, parts_of

_FIFTH_EDITION = re.compile(r"\bto\s+hit\b|\battack\s+roll\W*:")
_ON_A_MISS = re.compile(r"(?<!or )\bmiss[*_]*:[\s*_]*(?:[0-9]{1,3} \(([-+ 0-9d]{3,20})\)|([0-9]{1,3}))\s+\w+\s+damage")
_PATHFINDER = re.compile(r"\bdamage\W*$")
_DEADLY = re.compile(r"\bdeadly\W{1,3}([0-9]{0,2}d[0-9]{1,2})\b")
_AGILE = re.compile(r"\bagile\b")


def options_in(damage: object) -> dict[str, int | str]:
    """The arguments of `attack` that this damage gives. There are none unless it is a whole attack line."""
    if not isinstance(damage, str) or not damage.strip():
        return {}
    with errors_for_field("damage"):
        reading = parse(damage)
    if (bonus := attack_bonus_of(reading)) is None:
        return {}
    opening = opening_of(damage, reading)
    # With no sign in the opening, the bonus follows the damage, as "+5 to hit".
    if _FIFTH_EDITION.search(opening) or not {"+", "-"} & {*opening}:
        miss = _ON_A_MISS.search(folded(damage))
        return {"modifier": bonus, "rules": "5e", **({"on_miss": miss[1] or miss[2]} if miss else {})}
    if not _PATHFINDER.search(opening):
        return {"modifier": bonus}
    deadly, penalty = _DEADLY.search(opening), 4 if _AGILE.search(opening) else 5
    return {
        "modifier": bonus,
        "rules": "pf2e",
        "penalty": penalty,
        **({"critical_damage": deadly[1]} if deadly else {}),
    }


def opening_of(text: str, reading: Reading) -> str:
    """What stands before the roll, in lower case."""
    return folded(text[: next((start for kind, start, _ in parts_of(reading) if kind == "roll"), 0)])
