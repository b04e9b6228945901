import operator
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from oddsmith import Bounds, OddsmithError, dice

THREE_NUMBERS = st.lists(st.fractions(-9, 9, max_denominator=6), min_size=3, max_size=3).map(sorted)


@settings(derandomize=True, deadline=None, database=None)
@given(THREE_NUMBERS, THREE_NUMBERS, st.sampled_from([operator.add, operator.sub, operator.mul, operator.truediv]))
def test_arithmetic_holds_the_truth(a, b, operation):
    first, second = Bounds(a[0], a[2]), Bounds(b[0], b[2])
    if operation is operator.truediv and b[0] <= 0 <= b[2]:
        with pytest.raises(ZeroDivisionError):
            first / second
        return
    for result in (operation(first, second), operation(a[1], second), operation(first, b[1])):
        assert result.low <= operation(a[1], b[1]) <= result.high


def test_bounds_can_stand_for_a_fraction():
    mean = dice("2d6!!kh1").mean
    assert (mean > 5, mean <= 5.5, Fraction(6) >= mean, mean < mean + 1) == (True, False, True, True)
    assert (round(mean), round(mean, 2), f"{mean:.2f}", f"{mean}") == (6, 5.8, "5.80", "about 5.8")


def test_an_ordering_that_is_not_certain_is_refused():
    with pytest.raises(OddsmithError, match="too close"):
        max(Bounds(Fraction(1), Fraction(3)), 2)
