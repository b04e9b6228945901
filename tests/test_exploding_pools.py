"""Keeps of exploding dice and exploding numbers of dice, against methods that share nothing with the package."""

from collections import Counter
from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith import Bounds, LimitError, Limits, OddsmithError, dice
from oddsmith.budget import Budget
from oddsmith.exact import finite
from oddsmith.exact.keep import keep
from oddsmith.exact.keep_moments import kept_moments
from oddsmith.exact.walk import DiceGroup, walk
from tests.oracle import contains, moments, seeded

tallies = st.dictionaries(st.integers(-4, 9), st.integers(1, 5), min_size=1, max_size=4)


def kept_by_enumeration(pool, start, stop):
    chances, total = Counter(), prod(sum(die.values()) for die in pool)
    for throw in product(*(die.items() for die in pool)):
        kept = sorted((face for face, _ in throw), reverse=True)[start:stop]
        chances[sum(kept)] += Fraction(prod(weight for _, weight in throw), total)
    return chances


def exploding(sides):
    """One exploding die's chances as floats, down to about 1e-22."""
    depth = next(depth for depth in range(99) if sides**depth > 10**22)
    return {sides * before + face: sides ** -(before + 1) for before in range(depth) for face in range(1, sides)}


def reaching(pool, threshold):
    """The chance of each number of dice that show the threshold or more."""
    chances = [1.0]
    for die in pool:
        hit = sum(chance for face, chance in die.items() if face >= threshold)
        chances = [same * (1 - hit) + fewer * hit for same, fewer in zip([*chances, 0], [0, *chances], strict=True)]
    return chances


def kept_mean(sides, start, stop):
    """A die is as high as the number of thresholds that it reaches."""
    pool = [exploding(each) for each in sides]
    return sum(
        chance * len(range(start, min(stop, count)))
        for threshold in range(1, max(map(max, pool)))
        for count, chance in enumerate(reaching(pool, threshold))
    )


def without_lowest(sides):
    """The chances of the sum less its lowest die, from the lowest so far and the sum of the others."""
    first, *others = map(exploding, sides)
    states = {(face, 0): chance for face, chance in first.items()}
    for die in others:
        before, states = states, Counter()
        for (lowest, rest), chance in before.items():
            for face, share in die.items():
                if chance * share > 1e-19:
                    states[min(lowest, face), rest + max(lowest, face)] += chance * share
    chances = Counter()
    for (_, rest), chance in states.items():
        chances[rest] += chance
    return chances


@seeded(100)
@given(st.lists(st.tuples(tallies, st.integers(1, 2)), min_size=1, max_size=3), st.data())
def test_moments_of_any_ranks(groups, data):
    pool = [die for die, count in groups for _ in range(count)]
    start = data.draw(st.integers(0, len(pool) - 1))
    stop = data.draw(st.integers(start + 1, len(pool)))
    with Budget():
        found = kept_moments([DiceGroup(finite.from_tally(die), n) for die, n in groups], range(start, stop), 50)
    assert all(map(contains, found, moments(kept_by_enumeration(pool, start, stop))))


@seeded(150)
@given(tallies, st.integers(3, 5), st.integers(2, 4), st.integers(-20, 40))
def test_the_highest_dice_under_a_ceiling(die, count, kept, ceiling):
    expected = Counter()
    for outcome, chance in kept_by_enumeration([die] * count, 0, kept).items():
        expected[min(outcome, ceiling)] += chance
    with Budget():
        table = keep(finite.from_tally(die), count, range(min(kept, count)), ceiling).clamped(-99, ceiling)
    assert {outcome: Fraction(weight, table.total) for outcome, weight in table.items()} == expected


@pytest.mark.parametrize(
    ("text", "sides", "start", "stop"),
    [
        ("{1d10!,1d10!,1d10!,1d10!,1d10!,1d6!}kh5", [10] * 5 + [6], 0, 5),
        ("{1d4!,1d6!,1d8!,1d10!,1d12!}kh3", [4, 6, 8, 10, 12], 0, 3),
        ("{1d4!,1d6!,1d8!,1d10!,1d12!}kl2", [4, 6, 8, 10, 12], 3, 5),
        ("20d10!!kh10", [10] * 20, 0, 10),
        ("20d10!!kl10", [10] * 20, 10, 20),
        ("20d6!!dl2", [6] * 20, 0, 18),
        ("20d6!!dh2dl3", [6] * 20, 2, 17),
    ],
)
def test_the_mean_of_a_large_keep(text, sides, start, stop):
    odds = dice(text)
    assert isinstance(odds.mean, Bounds)
    assert contains(odds.mean, kept_mean(sides, start, stop), slack=1e-11)
    assert odds.variance.high - odds.variance.low < 1e-12


@pytest.mark.parametrize(
    ("text", "sides"), [("{1d10!,1d10!,1d10!,1d10!,1d10!,1d6!}kh5", [10] * 5 + [6]), ("9d6!!dl1", [6] * 9)]
)
def test_the_variance_and_chances_of_a_large_keep(text, sides):
    odds, chances = dice(text), without_lowest(sides)
    assert contains(odds.variance, moments(chances)[1], slack=1e-9)
    assert isinstance(odds.at_least(40), Fraction)
    assert contains(odds.at_least(40), sum(chance for total, chance in chances.items() if total >= 40), slack=1e-12)


def test_arithmetic_on_a_large_keep():
    kept = dice("20d10!!kh10")
    mean, variance = float(kept.mean), float(kept.variance)
    for odds, expected in [
        (dice("1d10!").repeat(20, highest=10), (mean, variance)),
        (dice("-1d10!").repeat(20, lowest=10), (-mean, variance)),
        (dice("20d10!!kh10 + 1d6 + 3"), (mean + 6.5, variance + 35 / 12)),
        (dice("5 - 3*20d10!!kh10"), (5 - 3 * mean, 9 * variance)),
        (dice("(1d2-1) * 20d10!!kh10"), (mean / 2, variance / 2 + mean**2 / 4)),
        (dice("(20*(1d2-1))d10!!kh10"), (mean / 2, variance / 2 + mean**2 / 4)),
    ]:
        assert contains(odds.mean, expected[0], slack=1e-10)
        assert contains(odds.variance, expected[1], slack=1e-10)


def successes(z, passing):
    """The generating function of an exploding d6 that counts so many of its top faces."""
    return (6 - passing + (passing - 1) * z) / (6 - z)


@pytest.mark.parametrize(
    ("text", "generating", "mean"),
    [
        ("(1d4!)d6!cs>=5", lambda z: ((s := successes(z, 2)) + s**2 + s**3) / (4 - s**4), Fraction(4, 3)),
        ("((5d6!cs>=3)d6!cs>=4)d6cs<=3", lambda z: successes(successes((1 + z) / 2, 3), 4) ** 5, Fraction(6, 5)),
    ],
)
def test_an_exploding_number_of_exploding_dice(text, generating, mean):
    odds, z = dice(text), Fraction(1, 3)
    assert odds.mean == mean
    assert isinstance(odds.exactly(0), Bounds)
    assert contains(odds.exactly(0), generating(Fraction(0)))
    assert contains(sum(odds.exactly(n) * z**n for n in range(70)), generating(z), slack=z**70)


def test_the_states_of_a_walk_count_as_memory():
    with Budget(Limits(memory=100_000)):
        pool = [DiceGroup(finite.uniform(lowest, 13), 1) for lowest in range(1, 11)]
        with pytest.raises(LimitError, match="memory"):
            walk(pool, [1] * 6)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("dFe=-1e1", "Explode on one kind"),
        ("5d6kh3ro1kh2", "before or after both"),
        ("1 + (1d6!)d6kh2", "min()"),
        ("{1d6!-1d6!, 1d4, 1d8}kh2", "max()"),
        ("2d6kh1!cs<3f6", "count as failures"),
        ("max({2d6kh + 2d4}dl1 + 2d6!xo, 3)", "explode twice"),
        ("{2d6!+2d8!!}kh2", "either ! or !!"),
        ("3d6!dl1kh2", "Start with a keep"),
        ("3d6!dl1cs=1", "Keep a number"),
    ],
)
def test_notation_adds_its_advice_once(text, advice):
    with pytest.raises(OddsmithError, match="We cannot compute") as refusal:
        dice(text)
    assert refusal.value.message.count(advice) == 1


def test_the_library_names_no_notation():
    with pytest.raises(OddsmithError, match=r"count as failures\.$"):
        dice("1d6! - 1d6!").repeat(3, highest=2)
