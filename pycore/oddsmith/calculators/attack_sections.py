"""The charts and tables of an attack's report."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from oddsmith.budget import Budget
from oddsmith.calculators.d20 import nearby_dcs
from oddsmith.calculators.report import Amount, Chart, Formula, OutcomeRange, Section, Table, chance
from oddsmith.calculators.sections import table_section
from oddsmith.errors import LimitError
from oddsmith.exact.bounds import Value, ends
from oddsmith.exact.distribution import Distribution
from oddsmith.games.attacks import DamageRoll, Round
from oddsmith.games.d20 import FACES, D20Roll

ROLL_NAMES = {
    "straight": "Straight",
    "advantage": "Advantage",
    "disadvantage": "Disadvantage",
    "triple": "Best of three",
}
_POWER_ATTACK = "\N{MINUS SIGN}5/+10"
_MOST_ROWS = 20
_FEW, _NEARLY_SURE = Fraction(1, 4), Fraction(999, 1000)
_WORK_FOR_ROUNDS = 10_000_000


def rounds_section(damage: Distribution, hp: int) -> Section:
    """The chance that the target is down within so many rounds."""
    rows: list[tuple[int, Value]] = []
    ending = ""
    try:
        with Budget(work=_WORK_FOR_ROUNDS):
            rows.extend(_down_within(damage, hp))
    except LimitError:
        ending = "More rounds than these are past the limit on work." if rows else "That is past the limit on work."
    title, notes = f"Down from {hp:,} HP", (Formula(ending),) if ending else ()
    if not rows:
        return Section("rounds", title, formulas=notes)
    counts, chances = [count for count, _ in rows], tuple(chance(value) for _, value in rows)
    places = tuple(OutcomeRange(count, count) for count in counts)
    chart = Chart("Within this many rounds", "Chance to be down", places, (("Chance to be down", chances),))
    columns = ("rounds", "Within rounds"), ("down", "Chance to be down")
    table = Table(columns, tuple(zip(counts, chances, strict=True)), fractions="down")
    return Section("rounds", title, formulas=notes, chart=chart, table=table, records=table, grid=table)


def _down_within(damage: Distribution, hp: int) -> Iterator[tuple[int, Value]]:
    """A long fight goes in steps of several rounds."""
    one, step = damage.clamp(high=hp), 1
    mean = ends(one.mean)[1]
    while mean and _MOST_ROWS * step * mean < 3 * hp // 2:
        step = step * 5 // 2 if str(step)[0] == "2" else 2 * step
    totals = [Distribution([0]), one.repeat(step).clamp(high=hp)]
    for steps in range(1, _MOST_ROWS + 1):
        # Comparing two halves of the fight is far quicker than adding them.
        first, second = steps // 2, steps - steps // 2
        if second == len(totals):
            totals.append((totals[-1] + totals[1]).clamp(high=hp))
        down = totals[first].beats(hp - 1 - totals[second])
        yield steps * step, down
        if ends(down)[0] >= _NEARLY_SURE or not mean:
            return


def comparisons(attacks: Round) -> tuple[Section, Section]:
    """What some changes would be worth, and the average against other ACs."""
    first, acs = attacks.first, nearby_dcs(attacks.first)
    acs = range(max(acs.start, min(1, first.dc)), acs.stop)
    # Below these it hits as often as it can, even at -5.
    wider = range(max(acs.start - 5, min(1, acs.start)), acs.stop)
    rolls = {roll: attacks.thrown_as(replace(first, roll=roll)) for roll in ROLL_NAMES}
    averages = {roll: own.averages(wider if roll == first.roll else acs) for roll, own in rolls.items()}
    ten = Distribution([10])
    power = replace(
        attacks, first=replace(first, modifier=first.modifier - 5), damage=attacks.damage.plus(DamageRoll(ten, ten))
    )
    usual, powered = averages[first.roll], power.averages(wider)
    averages[first.roll] = usual[wider.index(acs.start) :]
    place = acs.index(first.dc)
    changes = {
        "+1 to hit": _alone(attacks.thrown_as(replace(first, modifier=first.modifier + 1))),
        "+1d4 to hit": _alone(attacks.thrown_as(replace(first, bonus=first.bonus + Distribution(FACES[:4])))),
        **{ROLL_NAMES[roll]: (own, averages[roll][place]) for roll, own in rolls.items() if roll != first.roll},
        _POWER_ATTACK: (power, powered[wider.index(first.dc)]),
    }
    worth = _worth(changes, averages[first.roll][place])
    advice = _when_power_pays(first, wider, usual, powered)
    return worth._replace(formulas=(advice,)), _across_acs(
        attacks, acs, averages
    )


def _alone(attacks: Round) -> tuple[Round, Value]:
    return attacks, attacks.averages([attacks.first.dc])[0]


def _worth(changes: dict[str, tuple[Round, Value]], now: Value) -> Section:
    rows = tuple(
        (name, chance(own.first.against([own.first.dc])[0]), Amount(mean), Amount(mean - now))
        for name, (own, mean) in changes.items()
    )
    columns = ("change", "With"), ("hit", "Chance to hit"), ("mean_damage", "Average damage"), ("difference", "Gain")
    caption = "The chance is the first attack's, and the gain is in average damage."
    return table_section("worth", "What it is worth", Table(columns, rows, caption=caption))


def _when_power_pays(roll: D20Roll, acs: range, usual: Sequence[Value], powered: Sequence[Value]) -> Formula:
    pays = {ac: ends(new)[0] > ends(old)[1] for ac, old, new in zip(acs, usual, powered, strict=True)}
    runs = [list(run) for paying, run in groupby(acs, pays.__getitem__) if paying]
    opening = f"{_POWER_ATTACK} is 5 less to hit for 10 more damage on every attack."
    if not runs:
        return Formula(f"{opening} It pays against no AC from {acs[0]} to {acs[-1]}.")
    if len(runs[0]) == len(acs):
        return Formula(f"{opening} It pays against every AC from {acs[0]} to {acs[-1]}.")
    parts: list[str] = []
    for first, *others in runs:
        last = (first, *others)[-1]
        parts += [f"{'pays again' if parts else 'starts paying'} at AC {first}"] if first != acs[0] else []
        parts += [f"stops paying at AC {last + 1}"] if last != acs[-1] else []
    is_hopeless = runs[-1][-1] == acs[-1] and ends(roll.against(runs[-1][:1])[0])[1] <= _FEW
    reason = ", where few attacks hit either way" if is_hopeless else ""
    return Formula(f"{opening} Going up from AC {acs[0]}, it {', and '.join(parts)}{reason}.")


def _across_acs(attacks: Round, acs: range, averages: dict[str, list[Value]]) -> Section:
    lines = tuple((ROLL_NAMES[roll], tuple(map(Amount, own))) for roll, own in averages.items())
    line, place = list(averages).index(attacks.first.roll), acs.index(attacks.first.dc)
    chart = Chart("AC", "Average damage", tuple(OutcomeRange(ac, ac) for ac in acs), lines, current=(line, place))
    table = Table(
        (("ac", "AC"), *ROLL_NAMES.items()),
        tuple(zip(acs, *(own for _, own in lines), strict=True)),
        frozenset({(place, line + 1)}),
        caption="The average damage of a round.",
    )
    return Section("acs", "Against other ACs", chart=chart, table=table, records=table, grid=table)
