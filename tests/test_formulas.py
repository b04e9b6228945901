"""Formulas: their odds against the roller and against plain Python, how they are read, and what they refuse."""

from collections import Counter
from fractions import Fraction
from itertools import groupby, product
from operator import eq, ge, gt, le, lt, ne
from random import Random

import pytest
from hypothesis import given, reject

from oddsmith import Distribution, LimitError, OddsmithError, chances, dice, parse, roll
from oddsmith.budget import Budget
from oddsmith.calculators.rolls.entries import read_entries
from oddsmith.notation.ranges import range_of
from oddsmith.notation.reading import tree_of
from oddsmith.notation.tree import MIRRORED
from tests.formulas import formulas
from tests.oracle import contains, seeded
from tests.test_odds import TINY, check_against_throws, pass_over_if_documented

D4, D6 = range(1, 5), range(1, 7)
RELATIONS = {"=": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}


def refusal(call, text, **arguments):
    with pytest.raises(OddsmithError) as raised:
        call(text, **arguments)
    return raised.value


def counted(rule, *faces):
    results = Counter(rule(sorted(throw, reverse=True), throw) for throw in product(*faces))
    return {result: Fraction(throws, results.total()) for result, throws in results.items()}


def sets(pool):
    return [*sorted(Counter(pool).values(), reverse=True), 0, 0, 0]


def longest_run(pool):
    runs = groupby(enumerate(sorted({*pool})), key=lambda placed: placed[1] - placed[0])
    return max(len(list(run)) for _, run in runs)


@seeded(300)
@given(formulas)
def test_any_formula_has_the_odds_of_its_throws(text):
    try:
        assert check_against_throws(text, runs=200) > 0
    except LimitError:
        # An exploding pool that is needed die by die has very many throws.
        assert "!" in text
        reject()
    except OddsmithError as error:
        pass_over_if_documented(error, text)
    odds = dice(text)
    with Budget():
        low, high = range_of(tree_of(parse(text)))
    assert low is None or odds.at_most(low - 1) < TINY
    assert high is None or odds.at_least(high + 1) < TINY


@seeded(300)
@given(formulas)
def test_the_reading_of_any_formula_parses_back(text):
    try:
        reading = parse(text)
    except OddsmithError as error:
        pass_over_if_documented(error, text)
    assert parse(str(reading)) == reading
    assert reading.words.endswith(".")


@pytest.mark.parametrize("seed", range(40))
def test_two_pools_are_compared_rank_by_rank(seed):
    random = Random(seed)
    kinds = {"d3": [1, 2, 3], "d4": D4, "d{2,2,7}": [2, 2, 7], "d4min2": [2, 2, 3, 4], "dF": [-1, 0, 1]}
    (a, size), (b, other_size) = ((random.choice([*kinds]), random.randint(1, 3)) for _ in "ab")
    # A rank past the end of a pool is 0.
    ranks = [(random.randint(1, size + (seed % 8 == 0)), random.randint(1, other_size)) for _ in range(3)]
    relations = random.choices([*RELATIONS], k=3)
    first, second, third = (
        f"(nth(a, {i}) {relation} nth(b, {j}))"
        if random.random() < 0.5
        else f"(nth(b, {j}) {MIRRORED[relation]} nth(a, {i}))"
        for (i, j), relation in zip(ranks, relations, strict=True)
    )
    text = f"a = {size}{a}; b = {other_size}{b}; some = {first} + 2 * {second}; if {third} then some * some else -some"

    def rule(_, throw):
        own, other = [*sorted(throw[:size], reverse=True), 0], sorted(throw[size:], reverse=True)
        x, y, z = (RELATIONS[each](own[i - 1], other[j - 1]) for (i, j), each in zip(ranks, relations, strict=True))
        return (x + 2 * y) ** 2 if z else -(x + 2 * y)

    assert dict(dice(text).items()) == counted(rule, *[kinds[a]] * size, *[kinds[b]] * other_size)


@pytest.mark.parametrize(
    ("text", "faces", "rule"),
    [
        ("a = d6; a - a", [D6], lambda *_: 0),
        ("a = d6; a - d6", [D6] * 2, lambda _, t: t[0] - t[1]),
        ("(d6 >= 3) and (d6 >= 5)", [D6] * 2, lambda _, t: t[0] >= 3 and t[1] >= 5),
        ("d6 = 1 or d6 = 2 and not d6 = 3", [D6] * 3, lambda _, t: t[0] == 1 or (t[1] == 2 and t[2] != 3)),
        ("7 <= 2d6+1 <= 9", [D6] * 2, lambda p, _: 7 <= sum(p) + 1 <= 9),
        ("if d6 >= 5 then d4", [D6, D4], lambda _, t: t[1] if t[0] >= 5 else 0),
        ("a = d6; if a > 1 then 6 / (a - 1)", [D6], lambda p, _: 6 // (p[0] - 1) if p[0] > 1 else 0),
        ("n = d4; repeat(n, d4) - n", [D4] * 5, lambda _, t: sum(t[1 : t[0] + 1]) - t[0]),
        ("repeat(2, a = d4; a * a)kh1", [D4] * 2, lambda p, _: p[0] ** 2),
        ("count(2d6 < d4 + 1)", [D6, D6, D4], lambda _, t: (t[0] < t[2] + 1) + (t[1] < t[2] + 1)),
        ("count(3 <= 4d6 <= 4)", [D6] * 4, lambda p, _: p.count(3) + p.count(4)),
        ("p = 4d6; count(p = 1) > 0 and count(p >= 5) = 0", [D6] * 4, lambda p, _: p[-1] == 1 and p[0] < 5),
        ("p = 4d6kh3; 10 * lowest(p) + matches(p)", [D6] * 4, lambda p, _: 10 * p[2] + sets(p[:3])[0]),
        ("p = {d4 + 2d6}; highest(p, 2) * nth(p, 3) + nth(p, 4)", [D4, D6, D6], lambda p, _: (p[0] + p[1]) * p[2]),
        ("p = 5d6; p * straight(p)", [D6] * 5, lambda p, _: sum(p) * longest_run(p)),
        ("p = 5d4; p * matches(p) + highest(p)", [D4] * 5, lambda p, _: sum(p) * sets(p)[0] + p[0]),
        ("p = 3d{1,2,900}; p * matches(p)", [[1, 2, 900]] * 3, lambda p, _: sum(p) * sets(p)[0]),
        (
            "p = 5d6; 10 * count(p >= 5) + count(p = 6)",
            [D6] * 5,
            lambda p, _: 10 * p.count(5) + 11 * p.count(6),
        ),
        ("p = 5d6; 10 * p + count(p = 3)", [D6] * 5, lambda p, _: 10 * sum(p) + p.count(3)),
        ("p = 5d6; 10 * nth(p, 2) + count(p >= 5)", [D6] * 5, lambda p, _: 10 * p[1] + p.count(5) + p.count(6)),
        (
            "p = 4d{1,1,2,5}; 9 * lowest(p, 2) + count(p != 2)",
            [[1, 1, 2, 5]] * 4,
            lambda p, _: 9 * sum(p[2:]) + 4 - p.count(2),
        ),
        (
            "a = d4; b = d6; c = d6; if a > b then a + c else b - c",
            [D4, D6, D6],
            lambda _, t: t[0] + t[2] if t[0] > t[1] else t[1] - t[2],
        ),
        (
            "p = 5d4; 10 * highest(p, 2) + lowest(p, 2) * nth(p, 3)",
            [D4] * 5,
            lambda p, _: 10 * sum(p[:2]) + sum(p[3:]) * p[2],
        ),
        (
            "a = 2d4; b = 3d4; count(a > highest(b)) - count(b > highest(a))",
            [D4] * 5,
            lambda _, t: sum(x > max(t[2:]) for x in t[:2]) - sum(x > max(t[:2]) for x in t[2:]),
        ),
        ("matches({2d4, d6})", [D4, D4, D6], lambda _, t: 1 + (t[0] + t[1] == t[2])),
        ("straight(4d{1,2,4,5,6})", [[1, 2, 4, 5, 6]] * 4, lambda p, _: longest_run(p)),
        ("matches(4d{1,1,2,3})", [[1, 1, 2, 3]] * 4, lambda p, _: sets(p)[0]),
    ],
)
def test_a_formula_against_plain_python(text, faces, rule):
    assert dict(dice(text).items()) == counted(rule, *faces)


@pytest.mark.parametrize(("number", "sides"), [(1, 1), (1, 5), (4, 1), (3, 7), (5, 5), (6, 4), (8, 3), (11, 2), (7, 4)])
def test_sets_and_runs_of_fair_dice(number, sides):
    faces, pool = [range(1, sides + 1)] * number, f"{number}d{sides}"
    three = dice(f"p = {pool}; 400 * matches(p) + 20 * matches(p, 2) + matches(p, 3)")
    assert dict(three.items()) == counted(lambda p, _: 400 * sets(p)[0] + 20 * sets(p)[1] + sets(p)[2], *faces)
    assert dict(dice(f"matches({pool}, 2)").items()) == counted(lambda p, _: sets(p)[1], *faces)
    assert dict(dice(f"matches({pool})").items()) == counted(lambda p, _: sets(p)[0], *faces)
    assert dict(dice(f"straight({pool})").items()) == counted(lambda p, _: longest_run(p), *faces)


@pytest.mark.parametrize(
    ("text", "same_mean"),
    [
        (
            "a = d10!; b = d8!; c = d6!; if a > b then a + c else b - c",
            lambda: dice("max(d10!, d8!)").mean + dice("d6!").mean * (2 * dice("d10! > d8!").mean - 1),
        ),
        ("a = 5d10; b = 5d10; count(a > highest(b)) - count(b > highest(a))", lambda: 0),
        ("p = 7d10!!; highest(p, 3) + count(p >= 10)", lambda: dice("7d10!!kh3").mean + Fraction(7, 10)),
        ("p = 100d6; p + count(p = 6)", lambda: 350 + Fraction(100, 6)),
        ("p = 8d6!; p + count(p = 1)", lambda: 8 * Fraction(6, 5) * (Fraction(7, 2) + Fraction(1, 6))),
    ],
)
def test_a_heavy_formula_has_the_mean_of_its_parts(text, same_mean):
    assert contains(dice(text).mean - same_mean(), 0)


def test_a_sum_of_counts_passes_no_more_than_each_die_can_add():
    odds = dice("p = 16d20!!; count(p >= 15) - count(p = 1)")
    assert (odds.min, odds.max) == (-16, 16)


def test_a_named_exploding_roll_has_tight_bounds():
    plain = dice("d6!")
    assert contains(dice("a = d6!; a * a").mean, plain.variance + plain.mean**2)


def test_words_come_in_the_order_written():
    text = 'r = d20; if r = 1 then "miss" else if r = 20 then "crit" else if r > 20 then "no" else if r > 10 then "hit"'
    assert list(chances(f'{text} else "miss"').items()) == [
        ("miss", Fraction(1, 2)),
        ("crit", Fraction(1, 20)),
        ("no", 0),
        ("hit", Fraction(9, 20)),
    ]
    assert "chances" in refusal(dice, f'{text} else "miss"').message
    assert "dice" in refusal(chances, "d6").message


def test_a_refusal_marks_the_constant_at_fault():
    assert refusal(dice, "n = 2\nm = -1\np = {(n)d6 + (m)d4}\nhighest(p) + matches(p)").line == 2


def test_a_die_with_no_sides_is_refused_when_its_number_has_a_name():
    assert "sides" in refusal(roll, "n = 2; nd(0)").message


def test_values_define_names():
    assert dice("Nd6 + @str", values={"N": 2, "STR": 3}) == dice("2d6+3")
    assert dict(dice("x * x", values={"x": Distribution([1, 3])}).items()) == {1: Fraction(1, 2), 9: Fraction(1, 2)}
    assert roll("Nd1", values={"N": 4}).total == 4


@pytest.mark.parametrize("values", [{"d6": 1}, {"if": 1}, {"n": 1.5}, {"n": 1, "N": 2}, {3: 1}, [("n", 1)]])
def test_bad_values_are_refused(values):
    assert refusal(dice, "d6", values=values).field == "values"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("N = 3; K = 2; Nd8khK", "3d8kh2"),
        ("S = 8; 2dSkh1", "2d8kh1"),
        ("dc = 12; DMG = 3; (d20 >= DC) * dmg", "(d20 >= 12) * 3"),
        ("r = 2; x = 1; t = 3; f = 4; r + x + t + f + d6", "d6 + 10"),
        ("n = 2\n\n(n)d6 # two", "2d6"),
        ("if d6 >= 1\nand d6 >= 1\nthen d4\nelse 0", "d4"),
        ("d6 and d8", "d6 + d8"),
        ("repeat(3, d6)>=10", "(3d6) >= 10"),
        ("repeat(3, d6)>=5", "3d6cs>=5"),
        ("x = 3d4dh(d2); (h = d2; unused = x != h; 2d2cs=(h))", "2d2cs=1"),
    ],
)
def test_a_formula_equals_a_plain_roll(text, plain):
    assert dice(text) == dice(plain)


@pytest.mark.parametrize(
    ("text", "place", "words", "cure"),
    [
        ("dmg = 2d6; dgm + 1", "dgm", 'nearest name is "dmg"', "dmg = 2d6; dmg + 1"),
        ("a = d6", "a = d6", "a result must follow", "a = d6; a"),
        ("d6 = 3; 1", "d6", "cannot be a name", None),
        ("if = 2; 3", "if", "keyword", None),
        ("a = d6; a = d8; a", "a", "defined once", None),
        ("(a = d6; a) + a", "a", "not defined", None),
        ("a=2;ad=3;b=4;db=5; addb", "addb", "more than one way", "a=2;ad=3;b=4;db=5; (ad)d(b)"),
        ("if d6-1 then 1 else 2", "d6-1", "needs a test", "if d6-1 >= 1 then 1 else 2"),
        ("if d6 > 3 1 else 2", "1", '"then"', None),
        ('if d6 > 3 then "a" else 2', "2", "must too", 'if d6 > 3 then "a" else "2"'),
        ('"a" + 1', '"a"', "only be the result", None),
        ("d6 or d8", "d8", "Choose one", "d6 # or d8"),
        ("9 >= 2d6 <= 3", "<=", "point one way", None),
        ("count(4d6+1 >= 3)", "4d6+1", "needs a pool", None),
        ("highest(d20, d12) + 5", "d12", "use max", "max(d20, d12) + 5"),
        ("a = d6; b = d8; lowest(a, b)", "b", "use min", "a = d6; b = d8; min(a, b)"),
        ("a = d6; count(a > 2d10)", "2d10", "on the left", "a = d6; count(2d10 < a)"),
        ("dmg = 2d6\ndmg = dmg + 3", "dmg", "defined once", None),
        ("r = d20; r >= 15 and 2d6", "and", "joins tests", None),
        ("r = 2d6; if r = 7-9 then 1", "7-9", "a range", "r = 2d6; if 7 <= r <= 9 then 1"),
        ("if d6 > 3 then 1 else 0 + if d8 > 3 then 1", "if", "in brackets", None),
        ("nth(4d6)", "nth(4d6)", "nth(4d6, 2)", None),
        ("repeat(d6-2, d6)", "d6-2", "below 0", None),
        ("a = d6; 6/(a-1)", "(a-1)", "can be 0", None),
        ("matches(4d6kh3!)", "4d6kh3!", "keep last", None),
        ("matches({3d6kh2+d8})", "3d6kh2", "after the braces", None),
        ("Nd6 for N in 1..3", "for N in 1..3", "write a loop", None),
        ("p = 200d100; p * matches(p)", "200d100", 'Make "p" smaller', None),
    ],
)
def test_a_refusal_gives_its_place_and_cure(text, place, words, cure):
    error = refusal(dice, text)
    assert (text[slice(*error.span)], words in error.message) == (place, True)
    assert cure is None or cure in error.rewrites
    for rewrite in error.rewrites:
        (chances if '"' in rewrite else dice)(rewrite)


def test_a_sample_roll_shows_each_name_and_the_branch_taken():
    rolled = roll('r = d20; if r = 20 then "crit" else if r >= 5 then "hit" else "miss"', seed=1)
    assert str(rolled) == 'r = 1d20 [5]; if r = 20 (no) else if r >= 5 (yes) then "hit"'
    assert (rolled.word, [die.value for die in rolled.dice]) == ("hit", [5])


def test_a_formula_in_words():
    assert parse("r = d20; if r >= 10 then 2d6").words == (
        "Let r be one 20-sided die; then if r is at least 10, two 6-sided dice; otherwise 0."
    )


def test_other_rolls_do_not_count_toward_the_length_of_one():
    rolls = ["a" + " + 1" * (50 + extra) for extra in range(12)]
    assert len(read_entries("\n".join(["a = d6", *rolls]))) == 12


def test_a_title_has_no_brackets_around_a_letter():
    [entry] = read_entries("K = 2; count(NdSkhK >= 5) + abs(N) for N in 2..3, S in {6, 8}")
    assert entry.name == "count(NdSkhK >= 5) + abs(N)"
