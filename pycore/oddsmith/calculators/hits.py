"""The calculator for Shadowrun, 4th to 6th edition."""

from typing import Any

from oddsmith.budget import Budget
from oddsmith.calculators.form import Calculator, Example, Field
from oddsmith.calculators.opposed import charts, left_out, outcomes
from oddsmith.calculators.report import Amount, Figure, Formula, Named, Remark, Report, Section, Table, chance, plural
from oddsmith.errors import LimitError, blaming
from oddsmith.games.hits import SHRINK_POOL, ShadowrunHits, shadowrun_hits

_SPENDS = {"none": "No Edge", "push": "Push", "reroll": "Reroll"}
_ADVICE = {"push": "push the limit", "reroll": "reroll the misses"}


def report(values: dict[str, Any]) -> Report:
    result = shadowrun_hits(**values)
    with Budget(cure=SHRINK_POOL), blaming("dice"):
        headline, *figures = outcomes(result, plural(values["threshold"], "hit", "hits"))
        figures += [
            Figure("mean_hits", "Average hits", Amount(result.hits.mean)),
            Figure("glitch", "Glitch", chance(result.glitch)),
            Figure("critical_glitch", "Critical glitch", chance(result.critical_glitch)),
        ]
    sections, omissions = charts("hits", result.hits, values["threshold"], result.net)
    remarks = _remarks(values) + omissions
    try:
        sections.insert(0 if values["edge"] else len(sections), _adviser(values, result))
    except LimitError:
        remarks.append(left_out("Edge adviser"))
    rules = _rules(values["edition"], values["spend"], values["opponent_dice"] is not None)
    return Report(_question(values), headline, tuple(figures), tuple(sections), rules, remarks=tuple(remarks))


def _pool(dice: int, limit: int | None) -> str:
    return plural(dice, "die", "dice") + (f", limit {limit}" if limit else "")


def _question(values: dict[str, Any]) -> str:
    edge = {"none": "", "push": f", pushing with Edge {values['edge']}", "reroll": ", rerolling misses"}
    aim = f"needing {plural(values['threshold'], 'hit', 'hits')}"
    if values["opponent_dice"] is not None:
        aim = f"against {_pool(values['opponent_dice'], values['opponent_limit'])}"
    return f"{_pool(values['dice'], values['limit'])}{edge[values['spend']]}, {aim}"


def _rules(edition: int, spend: str, opposed: bool) -> str:
    ones = "half or more" if edition == 4 else "more than half"
    rules = [
        f"Shadowrun {edition}: a 5 or 6 is a hit. It is a glitch when {ones} of the dice show 1.",
        "We judge that on the first throw alone, Edge dice included; tables differ on this.",
    ]
    if spend == "push":
        rules.append("Pushing adds Edge dice, adds a die for every 6, and ignores the limit.")
    if spend == "reroll":
        rules.append("Every miss is thrown once more" + ("." if edition == 4 else ", unless the throw glitched."))
    if opposed:
        rules.append("More hits wins, and ties are shown apart.")
    return " ".join(rules)


def _remarks(values: dict[str, Any]) -> list[Remark]:
    threshold, limit = values["threshold"], values["limit"]
    if values["spend"] == "push":
        return []
    if limit is not None and threshold > limit:
        return [
            Remark(f"The limit caps you at {plural(limit, 'hit', 'hits')}, so only pushing can reach {threshold:,}.")
        ]
    if threshold > values["dice"]:
        return [Remark(f"Each die gives one hit at most, so only pushing can reach {threshold:,}.")]
    return []


def _adviser(values: dict[str, Any], chosen: ShadowrunHits) -> Section:
    spends = [spend for spend in _SPENDS if spend != "push" or values["edge"]]
    options: list[dict[str, Any]] = [{**values, "spend": spend} for spend in spends]
    results = [chosen if option == values else shadowrun_hits(**option) for option in options]
    chances = [each.success if each.win is None else each.win for each in results]
    best = chances.index(max(chances))
    aim = "success" if chosen.win is None else "win"
    table = Table(
        (
            ("spend", "Option"),
            (aim, aim.title()),
            ("mean_hits", "Average hits"),
            ("critical_glitch", "Critical glitch"),
        ),
        tuple(
            (Named(spend, _SPENDS[spend]), chance(own), Amount(each.hits.mean), chance(each.critical_glitch))
            for spend, own, each in zip(spends, chances, results, strict=True)
        ),
        frozenset({(best, 0)} if chances[best] else ()),
        fractions=aim,
        marked_means="Best",
    )
    if best:
        advice = Formula(
            f"Best: {_ADVICE[spends[best]]}, for {{}} against {{}} with no Edge.",
            (chance(chances[best]), chance(chances[0])),
        )
    else:
        advice = Formula(
            "Keep your Edge: spending it does not help here." if values["edge"] else "A reroll does not help here."
        )
    missing = () if values["edge"] else (Formula("Give your Edge to compare pushing the limit too."),)
    return Section("edge", "Should you spend Edge?", (advice, table, *missing))


CALCULATOR = Calculator(
    name="hits",
    path="shadowrun/hits/",
    title="Shadowrun 4-6",
    summary="Hits, glitches and limits, and the best way to spend Edge.",
    fields=(
        Field("dice", "Dice", "number", "12", least=1, required=True),
        Field("threshold", "Threshold", "number", "1", least=1),
        Field("edition", "Edition", "choice", "5", options=(("4", "4th"), ("5", "5th"), ("6", "6th"))),
        Field("limit", "Limit", "number", least=1, group="Limit and Edge", placeholder="none"),
        Field("edge", "Edge", "number", "0", least=0, group="Limit and Edge"),
        Field("spend", "Use of Edge", "choice", "none", options=tuple(_SPENDS.items()), group="Limit and Edge"),
        Field("opponent_dice", "Their dice", "number", least=1, group="Opposed test", placeholder="none"),
        Field("opponent_limit", "Their limit", "number", least=1, group="Opposed test", placeholder="none"),
    ),
    examples=(
        Example("Push or reroll?", {"dice": "12", "threshold": "4", "limit": "5", "edge": "3"}),
        Example("Past the limit", {"dice": "12", "threshold": "6", "limit": "5", "edge": "3", "spend": "push"}),
        Example("Attack against defence", {"dice": "14", "limit": "6", "opponent_dice": "9"}),
        Example("A small pool glitches", {"dice": "2", "edition": "4"}),
    ),
    report=report,
)
