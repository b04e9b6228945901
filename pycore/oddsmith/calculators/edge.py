"""The Edge adviser for Shadowrun 4-6: what each use of Edge gains, and whether that is worth it."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from oddsmith.calculators.report import Amount, Cell, Formula, Missing, Named, Section, Table, chance
from oddsmith.games.hits import EDGE_COSTS, SPENDS, ShadowrunHits, shadowrun_hits


class Wording(NamedTuple):
    label: str
    action: str
    """Completes "Best: ..."."""
    rule: str


_NO_EDGE = Wording("No Edge", "", "")
_EXPLODING = "Your Edge is added to the pool, and every 6 adds another die."
_UNLESS_GLITCHED = "Every miss is thrown once more, unless the throw glitched."
USES = {
    4: {
        "none": _NO_EDGE,
        "push": Wording("Add Edge dice", "add Edge dice", f"{_EXPLODING} No cap applies."),
        "reroll": Wording("Reroll misses", "reroll the misses", "Every miss is thrown once more."),
    },
    5: {
        "none": _NO_EDGE,
        "push": Wording("Push the limit", "push the limit", f"{_EXPLODING} The limit is ignored."),
        "reroll": Wording("Second Chance", "reroll the misses", _UNLESS_GLITCHED),
    },
    6: {
        "none": _NO_EDGE,
        "reroll-one": Wording("Reroll one", "reroll one die", "One die that missed is thrown again."),
        "plus-one": Wording("+1 to a die", "add 1 to a die", "One 4, if there is any, becomes a hit."),
        "buy-hit": Wording("Buy a hit", "buy a hit", "One bought hit is added."),
        "push": Wording("Add Edge dice", "add Edge dice", _EXPLODING),
        "reroll": Wording("Reroll misses", "reroll the misses", _UNLESS_GLITCHED),
    },
}
"""Each edition's uses of Edge, in its own words."""

_Advice = tuple[set[str], list[Formula]]
"""The uses to mark as best, and what to say."""
_WORTHWHILE_GAIN = Fraction(1, 100)


def adviser(values: Mapping[str, Any], chosen: ShadowrunHits) -> Section:
    """`chosen` is the result for `values` as they stand."""
    edition, edge = values["edition"], values["edge"]
    results = {
        spend: chosen if spend == values["spend"] else shadowrun_hits(**{**values, "spend": spend})
        for spend in USES[edition]
        if spend != "push" or edge
    }
    chances = {spend: each.success if each.win is None else each.win for spend, each in results.items()}
    # Edge dice cannot be weighed until we know how many, unless the test is all but certain anyway.
    complete = bool(edge) or 1 - chances["none"] < _WORTHWHILE_GAIN
    best, advice = _advice_by_cost(chances, complete) if edition == 6 else _advice(USES[edition], chances, complete)
    if not complete:
        advice.append(Formula(f"Give your Edge to compare the chance if you {USES[edition]['push'].action}."))
    on_show = _table(edition, list(USES[edition]), results, best)
    spends = [spend for spend in SPENDS if spend in results]
    columns, rows, *_ = _table(edition, spends, results, best)
    records = Table(
        (*columns, ("best", "Best")), tuple((*row, spend in best) for spend, row in zip(spends, rows, strict=True))
    )
    title = "Should you spend Edge" + ("?" if chosen.win is None else " to win?")
    return Section("edge", title, formulas=tuple(advice), table=on_show, records=records)


def _advice(uses: Mapping[str, Wording], chances: Mapping[str, Fraction], complete: bool) -> _Advice:
    best = max(chances, key=chances.__getitem__)
    figures = chance(chances[best]), chance(chances["none"])
    if chances[best] - chances["none"] < _WORTHWHILE_GAIN:
        return _no_gain(complete)
    if not complete:
        text = f"Edge is at 0, so we do not know that you have any. With a point you could {uses[best].action}"
        return set(), [Formula(text + ", for {} against {} without.", figures)]
    return {best}, [Formula(f"Best: {uses[best].action}, for {{}} against {{}} with no Edge.", figures)]


def _no_gain(complete: bool) -> _Advice:
    if complete:
        return {"none"}, [Formula("Keep your Edge: it gains less than one percentage point here.")]
    text = "Edge is at 0, so we do not know how much you have. Apart from Edge dice, it gains next to nothing here."
    return set(), [Formula(text)]


def _advice_by_cost(chances: Mapping[str, Fraction], complete: bool) -> _Advice:
    """A dearer boost is advised only if it gains enough over the best cheaper one."""
    best, advised, lines = "none", set[str](), []
    for cost in sorted({EDGE_COSTS[spend] for spend in chances} - {0}):
        rival = max((spend for spend in chances if EDGE_COSTS[spend] == cost), key=chances.__getitem__)
        action, figure = USES[6][rival].action, (chance(chances[rival]),)
        if chances[rival] - chances[best] >= _WORTHWHILE_GAIN:
            best = rival
            advised.add(best)
            lines.append(Formula(f"For {cost} Edge: {action}, for {{}}.", figure))
        else:
            instead = "keep your Edge" if best == "none" else f"{USES[6][best].action} for {EDGE_COSTS[best]}"
            unless = "" if complete or cost < EDGE_COSTS["push"] else ", unless Edge dice do better"
            lines.append(Formula(f"For {cost} Edge: {action} gives only {{}}, so {instead}{unless}.", figure))
    if not advised:
        return _no_gain(complete)
    opening = "With no Edge the chance is {}. We do not know how many points you hold, so here is each cost."
    return advised, [Formula(opening, (chance(chances["none"]),)), *lines]


def _table(edition: int, spends: list[str], results: Mapping[str, ShadowrunHits], best: set[str]) -> Table:
    figures = {spend: _figures(result, edition) for spend, result in results.items()}
    unknown = dict.fromkeys(figures["none"], Missing("?"))
    rows = [
        {
            ("spend", "Option"): Named(spend, USES[edition][spend].label),
            **({("cost", "Cost"): EDGE_COSTS[spend]} if edition == 6 else {}),
            **figures.get(spend, unknown),
        }
        for spend in spends
    ]
    return Table(
        tuple(rows[0]),
        tuple(tuple(row.values()) for row in rows),
        frozenset((spends.index(spend), 0) for spend in best),
        fractions="" if edition == 6 else next(iter(unknown))[0],
        marked_means="Best",
        caption="Your chances and average hits with each option."
        + (" Costs are in Edge points." if edition == 6 else ""),
    )


def _figures(result: ShadowrunHits, edition: int) -> dict[tuple[str, str], Cell]:
    """By each column's key and heading."""
    figures: dict[tuple[str, str], Cell] = {}
    if result.win is None or result.lose is None:
        figures["success", "Success"] = chance(result.success)
    else:
        figures["win", "Win"] = chance(result.win)
        if edition == 6:
            figures["win_or_tie", "Win or tie"] = chance(1 - result.lose)
    figures["mean_hits", "Average hits"] = Amount(result.hits.mean)
    figures["critical_glitch", "Critical glitch"] = chance(result.critical_glitch)
    return figures
