"""The attack calculator."""

import operator
from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

from oddsmith.calculators import d20
from oddsmith.calculators.attack_lines import implied_inputs, remarks_on_line
from oddsmith.calculators.attack_sections import ROLL_NAMES, comparisons, rounds_section
from oddsmith.calculators.form import Calculator, Example, Field, Variant
from oddsmith.calculators.report import Figure, Remark, Report, Series, chance, shortened
from oddsmith.calculators.sections import Goal, odds_section, summary
from oddsmith.errors import errors_for_field
from oddsmith.exact.bounds import ends
from oddsmith.games.attack_lines import options_in
from oddsmith.games.attacks import DEFAULTS, MINIMUMS, RULES, Attack, Round, result_of, round_of
from oddsmith.games.d20 import FACES
from oddsmith.notation.reading import Reading

_ROLLS = {
    "bonus": "Bonus",
    "damage": "Damage",
    "once": "Once a round",
    "critical_damage": "Extra on a critical hit",
    "on_miss": "On a miss",
}
_IN_THE_QUESTION = {"damage": "damage", "once": "once", "on_miss": "on a miss", "critical_damage": "more on a crit"}
_LONGEST_DAMAGE = 40
_WORTH_SHADING = Fraction(1, 100)


def report(values: dict[str, Any]) -> Report:
    options, hp = options_in(values["damage"]), values["hp"]
    arguments = {name: value for name, value in values.items() if name != "hp"}
    if values["modifier"] is None:
        arguments["modifier"] = options.get("modifier", DEFAULTS["modifier"])
    # The other rule set's field is hidden, so it must not be refused.
    hidden = "critical_on" if values["rules"] == "pf2e" else "penalty"
    arguments[hidden] = MINIMUMS[hidden]
    attacks = round_of(**arguments)
    result, readings = result_of(attacks, hp), d20.readings_of(values, _ROLLS)
    may_drop = result.drop is not None and ends(result.drop)[1] >= _WORTH_SHADING
    goal = Goal(operator.ge, hp, ("Down", "Still standing")) if may_drop else None
    sections = [odds_section("damage", "Damage in a round", "Damage", [Series("Damage", result.damage)], goal=goal)]
    verdict = ""
    if hp is not None:
        rounds, verdict = rounds_section(result.damage, hp)
        sections.append(rounds)
    with errors_for_field("bonus"):
        sections += comparisons(attacks)
    figures = _figures(result, values)
    return Report(
        _question(attacks, readings),
        Figure("mean_damage", "Average damage" if values["attacks"] == 1 else "Average per round", figures[0].value),
        figures[1:],
        tuple(sections),
        " ".join(_rules(attacks, readings, values["penalty"])),
        tuple(x for x in d20.shown_readings(readings, values, _ROLLS) if not (x.is_plain and x.expression.isdigit())),
        (
            *remarks_on_line(readings["damage"], options, values),
            *_remarks(attacks, values),
            *d20.notes_on_all(readings, _ROLLS),
        ),
        leading=("hit", "critical"),
        verdict=verdict,
    )


def _figures(result: Attack, values: Mapping[str, Any]) -> tuple[Figure, ...]:
    """The average first."""
    mean, *others = summary(result.damage)
    # Only in Pathfinder do later attacks differ.
    is_first = result.rules == "pf2e" and values["attacks"] > 1
    chances = [
        Figure("hit", "First attack hits" if is_first else "Chance to hit", chance(result.hit)),
        Figure("critical", "First attack crits" if is_first else "Chance to crit", chance(result.critical)),
    ]
    if result.drop is not None:
        chances.append(Figure("drop", "Down in one round", chance(result.drop)))
    shown = [each._replace(key=f"{each.key}_damage") for each in others if each.key in {"min", "median", "max"}]
    return mean, *chances, *shown


def _question(attacks: Round, readings: Mapping[str, Reading]) -> str:
    first, count = attacks.first, len(attacks.penalties)
    roll = f"{d20.written_roll(first, readings.get('bonus'))} vs AC {first.dc}"
    texts = {name: shortened(str(reading), _LONGEST_DAMAGE) for name, reading in readings.items()}
    is_5e = attacks.weapon.rules == "5e"
    parts = [
        f"{count} attacks of {roll}" if count > 1 else roll,
        "" if first.roll == "straight" else ROLL_NAMES[first.roll].lower(),
        *(f"{texts[name]} {words}" for name, words in _IN_THE_QUESTION.items() if name in texts),
        f"crit from {first.critical_on}" if is_5e and first.critical_on != FACES[-1] else "",
        "lucky" if first.lucky else "",
        "" if is_5e else "Pathfinder 2e",
    ]
    return ", ".join(filter(None, parts))


def _rules(attacks: Round, readings: Mapping[str, Reading], penalty: int) -> Iterator[str]:
    if attacks.weapon.rules == "5e":
        lowest = attacks.first.critical_on
        faces = "20" if lowest == 20 else f"{lowest} to 20"
        yield f"5e rules: a natural 1 misses, and a natural {faces} is a critical hit."
        if twice := attacks.weapon.damage.critical_text:
            yield f"That throws the dice twice: {twice}."
    else:
        yield "Pathfinder 2e rules: 10 over or under the AC is critical, and a natural 20 or 1 moves the result a step."
        yield "A critical hit doubles the damage."
        if len(attacks.penalties) > 1:
            later = f", and later ones {2 * penalty} less" if len(attacks.penalties) > 2 else ""
            yield f"The second attack has {penalty} less to hit{later}."
    if "critical_damage" in readings:
        yield f"A critical hit also adds {readings['critical_damage']}, which is not doubled."
    if attacks.weapon.once:
        twice = "twice that" if attacks.weapon.rules == "pf2e" else attacks.weapon.once.critical_text
        yield f"The round's first hit adds {readings['once']}{twice and f', or {twice} if it is critical'}."
    if "on_miss" in readings:
        exception = ", and a critical miss nothing" if attacks.weapon.rules == "pf2e" else ""
        yield f"A miss deals {readings['on_miss']}{exception}."
    if attacks.first.lucky:
        yield d20.LUCK


def _remarks(attacks: Round, values: Mapping[str, Any]) -> Iterator[Remark]:
    # With damage once a round, only the sum is raised.
    if not attacks.weapon.once:
        yield from d20.raised_damage("damage", values["damage"], 1 if attacks.weapon.rules == "pf2e" else 0)
    if values["on_miss"].strip():
        yield from d20.raised_damage("on_miss", values["on_miss"])


_ROUND, _EXTRA, _RULES = "Attacks, advantage and HP", "Extra damage", "Rule set and critical hits"

CALCULATOR = Calculator(
    name="attack",
    path="attack/",
    title="Attack",
    summary="Your damage in a round of d20 attacks, how soon the target is down, and what would help most.",
    fields=(
        Field("ac", "AC", "number", "15", required=True),
        Field("modifier", "Attack bonus", "number", placeholder="0"),
        Field(
            "damage",
            "Damage",
            "text",
            "1d8+3",
            "Of one hit. Or paste a whole attack line.",
            required=True,
            placeholder="such as 1d8+3",
        ),
        Field("roll", "Roll", "choice", "straight", options=tuple(ROLL_NAMES.items()), group=_ROUND),
        Field("attacks", "Attacks", "number", "1", least=MINIMUMS["attacks"], group=_ROUND),
        Field("hp", "Target's hit points", "number", least=MINIMUMS["hp"], group=_ROUND),
        d20.BONUS._replace(label="Bonus dice to hit", group=_ROUND),
        Field(
            "once",
            "Once a round",
            "text",
            help="On the first hit, as Sneak Attack.",
            group=_EXTRA,
            placeholder="such as 3d6",
        ),
        Field("on_miss", "On a miss", "text", help="As Graze.", group=_EXTRA, placeholder="such as 4"),
        Field(
            "critical_damage",
            "Extra on a critical hit",
            "text",
            help="Not doubled, as Brutal Critical or deadly.",
            group=_EXTRA,
            placeholder="such as 1d12",
        ),
        Field("rules", "Rule set", "choice", "5e", options=tuple((x, d20.RULE_SETS[x]) for x in RULES), group=_RULES),
        Field(
            "critical_on",
            "Critical hit from",
            "number",
            "20",
            "The lowest natural roll, in 5e.",
            least=MINIMUMS["critical_on"],
            group=_RULES,
            varies_with="rules",
            variants={"5e": Variant("Critical hit from", "The lowest natural roll.")},
        ),
        Field(
            "penalty",
            "Multiple attack penalty",
            "number",
            "5",
            "In Pathfinder 2e. It is 4 if agile.",
            least=MINIMUMS["penalty"],
            group=_RULES,
            varies_with="rules",
            variants={"pf2e": Variant("Multiple attack penalty", "4 if agile.")},
        ),
        d20.lucky_field(_RULES),
    ),
    examples=(
        Example(
            "A greatsword with Graze", {"ac": "14", "modifier": "7", "damage": "2d6+4", "attacks": "2", "on_miss": "4"}
        ),
        Example("Sneak Attack", {"ac": "15", "modifier": "7", "damage": "1d6+4", "roll": "advantage", "once": "3d6"}),
        Example(
            "How soon is the ogre down?", {"ac": "11", "modifier": "6", "damage": "1d8+4", "attacks": "2", "hp": "59"}
        ),
        Example(
            "Three Pathfinder strikes",
            {"ac": "20", "modifier": "12", "damage": "2d8+4", "attacks": "3", "rules": "pf2e"},
        ),
        Example(
            "From a stat block",
            {
                "ac": "16",
                "modifier": "5",
                "damage": "Melee Attack Roll: +5, reach 5 ft. Hit: 10 (2d6 + 3) Slashing damage.",
            },
        ),
    ),
    report=report,
    implied=implied_inputs,
    menu=d20.MENU,
    tab="Attack",
    size_field="damage",
    size_hint="Use fewer attacks, fewer dice, or dice with fewer sides.",
)
