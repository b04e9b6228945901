"""The saving throw, against its rules applied to every throw."""

import json
import re
from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product

import pytest

from oddsmith import Bounds, OddsmithError, dice, saving_throw
from oddsmith.bridge import page_answer
from oddsmith.calculators import CALCULATORS
from oddsmith.games.arguments import optional_roll
from oddsmith.games.d20 import ROLLS
from oddsmith.games.saves import RULES, Save
from oddsmith.render.export import export
from tests.oracle import contains

pytestmark = pytest.mark.usefixtures("budget")

D20 = range(1, 21)
BONUSES = {"": [0], "+d4 -d2": [a - b for a in range(1, 5) for b in (1, 2)]}


@cache
def kept_faces(roll, lucky):
    kept = Counter()
    for first, second, spare in product(D20, repeat=3):
        faces = [first] if roll == "straight" else [first, second]
        if lucky and 1 in faces:
            faces[faces.index(1)] = spare
        kept[min(faces) if roll == "disadvantage" else max(faces)] += Fraction(1, 8000)
    return kept


def degree(rules, face, margin):
    """From 0 for a critical failure to 3 for a critical success."""
    if rules == "pf2e":
        step = 3 if margin >= 10 else 2 if margin >= 0 else 0 if margin <= -10 else 1
        return min(step + 1, 3) if face == 20 else max(step - 1, 0) if face == 1 else step
    if rules == "classic" and face in {1, 20}:
        return 2 if face == 20 else 1
    return 2 if margin >= 0 else 1


def degrees(dc, modifier, rules, roll="straight", lucky=False, bonuses=(0,)):
    chances = [Fraction(0)] * 4
    for (face, chance), bonus in product(kept_faces(roll, lucky).items(), bonuses):
        chances[degree(rules, face, face + modifier + bonus - dc)] += chance / len(bonuses)
    return chances


@pytest.mark.parametrize(("rules", "roll", "lucky", "bonus"), list(product(RULES, ROLLS, [False, True], BONUSES)))
def test_degrees_of_success(rules, roll, lucky, bonus):
    for dc in (-9, -6, 3, 4, 14, 23, 24, 32, 33, 40):
        expected = degrees(dc, 3, rules, roll, lucky, BONUSES[bonus])
        save = saving_throw(dc, 3, roll=roll, bonus=bonus, rules=rules, lucky=lucky)
        assert (save.critical_failure, save.success, save.critical_success) == (
            expected[0],
            sum(expected[2:]),
            expected[3],
        )
        assert (save.rules, save.drop, save.damage.max) == (rules, None, 0)


@pytest.mark.parametrize(("rules", "bonus"), list(product(RULES, ["d4", "d4!", "-d4!"])))
def test_the_chances_at_many_dcs_agree_with_each_one(rules, bonus):
    dcs, throw = range(-15, 45), {"roll": "advantage", "rules": rules, "lucky": True}
    save = Save(0, 1, bonus=optional_roll("bonus", bonus), **throw)
    assert save.against(dcs) == [saving_throw(dc, 1, bonus=bonus, **throw).success for dc in dcs]


def test_a_distribution_goes_where_text_does():
    by_text = saving_throw(14, bonus="d4", damage="3d6", hp=9)
    assert saving_throw(14, bonus=dice("d4"), damage=dice("d6").repeat(3), hp=9) == by_text


def taken(damage, step, rules, on_success, evasion):
    damage = max(damage, 0)
    half = 1 if rules == "pf2e" and damage == 1 else damage // 2
    if step == 3 or (step == 2 and (evasion or on_success == "none")):
        return 0
    if step == 2 or (evasion and rules != "pf2e" and on_success == "half"):
        return half
    return damage if step == 1 else 2 * damage


@pytest.mark.parametrize(
    ("rules", "on_success", "evasion", "damage"),
    list(product(RULES, ["half", "none"], [False, True], ["d8-2", "d4!-2"])),
)
def test_damage(rules, on_success, evasion, damage):
    expected = Counter()
    dealing = dice(f"min({damage}, 200)").items()
    for (step, chance), (dealt, share) in product(enumerate(degrees(14, 1, rules)), dealing):
        expected[taken(dealt, step, rules, on_success, evasion)] += chance * share
    save = saving_throw(14, 1, rules=rules, damage=damage, on_success=on_success, evasion=evasion, hp=3)
    assert dict(save.damage.items(high=20)) == {x: chance for x, chance in expected.items() if chance and x <= 20}
    assert save.drop == 1 - expected[0] - expected[1] - expected[2]
    assert contains(save.damage.mean, sum(x * chance for x, chance in expected.items()), Fraction(1, 10**20))


@pytest.mark.parametrize("on_success", ["half", "none"])
def test_pathfinders_evasion_makes_every_success_critical(on_success):
    save, expected = saving_throw(14, 1, rules="pf2e", evasion=True, on_success=on_success), degrees(14, 1, "pf2e")
    assert (save.critical_failure, save.critical_success, save.success) == (expected[0], *[sum(expected[2:])] * 2)


def test_an_exploding_bonus_is_exact():
    assert saving_throw(60, rules="5e", bonus="d4!").success == sum(dice("d4!").at_least(60 - x) for x in D20) / 20


def test_a_bonus_with_opposed_tails_gives_bounds():
    # The bonus is symmetric, so 11 or more is as likely as 10 or less.
    save = saving_throw(11, rules="5e", bonus="d4! - d4!", damage="10", hp=6)
    assert isinstance(save.success, Bounds)
    assert contains(save.success, Fraction(1, 2))
    assert contains(save.drop, Fraction(1, 2))
    assert contains(save.damage.mean, Fraction(15, 2))


@pytest.mark.parametrize(
    ("arguments", "field"),
    [
        ({"dc": "12"}, "dc"),
        ({"modifier": 1.5}, "modifier"),
        ({"roll": "twice"}, "roll"),
        ({"rules": "4e"}, "rules"),
        ({"bonus": "d4 +"}, "bonus"),
        ({"lucky": "yes"}, "lucky"),
        ({"damage": None}, "damage"),
        ({"damage": "99999999d99999999"}, "damage"),
        ({"on_success": "all"}, "on_success"),
        ({"hp": 5}, "damage"),
        ({"hp": 0, "damage": "d6"}, "hp"),
    ],
)
def test_a_refusal_names_its_field(arguments, field):
    with pytest.raises(OddsmithError) as refusal:
        saving_throw(**{"dc": 12} | arguments)
    assert refusal.value.field == field


def test_with_hit_points_the_chance_to_drop_leads_and_shows_what_helps():
    given = {"dc": 15, "modifier": 2, "rules": "pf2e", "damage": "8d6", "hp": 24, "evasion": True}
    inputs = {name: str(value) for name, value in given.items()}
    assert CALCULATORS["save"].solve(inputs).leading == ("drop",)
    changes = [{"modifier": 3}, {"bonus": "d4"}, {"roll": "advantage"}, {"roll": "disadvantage"}]
    rows = json.loads(export(CALCULATORS["save"], inputs, "json"))["tables"]["worth"]
    assert [Fraction(row["drop"]["fraction"]) for row in rows] == [saving_throw(**given | x).drop for x in changes]


def test_pathfinders_critical_faces_are_marked():
    inputs = {"dc": "18", "modifier": "5", "rules": "pf2e"}
    text = export(CALCULATORS["save"], inputs, "text")
    assert "1 to 3: always fails, critically\n  4 to 12: always fails\n" in text
    assert "13 to 19: always succeeds\n  20: always succeeds, critically\n" in text
    strip = page_answer(CALCULATORS["save"], inputs)["report"]
    assert re.findall(r'critical"><b>(\d+)', strip) == ["1", "2", "3", "20"]
    assert "crit 25%" in page_answer(CALCULATORS["save"], inputs | {"bonus": "d4"})["report"]
