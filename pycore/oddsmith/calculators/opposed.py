"""What both Shadowrun calculators show of a test, opposed or not."""

import operator
from fractions import Fraction

from oddsmith.calculators.report import Figure, Remark, Report, Section, Series, chance
from oddsmith.calculators.sections import Goal, odds_section
from oddsmith.calculators.verdicts import lead
from oddsmith.errors import LimitError
from oddsmith.exact.distribution import Distribution
from oddsmith.games.hits import ShadowrunHits
from oddsmith.games.shadowrun import ShadowrunTest


def outcomes(result: ShadowrunTest | ShadowrunHits, needed: str) -> list[Figure]:
    """The headline first: the chance to win if there is an opponent, and otherwise to succeed."""
    if result.win is None or result.tie is None or result.lose is None:
        return [Figure("success", "Chance to succeed", chance(result.success))]
    return [
        Figure("win", "Chance to win", chance(result.win)),
        Figure("tie", "Tie", chance(result.tie)),
        Figure("lose", "Lose", chance(result.lose)),
        Figure("success", f"At least {needed}, ignoring the opponent", chance(result.success)),
    ]


def with_verdict(report: Report, result: ShadowrunTest | ShadowrunHits, noun: str) -> Report:
    """In an opposed test, win, tie and lose stand together, and a sentence says who is favoured."""
    if result.win is None or result.tie is None or result.lose is None or result.net is None:
        return report
    sign = lead(result.win, result.lose)
    winners, losers = ("You", "them") if sign > 0 else ("They", "you")
    if not sign:
        verdict = "Even: each side wins as often."
    elif lead(result.net.mean, Fraction(0)) == -sign:
        verdict = f"{winners} win more often, but average fewer {noun}."
    elif abs(result.win - result.lose) <= result.tie:
        verdict = f"{winners} win more often, unless ties go to {losers}."
    else:
        verdict = f"{winners} win more often, whoever gets the ties."
    return report._replace(leading=("tie", "lose"), verdict=verdict)


def charts(noun: str, ours: Distribution, needed: int, net: Distribution | None) -> tuple[list[Section], list[Remark]]:
    own = odds_section(
        noun,
        f"Every number of {noun}" if net is None else f"Your own {noun}, ignoring the opponent",
        noun.title(),
        [Series(noun.title(), ours)],
        goal=Goal(operator.ge, needed, (f"At least {needed:,}", "Fewer")),
    )
    if net is None:
        return [own], []
    name = f"Net {noun}"
    ignored = f"The chance to win is that of more {noun} than the opponent. It does not ask for {needed:,} {noun}."
    remarks = [Remark(ignored)] if needed > 1 else []
    series = [Series(name, net)]
    title, goal = f"{name}: yours less theirs", Goal(operator.gt, 0, ("You win", "Tie or lose"))
    try:
        return [odds_section("net", title, name, series, goal=goal), own], remarks
    except LimitError:
        return [own], [*remarks, left_out(f"chart of net {noun}")]


def left_out(part: str) -> Remark:
    return Remark(f"The {part} is left out: for this test it is past the limit on work.")
