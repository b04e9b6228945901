"""Each way of multiplying polynomials and of keeping dice, against the naive way."""

from collections import Counter
from fractions import Fraction
from functools import reduce
from itertools import combinations_with_replacement, product
from math import factorial, prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from oddsmith import dice
from oddsmith.exact import convolution, finite, keep, powers, sums
from oddsmith.exact.walk import DiceGroup
from tests.oracle import seeded

pytestmark = pytest.mark.usefixtures("budget")

weight = st.integers(1, 9) | st.integers(1, 10**40)
polynomials = st.builds(lambda first, rest: [first, *rest], weight, st.lists(st.just(0) | weight, max_size=12))
outcomes = st.integers(-4, 4) | st.sampled_from([1000, 10**6, -(10**12)])
tallies = st.dictionaries(outcomes, st.integers(1, 5), min_size=1, max_size=4)
numbered = st.integers(1, 5).map(lambda sides: dict.fromkeys(range(1, sides + 1), 1))


def naive(a, b):
    result = [0] * (len(a) + len(b) - 1)
    for (i, x), (j, y) in product(enumerate(a), enumerate(b)):
        result[i + j] += x * y
    return result


def chances(table):
    assert sum(table.weights) == table.total
    assert list(table.outcomes) == sorted(table.outcomes)
    return {outcome: Fraction(share, table.total) for outcome, share in table.items()}


def by_enumeration(pool, score):
    tally = Counter()
    for throw in product(*(die.items() for die in pool)):
        tally[score([face for face, _ in throw])] += prod(share for _, share in throw)
    return chances(finite.from_tally(tally))


@seeded(100)
@given(polynomials, polynomials)
def test_every_way_to_multiply(a, b):
    bits = max(a).bit_length() + max(b).bit_length() + len(b).bit_length()
    assert list(convolution.convolve(a, b)) == naive(a, b)
    assert convolution._by_rows(a, b) == naive(a, b)
    assert convolution._in_binary(a, b, bits) == naive(a, b)
    assert convolution._in_decimal(a, b, bits) == naive(a, b)


def test_weights_too_long_for_str():
    a, b = [7**6000, 0, 3], [5, 11**5000]
    assert convolution._in_decimal(a, b, a[0].bit_length() + b[1].bit_length() + 2) == naive(a, b)


@seeded(60)
@given(polynomials, st.integers(1, 8), st.integers(1, 3))
def test_prefix_sums(a, sides, share):
    assert list(convolution.convolve(a, [share] * sides)) == naive(a, [share] * sides)


@seeded(100)
@given(polynomials, weight, st.integers(2, 7))
def test_powers(start, last, count):
    die = [*start, last]
    assert list(powers.power(die, count)) == reduce(naive, [die] * count)


def test_a_power_of_a_long_ragged_die():
    die = [face * face % 7 + 1 for face in range(90)]
    assert list(powers.power(die, 5)) == reduce(naive, [die] * 5)


@seeded(100)
@given(st.dictionaries(st.integers(1, 12), st.integers(1, 9), min_size=1, max_size=4))
def test_numbered_dice(counts):
    pool = [[1] * sides for sides, count in counts.items() for _ in range(count)]
    assert list(sums.numbered(counts).weights) == reduce(naive, pool)


@seeded(100)
@given(tallies, tallies, st.integers(0, 4))
def test_sums_of_scattered_outcomes(a, b, count):
    assert chances(sums.add(finite.from_tally(a), finite.from_tally(b))) == by_enumeration([a, b], sum)
    assert chances(sums.repeat(finite.from_tally(a), count)) == by_enumeration([a] * count, sum)


def test_large_strides_stay_sparse():
    assert len(list(dice("d6*1000000000 + d6*1000 + d6").items())) == 216


@seeded(150)
@given(st.lists(st.tuples(tallies | numbered, st.integers(1, 3)), min_size=1, max_size=2), st.data())
def test_keeping_any_ranks(kinds, data):
    pool = [die for die, count in kinds for _ in range(count)][:6]
    start = data.draw(st.integers(0, len(pool) - 1))
    stop = data.draw(st.integers(start + 1, len(pool)))
    kept = keep.keep_among([DiceGroup(finite.from_tally(die), count) for die, count in kinds], range(start, stop))
    assert chances(kept) == by_enumeration(pool, lambda faces: sum(sorted(faces, reverse=True)[start:stop]))


@seeded(100)
@given(tallies, st.lists(st.tuples(st.integers(1, 4), st.integers(1, 2)), min_size=2, max_size=3), tallies, st.data())
def test_keeping_among_dice_that_share_their_lower_faces(largest, family, other, data):
    kinds = [(dict(sorted(largest.items())[:faces]), count) for faces, count in family] + [(other, 1)]
    pool = [die for die, count in kinds for _ in range(count)]
    start = data.draw(st.integers(0, len(pool) - 1))
    stop = data.draw(st.integers(start + 1, len(pool)))
    kept = keep.keep_among([DiceGroup(finite.from_tally(die), count) for die, count in kinds], range(start, stop))
    assert chances(kept) == by_enumeration(pool, lambda faces: sum(sorted(faces, reverse=True)[start:stop]))


@pytest.mark.parametrize(("count", "sides", "kept"), [(12, 6, 5), (9, 10, 8), (20, 4, 2)])
def test_keeping_numbered_dice_agrees_with_the_general_walk(count, sides, kept):
    assert dice(f"{count}d{sides}kh{kept}") == dice(f"{{{count - 1}d{sides} + 1d{sides}}}kh{kept}")


def highest_by_sorted_throws(die, count, kept):
    """Each throw in rising order, times the number of its orders."""
    sums = Counter()
    for faces in combinations_with_replacement(sorted(die), count):
        orders = factorial(count) // prod(map(factorial, Counter(faces).values()))
        sums[sum(faces[count - kept :])] += Fraction(orders * prod(map(die.get, faces)), sum(die.values()) ** count)
    return sums


@pytest.mark.parametrize("kernel", [keep._without_lowest, keep._highest_by_series])
@seeded(100)
@given(
    st.dictionaries(st.integers(-6, 9), weight, min_size=2, max_size=5) | numbered.filter(lambda die: len(die) > 1),
    st.sampled_from([1, 3]),
    st.integers(2, 6),
    st.integers(1, 5),
)
def test_keeping_the_highest_cut_by_cut(kernel, faces, stride, kept, dropped):
    die = {stride * face: share for face, share in faces.items()}
    table = kernel(finite.from_tally(die), kept + dropped, kept)
    assert chances(table) == highest_by_sorted_throws(die, kept + dropped, kept)


@pytest.mark.parametrize("kernel", [keep._without_lowest, keep._highest_by_series])
@pytest.mark.parametrize("die", [dict.fromkeys(range(1, 21), 1), {face: 3 ** (15 - face) for face in range(16)}])
def test_keeping_from_a_die_that_is_a_short_ratio(kernel, die):
    assert chances(kernel(finite.from_tally(die), 4, 2)) == highest_by_sorted_throws(die, 4, 2)


@pytest.mark.parametrize(
    ("text", "die", "count", "kept"),
    [
        ("45d3kh25", {1: 1, 2: 1, 3: 1}, 45, 25),
        ("30d3dl2", {1: 1, 2: 1, 3: 1}, 30, 28),
        ("20d4ro1kh10", {1: 1, 2: 5, 3: 5, 4: 5}, 20, 10),
        ("12d{1,2,1000000}dl1", {1: 1, 2: 1, 10**6: 1}, 12, 11),
    ],
)
def test_a_large_keep_by_whichever_kernel(text, die, count, kept):
    assert dict(dice(text).items()) == highest_by_sorted_throws(die, count, kept)


@seeded(60)
@given(polynomials, st.sampled_from([(1, 6), (1, 10), (2, 5)]), polynomials, st.integers(2, 4))
def test_sums_of_a_die_whose_weights_decay(period, ratio, end, count):
    rare, common = ratio
    die = [share * rare**at * common ** (12 - at) for at in range(13) for share in period] + [*end, 1]
    numerator, denominator = powers._as_ratio(die)
    expected = reduce(naive, [die] * count)
    assert powers.series_power(numerator, denominator, count, len(expected), die[0] ** count, 100) == expected
    assert powers._times_ratio(end, numerator, denominator, len(die) + len(end) - 1) == naive(die, end)
