"""Notes and offers for a pasted attack line."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from oddsmith.budget import Budget
from oddsmith.calculators.report import Offer, Remark
from oddsmith.errors import OddsmithError
from oddsmith.games.attack_lines import opening_of, options_in
from oddsmith.notation.reading import Reading, attack_bonus_of

_NOT_COUNTED = re.compile(r"\b(fatal|forceful|sweep|backswing|backstabber|twin)\b")
_SIGNED_NUMBER = re.compile(r"[-+][0-9]{1,2}\b")
_LABELS = {
    "modifier": "attack bonus",
    "rules": "rule set",
    "penalty": "penalty",
    "critical_damage": "extra on a critical hit",
    "on_miss": "on a miss",
}


def implied_inputs(inputs: Mapping[str, str]) -> dict[str, str]:
    # A refusal is left to the report, which says more of it.
    with suppress(OddsmithError), Budget():
        return _as_inputs(options_in(inputs.get("damage")))
    return {}


def offer_to_open(text: str, reading: Reading) -> Iterator[Remark]:
    """For the dice calculator, which gives only the damage of a hit."""
    if attack_bonus_of(reading) is not None:
        inputs = {"damage": text.strip(), **_as_inputs(options_in(text))}
        offer = Offer("Open it as an attack", tuple(inputs.items()), "../attack/")
        yield Remark("This is the damage of a hit. An attack has misses too.", (), "expression", offer=offer)


def remarks_on_line(reading: Reading, options: Mapping[str, int | str], values: Mapping[str, Any]) -> Iterator[Remark]:
    """Where the inputs differ from the line in the damage field, and what of the line they cannot hold."""
    opening = opening_of(values["damage"], reading)
    if not options:
        if values["modifier"] is None and (number := _SIGNED_NUMBER.search(opening)):
            yield Remark(f"The attack bonus is taken as 0. If it is {number[0]}, give that.", (), "damage")
        return
    typed = _as_inputs(values)
    if differing := {name: value for name, value in _as_inputs(options).items() if value != typed[name]}:
        offer = Offer("Fill the form from the line", tuple(differing.items()))
        given = [f"{_LABELS[x]} {value or 'none'}" for x, value in differing.items() if values[x] is not None]
        words = f"The answer goes by your inputs, and the line differs: {', '.join(given)}."
        yield Remark(words if given else "The attack bonus is taken from the line.", (), "damage", offer=offer)
    if "rules" not in options:
        words = "A line from D&D 3.5 or Pathfinder 1 gives only its first bonus and its damage. Its rules for critical"
        yield Remark(f"{words} hits and later attacks are not among ours.", (), "damage")
    elif options["rules"] == "pf2e" and (traits := dict.fromkeys(_NOT_COUNTED.findall(opening))):
        yield Remark(f"These traits are not counted: {', '.join(traits)}.", (), "damage")


def _as_inputs(values: Mapping[str, object]) -> dict[str, str]:
    return {name: "" if value is None else str(value).strip() for name, value in values.items()}
