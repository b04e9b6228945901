"""Sample rolls."""

import pytest

from oddsmith import Die, parse, roll
from oddsmith.notation.reading import tree_of
from tests.oracle import rolled_with


def with_faces(text, faces):
    return rolled_with(tree_of(parse(text)), [face - 1 for face in faces])


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("2d6+3", [4, 1], "2d6 [4, 1] + 3 = 8"),
        ("3d6kh2", [2, 5, 3], "3d6kh2 [(2), 5, 3] = 8"),
        ("2d6ro1", [1, 4, 1], "2d6ro1 [1->1, 4] = 5"),
        ("d6rr1", [1, 1, 3], "1d6rr1 [1->1->3] = 3"),
        ("2d6min3", [1, 4], "2d6min3 [1->3, 4] = 7"),
        ("d6!", [6, 6, 2], "1d6! [6!, 6!, 2] = 14"),
        ("d6!!", [6, 6, 2], "1d6!! [14!] = 14"),
        ("d6!p", [6, 6, 2], "1d6!p [6!, 5!, 1] = 12"),
        ("d6xo", [6, 6], "1d6xo [6!, 6] = 12"),
        ("2d4kh1!", [4, 4, 1], "2d4kh1! [4!, 1, (4)] = 5"),
        ("3d6cs>=5f1", [5, 1, 6], "3d6cs>=5f1 [5*, 1f, 6*] = 1"),
        ("3d6sd", [2, 5, 3], "3d6sd [5, 3, 2] = 10"),
        ("(d4)d6", [2, 5, 3], "(1d4 [2]) gives 2d6 [5, 3] = 8"),
        ("{d4+1, d6}kh1", [2, 5], "{(1d4 [(2)] + 1 dropped), 1d6 [5]}kh1 = 5"),
        ("{d4+2d6}kh2", [4, 1, 5], "{1d4 [4] + 2d6 [(1), 5]}kh2 = 9"),
        ("(d4-4)/2", [1], "(1d4 [1] - 4) / 2 = -2"),
        ("round(d6/2)", [5], "round(1d6 [5] / 2) = 3"),
        ("ceil(d6/3)", [4], "ceil(1d6 [4] / 3) = 2"),
    ],
)
def test_a_roll_shows_each_die(text, faces, shown):
    assert str(with_faces(text, faces)) == shown


def test_the_dice_are_data_too():
    assert with_faces("2d6ro1kh1", [1, 2, 5]).dice == (Die(5, replaced=(1,)), Die(2, dropped=True))


@pytest.mark.parametrize("seed", [0, 7, "goblin"])
def test_a_seed_repeats_the_roll(seed):
    assert roll("30d20", seed=seed) == roll("30d20", seed=seed) != roll("30d20", seed=99)


def test_a_die_too_large_for_odds_can_be_rolled():
    assert 1 <= roll("d{1..99999999999}").total <= 99_999_999_999
