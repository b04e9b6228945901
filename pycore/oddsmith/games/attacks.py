"""A round of d20 attacks."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import add, mul
from typing import NamedTuple

from oddsmith.budget import MOST_ATTACKS, Budget, Limits
from oddsmith.errors import LimitError, OddsmithError, errors_for_field
from oddsmith.exact.bounds import Value
from oddsmith.exact.distribution import Distribution
from oddsmith.games import d20
from oddsmith.games.arguments import (
    allow_numbers,
    is_blank,
    optional_roll,
    require_choice,
    require_flag,
    require_numbers,
)
from oddsmith.games.d20 import FACES, D20Roll, Degree
from oddsmith.notation.doubling import doubled_dice
from oddsmith.notation.printing import expression
from oddsmith.notation.reading import checked_number
from oddsmith.notebook import Charted

ROLLS = (*d20.ROLLS, "triple")
RULES = ("5e", "pf2e")
MINIMUMS = {"attacks": 1, "critical_on": 2, "penalty": 0, "hp": 1}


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


class DamageRoll(NamedTuple):
    usual: Distribution
    twice: Distribution
    """With every dice term thrown twice."""
    twice_text: str = ""
    attack_bonus: int | None = None
    """If the text was a whole attack line."""

    def plus(self, other: "DamageRoll") -> "DamageRoll":
        return DamageRoll(self.usual + other.usual, self.twice + other.twice)


@dataclass(frozen=True)
class Round:
    """Some attacks against one target."""

    rules: str
    first: D20Roll
    penalties: tuple[int, ...]
    """One for each attack."""
    damage: DamageRoll
    once: DamageRoll | None
    critical_damage: Distribution
    on_miss: Distribution

    @cached_property
    def dealt(self) -> dict[int, Distribution]:
        """The damage of one attack, by its Degree."""
        return self._by_degree(self.damage)

    @cached_property
    def dealt_at_first(self) -> dict[int, Distribution]:
        """The same, while no attack has hit."""
        return self._by_degree(self.damage.plus(self.once)) if self.once else self.dealt

    def thrown_as(self, first: D20Roll) -> "Round":
        """With another roll to hit. It deals the same damage, which is not worked out again."""
        other = replace(self, first=first)
        vars(other).update(dealt=self.dealt, dealt_at_first=self.dealt_at_first)
        return other

    def total(self) -> Distribution:
        """The damage of all the attacks."""
        degrees = {each: replace(self.first, dc=self.first.dc + each).degrees() for each in set(self.penalties)}
        one = {penalty: own.map(self.dealt.__getitem__) for penalty, own in degrees.items()}
        after_a_hit = before_a_hit = Distribution([0])
        if self.once is None:
            return sum((one[penalty].repeat(count) for penalty, count in Counter(self.penalties).items()), after_a_hit)

        def with_the_rest(step: int) -> Distribution:
            return self.dealt_at_first[step] + (after_a_hit if step >= Degree.SUCCESS else before_a_hit)

        # These two are the damage still to come, worked out from the last attack back.
        for penalty in reversed(self.penalties[1:]):
            before_a_hit, after_a_hit = degrees[penalty].map(with_the_rest), after_a_hit + one[penalty]
        return degrees[0].map(with_the_rest)

    def averages(self, acs: Sequence[int]) -> list[Value]:
        """The average total against each of many ACs. Averages add up, so this needs no distribution of the total."""
        # A penalty is the same as a higher AC.
        counts = Counter(self.penalties)
        needed = sorted({ac + penalty for ac in acs for penalty in counts})
        steps = list(Degree)[1 if self.rules == "pf2e" else 2 :]
        chances = dict(zip(needed, zip(*(self.first.against(needed, x) for x in steps), strict=True), strict=True))
        means = {step: odds.mean for step, odds in self.dealt.items()}
        gains = [means[step] - means[step - 1] for step in steps]
        one = {ac: sum(map(mul, own, gains), means[steps[0] - 1]) for ac, own in chances.items()}
        totals = [reduce(add, [count * one[ac + penalty] for penalty, count in counts.items()]) for ac in acs]
        if self.once is None:
            return totals
        plain, critical = (self.dealt_at_first[step].mean - means[step] for step in steps[-2:])
        firsts = {ac: (hit * plain + crit * (critical - plain), 1 - hit) for ac, (*_, hit, crit) in chances.items()}

        def from_once(ac: int) -> Value:
            added: Value = firsts[ac + self.penalties[-1]][0]
            for penalty in reversed(self.penalties[:-1]):
                now, misses = firsts[ac + penalty]
                added = now + misses * added
            return added

        return [total + from_once(ac) for ac, total in zip(acs, totals, strict=True)]

    def _by_degree(self, roll: DamageRoll) -> dict[int, Distribution]:
        hit = roll.usual.clamp(low=1 if self.rules == "pf2e" else 0)
        critical = ((2 * hit if self.rules == "pf2e" else roll.twice) + self.critical_damage).clamp(low=0)
        return dict(zip(Degree, (Distribution([0]), self.on_miss.clamp(low=0), hit, critical), strict=True))


def attack(
    ac: int,
    modifier: int | None = None,
    *,
    damage: str | Distribution,
    roll: str = "straight",
    bonus: str | Distribution = "",
    rules: str = "5e",
    attacks: int = 1,
    critical_on: int = 20,
    critical_damage: str | Distribution = "",
    once: str | Distribution = "",
    on_miss: str | Distribution = "",
    penalty: int = 5,
    lucky: bool = False,
    hp: int | None = None,
    limits: Limits | None = None,
) -> Attack:
    """The damage of a round of `attacks`, each a d20 plus `modifier` plus the dice of `bonus`, against `ac`.

    With no `modifier` it is 0, or the attack bonus if `damage` is a whole attack line. A 5e critical hit throws the
    dice of `damage` and `once` twice. A Distribution there counts as dice, all of it, so give flat damage in a text.

    >>> attack(14, 7, damage="2d6+4", on_miss="4", attacks=2).damage.mean
    Fraction(37, 2)
    """
    with Budget(limits):
        own = round_of(
            ac,
            modifier,
            damage=damage,
            roll=roll,
            bonus=bonus,
            rules=rules,
            attacks=attacks,
            critical_on=critical_on,
            critical_damage=critical_damage,
            once=once,
            on_miss=on_miss,
            penalty=penalty,
            lucky=lucky,
        )
        return result_of(own, hp)


def result_of(attacks: Round, hp: int | None) -> Attack:
    allow_numbers(MINIMUMS, hp=hp)
    with errors_for_field("bonus"):
        degrees = attacks.first.degrees()
    with errors_for_field("damage"):
        damage = attacks.total()
        return Attack(
            rules=attacks.rules,
            hit=degrees.at_least(Degree.SUCCESS),
            critical=degrees.exactly(Degree.CRITICAL_SUCCESS),
            damage=damage,
            drop=None if hp is None else damage.at_least(hp),
        )


def round_of(
    ac: int,
    modifier: int | None,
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
    require_numbers(MINIMUMS, ac=ac, attacks=attacks, critical_on=critical_on, penalty=penalty)
    allow_numbers(MINIMUMS, modifier=modifier)
    require_choice("roll", roll, ROLLS)
    require_choice("rules", rules, RULES)
    require_flag("lucky", lucky)
    if critical_on > FACES[-1]:
        raise OddsmithError("A d20 shows no more than 20. Use 20 or less.", field="critical_on")
    if attacks > MOST_ATTACKS:
        raise LimitError(f"That is past the limit of {MOST_ATTACKS} attacks. Use fewer.", field="attacks")
    if is_blank(damage):
        raise OddsmithError("This is needed. Give the damage of a hit, such as 1d8+3.", field="damage")
    own = _damage_roll("damage", damage, rules)
    modifier = (own.attack_bonus or 0) if modifier is None else modifier
    # On an attack in 5e a natural 1 or 20 decides alone, as under the classic rules for a save.
    judged_by = "classic" if rules == "5e" else rules
    return Round(
        rules,
        D20Roll(ac, modifier, roll, optional_roll("bonus", bonus), judged_by, lucky, critical_on),
        tuple(min(earlier, 2) * penalty if rules == "pf2e" else 0 for earlier in range(attacks)),
        own,
        None if is_blank(once) else _damage_roll("once", once, rules),
        optional_roll("critical_damage", critical_damage),
        optional_roll("on_miss", on_miss),
    )


def _damage_roll(field: str, roll: str | Distribution, rules: str) -> DamageRoll:
    with errors_for_field(field):
        if isinstance(roll, Distribution):
            usual = optional_roll(field, roll)
            return DamageRoll(usual, usual if usual.min == usual.max is not None else usual + usual)
        checked = checked_number(roll)
        usual, attack_bonus = checked.odds(), checked.found and checked.found.attack_bonus
        if rules != "5e":
            return DamageRoll(usual, usual, "", attack_bonus)
        checked.change(doubled_dice)
        return DamageRoll(usual, checked.odds(), expression(checked.tree), attack_bonus)
