"""What can be done to dice, and the odds of the modifiers that act on each die alone: all but keeps."""

from itertools import compress
from math import gcd, lcm
from typing import Literal, NamedTuple, assert_never

from oddsmith.budget import charge, product_cost
from oddsmith.exact import arithmetic, finite, mixtures
from oddsmith.exact.explosion import Throw, explode
from oddsmith.exact.finite import Finite
from oddsmith.exact.lazy import AnyDistribution, End

Test = tuple[tuple[End, End], ...]
"""The values that pass, as ranges from a lowest value to a highest."""

_TEST_COST = 4
"""Steps to try one range on one face."""


class Reroll(NamedTuple):
    when: Test
    once: bool


class Clamp(NamedTuple):
    low: End
    high: End


class Explode(NamedTuple):
    when: Test
    style: Literal["add", "compound", "penetrate", "once"]
    """Add a new die; add to the same die; add a new die less 1; or add one new die that does not explode."""


class Keep(NamedTuple):
    """Keep the highest or the lowest dice, or else drop them."""

    dice: int
    highest: bool
    drop: bool


class Counting(NamedTuple):
    """A die is worth 1 for a success, less 1 for a failure."""

    successes: Test
    failures: Test


Modifier = Reroll | Clamp | Explode | Keep


class DieSpec(NamedTuple):
    """A die as it is thrown, the modifiers that it meets in turn, and how it is counted at the end, if it is."""

    fresh: Finite
    modifiers: tuple[Modifier, ...] = ()
    counting: Counting | None = None

    def after(self, index: int) -> "DieSpec":
        """With only the modifiers that follow this one."""
        return DieSpec(self.fresh, self.modifiers[index + 1 :], self.counting)

    @property
    def is_plain(self) -> bool:
        return not self.modifiers and not self.counting

    @property
    def reach(self) -> int:
        """No modifier or count tells apart two values above this, or two below its negative."""
        ranges = [*self.counting.successes, *self.counting.failures] if self.counting else []
        ranges += [ends for each in self.modifiers if isinstance(each, Reroll) for ends in each.when]
        ranges += [each for each in self.modifiers if isinstance(each, Clamp)]
        return 1 + max([self.fresh.magnitude_bound, *(abs(end) for ends in ranges for end in ends if end)])


def passes(test: Test, value: int) -> bool:
    for low, high in test:  # noqa: SIM110 (this runs for every face, and any() takes three times as long)
        if (low is None or low <= value) and (high is None or value <= high):
            return True
    return False


def split(die: Finite, test: Test) -> tuple[Finite, Finite]:
    """The faces that fail a test, and those that pass."""
    charge(2 * len(die.weights) * _TEST_COST * len(test))
    return die.where(lambda face: not passes(test, face)), die.where(lambda face: passes(test, face))


def modified_total(spec: DieSpec, die: AnyDistribution, number: int) -> AnyDistribution:
    """The total of some dice that show `die` and have yet to meet the modifiers, of which none is a keep."""
    for index, modifier in enumerate(spec.modifiers):
        if isinstance(modifier, Explode) and (modifier.style != "compound" or spec.after(index).is_plain):
            return _exploded(spec.after(index), modifier, unexploded(die), number)
        die = modified_die(spec, modifier, die)
    return mixtures.repeat(_counted(spec, spec.counting, die) if spec.counting else die, number)


def modified_die(spec: DieSpec, modifier: Modifier, die: AnyDistribution) -> AnyDistribution:
    """One die after a modifier that leaves it one die."""
    match modifier:
        case Reroll():
            return _rerolled(spec, modifier, die)
        case Clamp():
            raised = die if modifier.low is None else arithmetic.higher(die, finite.constant(modifier.low))
            return raised if modifier.high is None else arithmetic.lower(raised, finite.constant(modifier.high))
        case Explode():
            return _exploded(DieSpec(spec.fresh), modifier, unexploded(die), 1)
        case Keep():
            raise AssertionError("a keep acts on the whole pool")
    assert_never(modifier)


def unexploded(die: AnyDistribution) -> Finite:
    assert isinstance(die, Finite), "only an explosion is endless, and dice explode only once"
    return die


def _counted(spec: DieSpec, counting: Counting, die: AnyDistribution) -> AnyDistribution:
    successes, failures = counting
    table = die if isinstance(die, Finite) else die.clamped(-spec.reach, spec.reach)
    charge(len(table.weights) * _TEST_COST * len(successes + failures))
    table = table.mapped(lambda value: passes(successes, value) - passes(failures, value)).reduced()
    if not die.error_bound:
        return table
    return arithmetic.derived(table.clamped, (-bool(failures), 1), (die,), magnitude_bound=1)


def _rerolled(spec: DieSpec, reroll: Reroll, die: AnyDistribution) -> AnyDistribution:
    def stays(value: int) -> bool:
        return not passes(reroll.when, value)

    faces = len(spec.fresh.weights) + (len(die.weights) if isinstance(die, Finite) else spec.reach)
    charge(faces * _TEST_COST * len(reroll.when))
    if die is spec.fresh and reroll.once:
        # Each face may come on the second throw, and one that stays also on the first.
        charge(len(die.weights) * (3 + product_cost(die.bits, die.bits)), len(die.weights), 2 * die.bits)
        flags = list(map(stays, die.outcomes))
        rerolled = die.total - sum(compress(die.weights, flags))
        weights = [weight * (rerolled + die.total * flag) for weight, flag in zip(die.weights, flags, strict=True)]
        return Finite(die.outcomes, weights, die.total**2).reduced()
    again = spec.fresh if reroll.once else spec.fresh.where(stays)
    if die is spec.fresh:
        return again.reduced()
    if isinstance(die, Finite):
        staying = die.where(stays)
        return finite.mix([(staying.total, staying), (die.total - staying.total, again)]).reduced()
    chance, rest = mixtures.given(die, stays, spec.reach)
    return mixtures.mix([(chance, rest), (1 - chance, again)])


def _exploded(rest: DieSpec, explosion: Explode, die: Finite, number: int) -> AnyDistribution:
    """The total of some exploding dice, each die of each chain then meeting the rest of the modifiers."""
    if explosion.style == "once":
        stop, go = split(die, explosion.when)
        branches = [(stop.total, modified_total(rest, stop, 1))] if stop.total else []
        if go.total:
            both = arithmetic.add(modified_total(rest, go, 1), modified_total(rest, rest.fresh, 1))
            branches.append((go.total, both))
        return mixtures.repeat(mixtures.mix(branches), number)
    first, shift = _throw(rest, die, explosion.when, 0), -(explosion.style == "penetrate")
    extra = first if die is rest.fresh and not shift else _throw(rest, rest.fresh, explosion.when, shift)
    return explode(first, extra, number)


def _throw(rest: DieSpec, die: Finite, explodes: Test, shift: int) -> Throw:
    parts = split(die, explodes)
    if rest.is_plain and not shift:
        return Throw(dict(parts[0].items()), dict(parts[1].items()))
    scored = [
        (part.total, unexploded(modified_total(rest, part.scaled(1, shift), 1)) if part.total else part)
        for part in parts
    ]
    # Each part's scores are scaled so that the two keep their shares of the die.
    scale = lcm(*(scores.total // gcd(scores.total, share) for share, scores in scored if share))
    stop, go = (
        {score: weight * share * scale // scores.total for score, weight in scores.items()} for share, scores in scored
    )
    return Throw(stop, go)
