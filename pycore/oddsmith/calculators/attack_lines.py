"""Notes and offers for a pasted attack line."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from oddsmith.budget import Budget
from oddsmith.calculators.d20 import RULE_SETS
from oddsmith.calculators.report import Link, Remark
from oddsmith.errors import OddsmithError
from oddsmith.games.attack_lines import opening_of, options_in
from oddsmith.notation.reading import Reading, attack_bonus_of

_NOT_COUNTED = re.compile(r"\b(fatal|forceful|sweep|backswing|backstabber|twin)\b")
_SIGNED_NUMBER = re.compile(r"[-+][0-9]{1,2}\b")
_WORDS = {
    "modifier": "{} to hit",
    "rules": "{} rules",
    "penalty": "a penalty of {}",
    "critical_damage": "{} extra on a critical hit",
    "on_miss": "{} on a miss",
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
        link = Link("Open it as an attack", "../attack/", tuple(inputs.items()))
        yield Remark("This is the damage of a hit. An attack has misses too.", (), "expression", link=link)


def remarks_on_line(reading: Reading, options: Mapping[str, int | str], values: Mapping[str, Any]) -> Iterator[Remark]:
    """Where the inputs differ from the line in the damage field, and what of the line they cannot hold."""
    opening = opening_of(values["damage"], reading)
    if not options:
        if values["modifier"] is None and (number := _SIGNED_NUMBER.search(opening)):
            yield Remark(f"The attack bonus is taken as 0. If it is {number[0]}, give that.", (), "damage")
        return
    typed, own = _as_inputs(values), _as_inputs(options)
    fills = {name: value for name, value in own.items() if value != typed[name]}
    differing = {name: value for name, value in fills.items() if values[name] is not None}
    taken = {name: value for name, value in own.items() if name not in differing}
    sentences = [f"Taken from the line: {_listed(taken)}."] if taken else []
    sentences += [f"The answer goes by your inputs where the line differs: {_listed(differing)}."] if differing else []
    clears = tuple((name, "") for name in ("critical_damage", "on_miss") if name in taken)
    yield Remark(" ".join(sentences), (), "damage", fills=tuple(fills.items()), clears=clears)
    if "rules" not in options:
        words = "This line gives only its first bonus and its damage. The rules of D&D 3.5 and Pathfinder 1"
        yield Remark(f"{words} for critical hits and later attacks are not among ours.", (), "damage")
    elif options["rules"] == "pf2e" and (traits := dict.fromkeys(_NOT_COUNTED.findall(opening))):
        yield Remark(f"These traits are not counted: {', '.join(traits)}.", (), "damage")


def _listed(inputs: Mapping[str, str]) -> str:
    shown = {
        **inputs,
        "modifier": f"{int(inputs.get('modifier', 0)):+}",
        "rules": RULE_SETS.get(inputs.get("rules", "")),
    }
    return ", ".join(_WORDS[name].format(shown[name]) for name in inputs)


def _as_inputs(values: Mapping[str, object]) -> dict[str, str]:
    return {name: "" if value is None else str(value).strip() for name, value in values.items()}
