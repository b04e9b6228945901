"""A ceiling on the counted steps of each benchmark, so that a lost fast path fails a test on any machine.

Each ceiling is about a quarter above the count. Lower it after a gain.
"""

import pytest

import oddsmith
from benchmarks import chains, formulas
from benchmarks.programs import PROGRAMS
from benchmarks.workloads import EVERYDAY, LARGE
from oddsmith.anydice import run
from oddsmith.budget import Budget

ROLL_STEPS = {
    "100d6": 5_300,
    "500d6": 28_000,
    "50d100": 30_000,
    "20d20+20d12+20d10+20d8+20d6+20d4": 25_000,
    "20d10kh10": 8_000,
    "50d20kh25": 49_000,
    "100d6kh50": 26_000,
    "30d100kh5": 21_000,
    "500d6cs>=5": 6_800,
    "100d6ro<=2": 14_000,
    "3d6": 2_500,
    "4d6kh3": 3_300,
    "2d20kl1+7": 3_300,
    "3d6!": 4_700,
}
PROGRAM_STEPS = {
    "One roll": 4_800,
    "A test": 6_200,
    "Three weapons": 17_000,
    "Keeping dice": 25_000,
    "Exploding dice": 23_000,
    "Counting hits": 35_000,
    "Custom faces": 20_000,
    "A reroll": 23_000,
    "An attack against each AC": 270_000,
    "Doubles in 4d6": 150_000,
    "Three dice and a table": 190_000,
    "Ten again to depth 100, in pools to 10": 2_200_000,
    "Open-ended d6 to depth 120, in pools to 4": 3_200_000,
    "Sixes again to depth 100, a die at a time": 1_200_000,
    "A party's damage, die by die": 130_000,
    "Damage over rounds, with multipliers": 120_000,
    "A total built in a loop": 140_000,
    "Longest run in 7d10": 7_700_000,
    "Successes and botches, to 9d10": 410_000,
    "Pairing off 5d6 against 4d6": 4_500_000,
    "Dice that survive 4d6 against 3d6": 3_600_000,
    "Two results in the digits of a face": 680_000,
    "Rounds to deal 24 damage": 200_000,
    "Large sums and keeps": 660_000,
}
FORMULAS = {text: text for text in [*formulas.WAYS, *formulas.HEAVY]} | {
    name: text for name, (text, _) in chains.WAYS.items()
}
FORMULA_STEPS = {
    "matches(20d10)": 8_100,
    "straight(15d12)": 11_000,
    "p = 12d8; 10 * matches(p) + matches(p, 2)": 15_000,
    "p = 40d10; if count(p >= 6) > 0 then count(p >= 6) - count(p = 1) else -2 * count(p = 1)": 53_000,
    "p = 10d6; p * matches(p)": 46_000,
    "a = 6d6; b = 6d6; (nth(a, 1) > nth(b, 1)) + (nth(a, 2) > nth(b, 2))": 19_000,
    "nth(repeat(10, 4d6kh3), 3)": 7_500,
    "repeat(10, r = d20; if r = 20 then 4d6+4 else if r+7 >= 14 then 2d6+4)": 34_000,
    "a = d10!; b = d8!; c = d6!; if a > b then a + c else b - c": 1_500_000,
    "a = 5d10; b = 5d10; count(a > highest(b)) - count(b > highest(a))": 140_000,
    "p = 7d10!!; highest(p, 3) + count(p >= 10)": 8_400_000,
    "p = 100d6; p + count(p = 6)": 22_000,
    "p = 10d6; q = reroll(p in 2..5); count(q = 6) - count(p = 1)": 7_100_000,
    "a = 9d10; b = 9d10; (nth(a, 1) > nth(b, 1)) + (nth(a, 2) > nth(b, 2)) + (nth(a, 3) > nth(b, 3))": 48_000,
    "p = 8d20; highest(p, 3) - lowest(p, 3)": 175_000,
    "Death saves": 44_000,
    "Risk, 10 a side": 140_000,
    "Risk, 30 a side": 300_000,
    "Gambler's ruin, from 30 to 60": 45_000,
    "An extended test of 14 dice, which no hits ends": 240_000,
    "Rolls of 2d6+3 to reach 300": 170_000,
    "Attacks to deal 300, within 40": 370_000,
    "Genesys, 7 dice": 77_000,
    "Genesys, 14 dice and triumphs": 370_000,
}
PLENTY = 10**9


def steps_of(call):
    with Budget(work=PLENTY) as budget:
        call()
    return PLENTY - budget.left


def check_steps(call, ceiling):
    """Far fewer steps mean that some work is not charged, or that the ceiling no longer guards anything."""
    assert ceiling // 2 < steps_of(call) <= ceiling


@pytest.mark.parametrize("workload", LARGE + EVERYDAY, ids=lambda workload: workload.text)
def test_a_roll(workload):
    check_steps(lambda: exec(workload.code, {"oddsmith": oddsmith}), ROLL_STEPS[workload.text])


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_program(name):
    check_steps(lambda: run(PROGRAMS[name]), PROGRAM_STEPS[name])


@pytest.mark.parametrize("name", FORMULAS)
def test_a_formula(name):
    check_steps(lambda: oddsmith.dice(FORMULAS[name]), FORMULA_STEPS[name])


@pytest.mark.parametrize(
    ("text", "ceiling"),
    [
        ("3000d6kh1500", 18_000_000),
        ("{12d6+10d8+8d10}dl5", 280_000),
        ("{8d4+8d12+6d20}kl7", 220_000),
        ("30d{1,2,3,4,5,1000}kh20", 390_000),
        ("12d{1,2,3,4,5,10000}dl3", 49_000),
        ("100d{1,10,100,1000}dl1", 190_000),
        ("263d{0,1,100}dl3", 340_000),
        ("103d{1,2,3,4,5,10000}kl51", 1_400_000),
        ("120d{1..20,1000}kl60", 2_800_000),
        ("200d{-3030,1..30}dl4", 18_000_000),
        ("250d{364,2219,3690,5187}kl62", 1_100_000),
        ("p = 11d10ro1; if lowest(p, 2) >= 4 then p else highest(p, 10)", 210_000),
        ("p = 3d6!!; if matches(p) > 1 then count(p >= 3) else highest(p)", 2_200_000),
        ("p = 5d8!!; if matches(p) >= 3 then count(p = 1) else nth(p, 4)", 5_200_000),
        ("p = 10d10; count(p = highest(p)) + p", 2_600_000),
        ("p = 6d10; count(p = highest(p)) + count(p = lowest(p)) + p", 4_400_000),
        ("p = 12d10; count(p = highest(p)) + count(p > 10 / 2)", 840_000),
    ],
)
def test_the_quicker_of_two_methods_is_chosen(text, ceiling):
    check_steps(lambda: oddsmith.dice(text), ceiling)
