"""Whole reports as the page gets them: solved, with every table, and rendered as HTML."""

import json

from benchmarks.fresh import LAZY_IMPORTS, typical
from benchmarks.tables import duration, print_table, print_text

FORMS = [
    ("save", "dc=18 modifier=5 roll=advantage bonus=d4-d6 lucky=1"),
    ("save", "dc=25 modifier=9 rules=pf2e bonus=d4 damage=20d6 hp=70"),
    ("save", "dc=25 modifier=9 damage=60d6 hp=170"),
    ("attack", "ac=16 modifier=9 damage=2d6+5 attacks=4"),
    ("attack", "ac=16 modifier=9 damage=2d6+5 attacks=4 roll=advantage bonus=d4 once=3d6 on_miss=5 hp=120"),
    ("attack", "ac=24 modifier=15 damage=2d8+6 attacks=4 rules=pf2e critical_damage=1d10 hp=120"),
    ("attack", "ac=16 modifier=9 damage=2d6+5 attacks=3 others=1d8+5,x3 roll=advantage once=3d6 hp=120"),
    ("attack", "ac=22 modifier=16 damage=2d6+9/19-20/x3 attacks=4 others=1d6+4,x2 hp=120"),
    ("shadowrun", "dice=6 target=4 successes=2"),
    ("shadowrun", "dice=60 target=9 successes=10 rerolls=1"),
    ("shadowrun", "dice=60 target=14 successes=5 rerolls=2 opponent_dice=60"),
    ("hits", "dice=12 threshold=4 limit=5 edge=3"),
    ("hits", "dice=60 threshold=20 limit=25 edge=7 spend=reroll opponent_dice=60"),
    ("hits", "dice=60 threshold=20 edge=7 spend=push opponent_dice=60"),
    ("shadowrun", "dice=1000 target=9 successes=100 rerolls=1 opponent_dice=1000"),
    ("hits", "dice=1000 threshold=340 edge=7 spend=push opponent_dice=1000"),
]
SIX_BUILDS = [
    {"name": "Greatsword", "modifier": "9", "damage": "2d6+5", "on_miss": "5"},
    {"name": "Power attack", "modifier": "4", "damage": "2d6+15"},
    {"name": "Reckless", "modifier": "9", "damage": "1d12+7", "roll": "advantage", "critical_damage": "1d12"},
    {"name": "Blessed", "modifier": "9", "damage": "1d8+7", "bonus": "d4"},
    {"name": "Sneak", "modifier": "9", "damage": "1d6+5", "once": "3d6"},
    {"name": "Champion", "modifier": "9", "damage": "2d6+5", "critical_on": "18"},
]


def run() -> None:
    print_text("CPU time from a form's strings to its HTML: the median of five first calls, each in a new process.")
    rows = ((name, f"`{form}`", report_time(name, dict(x.split("=") for x in form.split()))) for name, form in FORMS)
    builds = [each | {"attacks": "4"} for each in SIX_BUILDS]
    compared = report_time("attack", builds[0] | {"ac": "16", "hp": "120", "builds": json.dumps(builds)})
    print_table(("Calculator", "Inputs", "Time"), [*rows, ("attack", "Six builds of four attacks, `hp=120`", compared)])


def report_time(calculator: str, inputs: dict[str, str]) -> str:
    request = json.dumps({"calculator": calculator, "inputs": inputs, "turn": 1})
    setup = f"{LAZY_IMPORTS}, oddsmith.anydice\nfrom oddsmith.bridge import respond"
    timing = typical(f"reply = respond({request!r})", setup=setup, after="""reply.startswith('{"answer"')""")
    if not timing.value:
        raise SystemExit(f"This was refused: {calculator} {inputs}")
    return duration(timing.seconds)
