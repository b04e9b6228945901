"""What one attack deals."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from oddsmith.errors import OddsmithError, errors_for_field
from oddsmith.exact.distribution import Distribution
from oddsmith.games.arguments import optional_roll
from oddsmith.games.d20 import Degree
from oddsmith.notation.doubling import doubled_dice
from oddsmith.notation.printing import expression
from oddsmith.notation.reading import checked_number
from oddsmith.notation.tree import is_test


class DamageRoll(NamedTuple):
    usual: Distribution
    critical: Distribution
    """As it is thrown on a critical hit. Only in 5e does that differ."""
    critical_text: str = ""
    """That as notation, if it differs and has a text."""

    def plus(self, other: "DamageRoll") -> "DamageRoll":
        return DamageRoll(self.usual + other.usual, self.critical + other.critical)


@dataclass(frozen=True)
class Weapon:
    rules: str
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
        """The same, while no attack of the round has hit."""
        return self._by_degree(self.damage.plus(self.once)) if self.once else self.dealt

    def _by_degree(self, roll: DamageRoll) -> dict[int, Distribution]:
        hit = roll.usual.clamp(low=1 if self.rules == "pf2e" else 0)
        critical = ((2 * hit if self.rules == "pf2e" else roll.critical) + self.critical_damage).clamp(low=0)
        return dict(zip(Degree, (Distribution([0]), self.on_miss.clamp(low=0), hit, critical), strict=True))


def damage_roll(field: str, roll: str | Distribution, rules: str) -> DamageRoll:
    with errors_for_field(field):
        if isinstance(roll, Distribution):
            usual = optional_roll(field, roll)
            is_flat = usual.min is not None and usual.min == usual.max
            return DamageRoll(usual, usual if is_flat or rules != "5e" else usual + usual)
        checked = checked_number(roll)
        if is_test(checked.tree):
            raise OddsmithError("That is a test, and here damage is needed, such as 1d8+3.", text=roll)
        usual, tree = checked.odds(), checked.tree
        if rules == "5e":
            checked.change(doubled_dice)
        if checked.tree is tree:
            return DamageRoll(usual, usual)
        return DamageRoll(usual, checked.odds(), expression(checked.tree))
