"""A round of d20 attacks, as the library gives it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from oddsmith.budget import Budget, Limits
from oddsmith.errors import errors_for_field
from oddsmith.exact.bounds import Value
from oddsmith.exact.distribution import Distribution
from oddsmith.games.arguments import allow_numbers, require_numbers
from oddsmith.games.d20 import Degree
from oddsmith.games.options import OPTIONS
from oddsmith.note import Note
from oddsmith.notebook import Charted

if TYPE_CHECKING:
    from oddsmith.games.rounds import Round
    from oddsmith.games.routines import Routine

MINIMUMS = {"hp": 1}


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
    notes: tuple[Note, ...] = ()
    """How `damage` and `others` were read, and what they hold that is not counted."""


def attack(
    ac: int,
    modifier: int | None = None,
    *,
    damage: str | Distribution,
    roll: str | None = None,
    bonus: str | Distribution = "",
    rules: str | None = None,
    attacks: int | None = None,
    critical_on: int | None = None,
    critical_damage: str | Distribution | None = None,
    once: str | Distribution = "",
    on_miss: str | Distribution | None = None,
    penalty: int | None = None,
    multiplier: int | None = None,
    lucky: bool = False,
    hp: int | None = None,
    others: str = "",
    limits: Limits | None = None,
) -> Attack:
    """The damage of a round of `attacks`, each a d20 plus `modifier` plus the dice of `bonus`, against `ac`.

    `damage` may be an attack line or a whole stat block, which then gives what it can of the arguments that are None.
    Otherwise there is one straight attack at +0 under "5e" rules. `others` holds further attacks, one on each line.

    >>> attack(14, 7, damage="2d6+4", on_miss="4", attacks=2).damage.mean
    Fraction(37, 2)
    >>> attack(15, damage="Longsword +7, 1d8+4, two attacks", others="Dagger 1d4").damage.mean
    Fraction(53, 4)
    """
    given = {name: value for name, value in locals().items() if name in OPTIONS and value is not None}
    require_numbers(MINIMUMS, ac=ac)
    # The readers of stat blocks would take a third of the time of `import oddsmith`.
    from oddsmith.games.routines import read_routine, round_of

    with Budget(limits):
        routine = read_routine(ac, damage, others, given)
        return result_of(routine, round_of(ac, routine, given), hp)


def result_of(routine: "Routine", attacks: "Round", hp: int | None) -> Attack:
    from oddsmith.games.routines import notes_on

    allow_numbers(MINIMUMS, hp=hp)
    with errors_for_field("bonus"):
        degrees = attacks.first.degrees()
    with errors_for_field("damage"):
        damage = attacks.total()
        return Attack(
            rules=attacks.strikes[0].weapon.rules,
            hit=degrees.at_least(Degree.SUCCESS),
            critical=degrees.exactly(Degree.CRITICAL_SUCCESS),
            damage=damage,
            drop=None if hp is None else damage.at_least(hp),
            notes=tuple(note for _, note in notes_on(routine, attacks)),
        )
