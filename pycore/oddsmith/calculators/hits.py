"""The calculator for Shadowrun, 4th to 6th edition."""

from typing import Any

from oddsmith.calculators.edge import USES, adviser
from oddsmith.calculators.form import Calculator, Example, Field, Variant
from oddsmith.calculators.opposed import charts, left_out, outcomes, with_verdict
from oddsmith.calculators.report import Amount, Figure, Remark, Report, chance, plural
from oddsmith.errors import LimitError
from oddsmith.games.hits import EDGE_COSTS, MINIMUMS, SHRINK_POOL, ShadowrunHits, shadowrun_hits

_LIMIT_NAMES = {4: "cap", 5: "limit"}


def report(values: dict[str, Any]) -> Report:
    result = shadowrun_hits(**values)
    headline, *figures = outcomes(result, plural(values["threshold"], "hit", "hits"))
    if values["edition"] == 6 and result.lose is not None:
        figures.insert(0, Figure("win_or_tie", "Win or tie", chance(1 - result.lose)))
    figures += [
        Figure("mean_hits", "Your average hits", Amount(result.hits.mean)),
        Figure("glitch", "You glitch", chance(result.glitch)),
        Figure("critical_glitch", "Critical glitch", chance(result.critical_glitch)),
    ]
    sections, chart_remarks = charts("hits", result.hits, values["threshold"], result.net)
    remarks = _remarks(values, result) + chart_remarks
    try:
        sections.insert(0 if values["edge"] or values["edition"] == 6 else len(sections), adviser(values, result))
    except LimitError:
        remarks.append(left_out("Edge adviser"))
    rules = _rules(values["edition"], values["spend"], values["opponent_dice"] is not None)
    answer = Report(_question(values), headline, tuple(figures), tuple(sections), rules, remarks=tuple(remarks))
    return with_verdict(answer, result, "hits")


def _pool(dice: int, limit: int | None, edition: int) -> str:
    return plural(dice, "die", "dice") + (f", {_LIMIT_NAMES[edition]} {limit}" if limit and edition != 6 else "")


def _question(values: dict[str, Any]) -> str:
    edition, spend = values["edition"], values["spend"]
    parts = [_pool(values["dice"], values["limit"], edition)]
    if spend != "none":
        parts.append(USES[edition][spend].action + (f" (Edge {values['edge']})" if spend == "push" else ""))
    if values["opponent_dice"] is None:
        parts.append(f"needing {plural(values['threshold'], 'hit', 'hits')}")
    else:
        parts.append(f"against {_pool(values['opponent_dice'], values['opponent_limit'], edition)}")
    return ", ".join(parts)


def _rules(edition: int, spend: str, opposed: bool) -> str:
    ones = "half or more" if edition == 4 else "more than half"
    ties = "A tie usually goes to the aggressor." if edition == 6 else "Ties are shown apart."
    rules = [
        f"Shadowrun {edition}: a 5 or 6 is a hit. It is a glitch when {ones} of the dice show 1.",
        "We judge that on the first throw alone, Edge dice included; tables differ on this.",
        USES[edition][spend].rule,
        f"More hits wins. {ties}" if opposed else "",
    ]
    return " ".join(filter(None, rules))


def _remarks(values: dict[str, Any], result: ShadowrunHits) -> list[Remark]:
    edition, threshold, most = values["edition"], values["threshold"], result.hits.max
    remarks = []
    if edition == 6 and (values["limit"], values["opponent_limit"]) != (None, None):
        remarks.append(Remark("The 6th edition has no limits, so the limit given is not applied."))
    if most is not None and threshold > most:
        capped = edition != 6 and values["limit"] == most
        cause = f"The {_LIMIT_NAMES[edition]} allows" if capped else "This pool gives"
        text = f"{cause} {plural(most, 'hit', 'hits')} at most, so you cannot reach {threshold:,}."
        remarks.append(Remark(f"{text} You can if you {USES[edition]['push'].action}."))
    return remarks


def _spend_options(edition: int) -> tuple[tuple[str, str], ...]:
    return tuple(
        (spend, f"{use.label} ({EDGE_COSTS[spend]})" if edition == 6 and spend != "none" else use.label)
        for spend, use in USES[edition].items()
    )


CALCULATOR = Calculator(
    name="hits",
    path="shadowrun/hits/",
    title="Shadowrun 4-6",
    summary="Hits and glitches in your edition, and the best way to spend Edge.",
    fields=(
        Field("dice", "Dice", "number", "12", least=MINIMUMS["dice"], required=True),
        Field("threshold", "Threshold", "number", "1", least=MINIMUMS["threshold"]),
        Field("edition", "Edition", "choice", "5", options=(("4", "4th"), ("5", "5th"), ("6", "6th"))),
        Field(
            "limit",
            "Limit",
            "number",
            least=MINIMUMS["limit"],
            placeholder="none",
            varies_with="edition",
            variants={"4": Variant("Cap on hits", "Such as a spell's Force."), "5": Variant("Limit")},
        ),
        Field(
            "edge",
            "Edge",
            "number",
            "0",
            least=MINIMUMS["edge"],
            group="Edge",
            varies_with="edition",
            variants={"4": Variant("Edge"), "5": Variant("Edge"), "6": Variant("Edge attribute")},
        ),
        Field(
            "spend",
            "Use of Edge",
            "choice",
            "none",
            "The last three exist only in the 6th edition.",
            options=(
                ("none", "No Edge"),
                ("push", "Push"),
                ("reroll", "Reroll"),
                ("reroll-one", "Reroll one"),
                ("plus-one", "Plus one"),
                ("buy-hit", "Buy a hit"),
            ),
            group="Edge",
            varies_with="edition",
            variants={
                "4": Variant("Use of Edge", options=_spend_options(4)),
                "5": Variant("Use of Edge", options=_spend_options(5)),
                "6": Variant("Edge boost (and its cost)", options=_spend_options(6)),
            },
        ),
        Field(
            "opponent_dice",
            "Their dice",
            "number",
            least=MINIMUMS["opponent_dice"],
            group="Opposed test",
            placeholder="none",
        ),
        Field(
            "opponent_limit",
            "Their limit",
            "number",
            least=MINIMUMS["opponent_limit"],
            group="Opposed test",
            placeholder="none",
            varies_with="edition",
            variants={"4": Variant("Their cap"), "5": Variant("Their limit")},
        ),
    ),
    examples=(
        Example("Push or reroll?", {"dice": "12", "threshold": "4", "limit": "5", "edge": "3"}),
        Example("Past the limit", {"dice": "12", "threshold": "6", "limit": "5", "edge": "3", "spend": "push"}),
        Example("Attack against defence", {"dice": "14", "limit": "6", "opponent_dice": "9"}),
        Example("6th edition boosts", {"dice": "10", "threshold": "4", "edition": "6", "edge": "3"}),
        Example("A small pool glitches", {"dice": "2", "edition": "4"}),
    ),
    report=report,
    menu="Shadowrun",
    tab="4th–6th",
    size_field="dice",
    size_hint=SHRINK_POOL,
)
