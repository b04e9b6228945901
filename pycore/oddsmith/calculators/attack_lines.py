"""What a pasted attack line says beyond its damage, as inputs for the attack form."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from oddsmith.calculators.report import Offer, Remark
from oddsmith.notation.parsing.scanner import folded
from oddsmith.notation.reading import Reading, attack_bonus_of, parts_of

_FIFTH_EDITION = re.compile(r"\bto\s+hit\b|\battack\s+roll\W*:")
_PATHFINDER = re.compile(r"\bdamage\W*$")
_DEADLY = re.compile(r"\bdeadly\W{1,3}([0-9]{0,2}d[0-9]{1,2})\b")
_NOT_COUNTED = re.compile(r"\b(fatal|forceful|sweep|backswing|backstabber|twin)\b")
_LABELS = {"modifier": "attack bonus", "rules": "rule set", "penalty": "penalty", "critical_damage": "critical damage"}


def offer_to_open(text: str, reading: Reading) -> Iterator[Remark]:
    """For the dice calculator, which gives only the damage of a hit."""
    if inputs := _inputs(text, reading):
        offer = Offer("Open it as an attack", (("damage", text.strip()), *inputs.items()), "../attack/")
        yield Remark(
            "This is the damage of a hit. The attack calculator counts misses too.", (), "expression", offer=offer
        )


def remarks_on_line(reading: Reading, values: Mapping[str, Any]) -> Iterator[Remark]:
    """Where the form differs from the line in its damage field, and what of the line it cannot hold."""
    inputs, opening = _inputs(values["damage"], reading), _opening(values["damage"], reading)
    if not inputs:
        return
    if differing := {name: value for name, value in inputs.items() if value != _as_typed(values[name])}:
        offer = Offer("Fill the form from the line", tuple(differing.items()))
        if list(differing) == ["modifier"] and values["modifier"] is None:
            yield Remark(f"The attack bonus, {int(inputs['modifier']):+}, is the line's.", (), "damage", offer=offer)
        else:
            named = [name for name in differing if values[name] is not None]
            given = ", ".join(f"{_LABELS[name]} {differing[name] or 'none'}" for name in named)
            yield Remark(f"The answer goes by the form, and the line differs: {given}.", (), "damage", offer=offer)
    if "rules" not in inputs:
        words = "A line from D&D 3.5 or Pathfinder 1 gives only its first bonus and its damage. Its rules for critical"
        yield Remark(f"{words} hits and later attacks are not among ours.", (), "damage")
    elif inputs["rules"] == "pf2e" and (traits := dict.fromkeys(_NOT_COUNTED.findall(opening))):
        yield Remark(f"These traits are not counted: {', '.join(traits)}.", (), "damage")


def _inputs(text: str, reading: Reading) -> dict[str, str]:
    """None at all if it is no attack line."""
    if (bonus := attack_bonus_of(reading)) is None:
        return {}
    inputs, opening = {"modifier": str(bonus)}, _opening(text, reading)
    if _FIFTH_EDITION.search(opening):
        return inputs | {"rules": "5e"}
    if not _PATHFINDER.search(opening):
        return inputs
    deadly, penalty = _DEADLY.search(opening), "4" if re.search(r"\bagile\b", opening) else "5"
    return inputs | {"rules": "pf2e", "penalty": penalty, "critical_damage": deadly[1] if deadly else ""}


def _opening(text: str, reading: Reading) -> str:
    """What stands before the damage."""
    return folded(text[: next((start for kind, start, _ in parts_of(reading) if kind == "roll"), 0)])


def _as_typed(value: object) -> str:
    return "" if value is None else str(value).strip()
