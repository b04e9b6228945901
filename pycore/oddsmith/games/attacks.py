"""A round of d20 attacks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from typing import Any

from oddsmith.budget import MOST_ATTACKS, Budget, Limits, charge, quadratic_cost
from oddsmith.errors import LimitError, OddsmithError, errors_for_field
from oddsmith.exact.bounds import Value, ends
from oddsmith.exact.distribution import Distribution
from oddsmith.exact.shortcuts import weighted_sum
from oddsmith.games import d20
from oddsmith.games.arguments import (
    allow_numbers,
    bonus_roll,
    is_blank,
    optional_roll,
    require_choice,
    require_flag,
    require_numbers,
)
from oddsmith.games.attack_lines import options_in
from oddsmith.games.d20 import FACES, D20Roll, Degree
from oddsmith.games.weapons import Weapon, damage_roll
from oddsmith.notebook import Charted

ROLLS = (*d20.ROLLS, "triple")
RULES = ("5e", "pf2e")
MINIMUMS = {"attacks": 1, "critical_on": 2, "penalty": 0, "hp": 1}
DEFAULTS: dict[str, Any] = {"modifier": 0, "rules": "5e", "penalty": 5, "critical_damage": "", "on_miss": ""}
"""Of the arguments that an attack line can give."""
_HITS = Degree.SUCCESS, Degree.CRITICAL_SUCCESS


@dataclass(frozen=True, kw_only=True)
class Attack(Charted):
    """What `attack` gives."""

    rules: str
    """The rule set used."""
    hit: Value
    """The chance that the first attack hits, critical hits included."""
    critical: Value
    """The chance that the first attack is a critical hit."""
    damage: Distribution
    """That of the whole round."""
    drop: Value | None
    """The chance of dealing `hp` or more in one round, or None if no `hp` was given."""


@dataclass(frozen=True)
class Round:
    """Some attacks against one target."""

    first: D20Roll
    """The first attack's roll. Its DC is the AC."""
    penalties: tuple[int, ...]
    """One for each attack. A penalty is the same as a higher AC."""
    weapon: Weapon

    def total(self) -> Distribution:
        """The damage of all the attacks."""
        degrees = {each: replace(self.first, dc=self.first.dc + each).degrees() for each in set(self.penalties)}
        one = {penalty: own.map(self.weapon.dealt.__getitem__) for penalty, own in degrees.items()}
        after_a_hit = before_a_hit = Distribution([0])
        if self.weapon.once is None:
            return sum((one[penalty].repeat(count) for penalty, count in Counter(self.penalties).items()), after_a_hit)

        def with_the_rest(step: int) -> Distribution:
            return self.weapon.dealt_at_first[step] + (after_a_hit if step >= Degree.SUCCESS else before_a_hit)

        # These two are the damage still to come, worked out from the last attack back.
        for penalty in reversed(self.penalties[1:]):
            before_a_hit, after_a_hit = degrees[penalty].map(with_the_rest), after_a_hit + one[penalty]
        return degrees[0].map(with_the_rest)

    def averages(self, acs: Sequence[int]) -> list[Value]:
        """The average total against each of many ACs. Averages add up, so this needs no distribution of the total."""
        counts = Counter(self.penalties)
        faced = sorted({ac + penalty for ac in acs for penalty in counts})
        worst, *steps = Degree if self.weapon.rules == "pf2e" else (Degree.FAILURE, *_HITS)
        reaching = dict(zip(faced, zip(*(self.first.against(faced, x) for x in steps), strict=True), strict=True))
        # An attack deals what its worst Degree does, and for each Degree that it reaches, what that adds.
        means = {step: odds.mean for step, odds in self.weapon.dealt.items()}
        added = [means[step] - means[step - 1] for step in steps]
        factors = [len(self.penalties) * means[worst], *(count * each for count in counts.values() for each in added)]
        totals = [weighted_sum(factors, [1, *(p for x in counts for p in reaching[ac + x])]) for ac in acs]
        if self.weapon.once is None:
            return totals
        plain, critical = (self.weapon.dealt_at_first[step].mean - means[step] for step in _HITS)
        from_once: dict[int, Value] = {
            ac: hit * plain + crit * (critical - plain) for ac, (*_, hit, crit) in reaching.items()
        }
        misses = {ac: 1 - hit for ac, (*_, hit, _) in reaching.items()}

        def first_hit(ac: int) -> Value:
            """What `once` adds: by this attack, or if that misses, by a later one."""
            last, *earlier = (ac + penalty for penalty in reversed(self.penalties))
            charge(len(earlier) * quadratic_cost(len(earlier) * ends(misses[ac])[0].denominator.bit_length()))
            return reduce(lambda later, own: from_once[own] + misses[own] * later, earlier, from_once[last])

        return [total + first_hit(ac) for ac, total in zip(acs, totals, strict=True)]


def attack(
    ac: int,
    modifier: int | None = None,
    *,
    damage: str | Distribution,
    roll: str = "straight",
    bonus: str | Distribution = "",
    rules: str | None = None,
    attacks: int = 1,
    critical_on: int = 20,
    critical_damage: str | Distribution | None = None,
    once: str | Distribution = "",
    on_miss: str | Distribution | None = None,
    penalty: int | None = None,
    lucky: bool = False,
    hp: int | None = None,
    limits: Limits | None = None,
) -> Attack:
    """The damage of a round of `attacks`, each a d20 plus `modifier` plus the dice of `bonus`, against `ac`.

    `damage` may be a whole attack line, which then gives what it can of the arguments that are None. Otherwise
    `modifier` is 0, `rules` is "5e", `penalty` is 5, and there is no `critical_damage` or `on_miss`.

    A 5e critical hit throws the dice of `damage` and `once` twice. A Distribution there counts as dice, all of it, so
    give flat damage in a text.

    >>> attack(14, 7, damage="2d6+4", on_miss="4", attacks=2).damage.mean
    Fraction(37, 2)
    """
    optional = {"modifier": modifier, "rules": rules, "penalty": penalty}
    given = optional | {"critical_damage": critical_damage, "on_miss": on_miss}
    with Budget(limits):
        options: dict[str, Any] = (
            DEFAULTS | options_in(damage) | {name: value for name, value in given.items() if value is not None}
        )
        own = round_of(
            ac,
            damage=damage,
            roll=roll,
            bonus=bonus,
            attacks=attacks,
            critical_on=critical_on,
            once=once,
            lucky=lucky,
            **options,
        )
        return result_of(own, hp)


def result_of(attacks: Round, hp: int | None) -> Attack:
    allow_numbers(MINIMUMS, hp=hp)
    with errors_for_field("bonus"):
        degrees = attacks.first.degrees()
    with errors_for_field("damage"):
        damage = attacks.total()
        return Attack(
            rules=attacks.weapon.rules,
            hit=degrees.at_least(Degree.SUCCESS),
            critical=degrees.exactly(Degree.CRITICAL_SUCCESS),
            damage=damage,
            drop=None if hp is None else damage.at_least(hp),
        )


def round_of(
    ac: int,
    modifier: int,
    *,
    damage: str | Distribution,
    roll: str,
    bonus: str | Distribution,
    rules: str,
    attacks: int,
    critical_on: int,
    critical_damage: str | Distribution,
    once: str | Distribution,
    on_miss: str | Distribution,
    penalty: int,
    lucky: bool,
) -> Round:
    """Check the arguments of `attack`, and read its rolls."""
    require_numbers(MINIMUMS, ac=ac, modifier=modifier, attacks=attacks, critical_on=critical_on, penalty=penalty)
    require_choice("roll", roll, ROLLS)
    require_choice("rules", rules, RULES)
    require_flag("lucky", lucky)
    if critical_on > FACES[-1]:
        raise OddsmithError("A d20 shows no more than 20. Use 20 or less.", field="critical_on")
    if attacks > MOST_ATTACKS:
        raise LimitError(f"That is past the limit of {MOST_ATTACKS} attacks. Use fewer.", field="attacks")
    if is_blank(damage):
        raise OddsmithError("This is needed. Give the damage of a hit, such as 1d8+3.", field="damage")
    weapon = Weapon(
        rules,
        damage_roll("damage", damage, rules),
        None if is_blank(once) else damage_roll("once", once, rules),
        optional_roll("critical_damage", critical_damage),
        optional_roll("on_miss", on_miss),
    )
    # On an attack in 5e a natural 1 or 20 decides alone, as under the classic rules for a save.
    judged_by = "classic" if rules == "5e" else rules
    first = D20Roll(ac, modifier, roll, bonus_roll(bonus), judged_by, lucky, critical_on)
    return Round(
        first, tuple(min(earlier, 2) * penalty if rules == "pf2e" else 0 for earlier in range(attacks)), weapon
    )
