"""The d20 saving throw."""

from dataclasses import dataclass

from oddsmith.budget import Budget, Limits
from oddsmith.errors import OddsmithError, errors_for_field
from oddsmith.exact.bounds import Value
from oddsmith.exact.distribution import Distribution
from oddsmith.exact.shortcuts import replace_outcome
from oddsmith.games.arguments import (
    allow_numbers,
    bonus_roll,
    is_blank,
    optional_roll,
    require_choice,
    require_flag,
    require_numbers,
)
from oddsmith.games.d20 import ROLLS, D20Roll, Degree
from oddsmith.notebook import Charted

RULES = ("classic", "5e", "pf2e")
MINIMUMS = {"hp": 1}


@dataclass(frozen=True, kw_only=True)
class SavingThrow(Charted):
    """What `saving_throw` gives."""

    rules: str
    """The rule set used."""
    success: Value
    """Critical successes included."""
    critical_success: Value
    """Only pf2e has critical results. Under other rules this is 0."""
    critical_failure: Value
    """Likewise 0 outside pf2e."""
    damage: Distribution
    """The damage taken: a certain 0 if none was given."""
    drop: Value | None
    """The chance of taking `hp` or more, or None if no `hp` was given."""


@dataclass(frozen=True)
class Save(D20Roll):
    """With Evasion, which in pf2e changes the Degree itself."""

    evasion: bool = False

    def degrees(self, face: int | None = None) -> Distribution:
        degrees = super().degrees(face)
        if self.evasion and self.rules == "pf2e":
            return degrees.map(lambda step: Degree.CRITICAL_SUCCESS if step == Degree.SUCCESS else step)
        return degrees


def saving_throw(
    dc: int,
    modifier: int = 0,
    *,
    roll: str = "straight",
    bonus: str | Distribution = "",
    rules: str = "classic",
    lucky: bool = False,
    damage: str | Distribution = "",
    on_success: str = "half",
    evasion: bool = False,
    hp: int | None = None,
    limits: Limits | None = None,
) -> SavingThrow:
    """The chance that a d20, plus `modifier`, plus the dice of `bonus`, saves against `dc`, and what follows.

    >>> saving_throw(15, 2, rules="5e", damage="8d6").damage.mean
    Fraction(223, 10)
    """
    require_numbers(MINIMUMS, dc=dc, modifier=modifier)
    require_choice("roll", roll, ROLLS)
    require_choice("rules", rules, RULES)
    require_choice("on_success", on_success, ("half", "none"))
    require_flag("lucky", lucky)
    require_flag("evasion", evasion)
    allow_numbers(MINIMUMS, hp=hp)
    if hp is not None and is_blank(damage):
        raise OddsmithError("Hit points need damage to lose them to. Give the damage, such as 8d6.", field="damage")
    with Budget(limits):
        with errors_for_field("bonus"):
            degrees = Save(dc, modifier, roll, bonus_roll(bonus), rules, lucky, evasion=evasion).degrees()
        with errors_for_field("damage"):
            taken = degrees.map(damage_by_degree(damage, rules, on_success, evasion).__getitem__)
            return SavingThrow(
                rules=rules,
                success=degrees.at_least(Degree.SUCCESS),
                critical_success=degrees.exactly(Degree.CRITICAL_SUCCESS),
                critical_failure=degrees.exactly(Degree.CRITICAL_FAILURE),
                damage=taken,
                drop=None if hp is None else taken.at_least(hp),
            )


def damage_by_degree(damage: str | Distribution, rules: str, on_success: str, evasion: bool) -> dict[int, Distribution]:
    whole, none = optional_roll("damage", damage).clamp(low=0), Distribution([0])
    # In Pathfinder half of 1 is 1.
    half = (replace_outcome(whole, 1, 2) if rules == "pf2e" else whole) // 2
    saved = half if on_success == "half" else none
    if rules == "pf2e":
        return dict(zip(Degree, (2 * whole, whole, saved, none), strict=True))
    if evasion and on_success == "half":
        return {Degree.FAILURE: half, Degree.SUCCESS: none}
    return {Degree.FAILURE: whole, Degree.SUCCESS: saved}
