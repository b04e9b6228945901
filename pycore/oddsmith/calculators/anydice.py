"""The dice calculator's second form, for AnyDice programs."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from oddsmith.budget import DEFAULT_LIMITS, Budget
from oddsmith.calculators.form import Calculator, Example, Field
from oddsmith.calculators.report import Figure, Missing, Remark, Report, Section, Series, chance, plural
from oddsmith.calculators.sections import MOST_ROWS, VIEW, odds_section, percentiles, side_by_side, summary
from oddsmith.errors import OddsmithError, blaming
from oddsmith.exact.distribution import law_of

if TYPE_CHECKING:
    from oddsmith.anydice import Output

_LINES_IN_A_CHART = 6
_OPEN_CHARTS = 2
_MOST_CELLS = 20_000
_MOST_NAMED = 3
_LONGEST_NAME = 120


def report(values: dict[str, Any]) -> Report:
    program, view = values["program"], values["view"]
    with blaming("program"):
        outputs = _run(program)
        if not outputs:
            raise OddsmithError('The program shows nothing. Add a line such as "output 3d6".')
        series = [
            Series(_name(each), law_of(each.distribution)) for each in outputs if each.distribution.min is not None
        ]
        question = _name(outputs[0]) if len(outputs) == 1 else plural(len(outputs), "output", "outputs")
        if not series:
            return Report(question, Figure("mean", "Average", Missing("none")), (), (), remarks=_remarks(outputs))
        with Budget(work=DEFAULT_LIMITS.program_work, cure="Make fewer or smaller outputs."):
            average, *figures = summary(series[0].law)
            if len(outputs) == 1:
                sections = [odds_section("odds", "Every result", "Result", series, view=view, ways=True)]
            else:
                average, figures = average._replace(label=f"Average of {series[0].name}"), []
                sections = [side_by_side("Output", series), *_charts(series, view)]
            sections.append(percentiles("Output", series)._replace(folded=len(series) > _LINES_IN_A_CHART))
    approximate = any(each.error for each in outputs)
    rules = (
        "AnyDice's rules, with rounded weights where marked."
        if approximate
        else "AnyDice's rules, in exact arithmetic."
    )
    return Report(question, average, tuple(figures), tuple(sections), rules, remarks=_remarks(outputs))


@lru_cache(maxsize=1)  # so that another view of a slow program is quick
def _run(program: str) -> Sequence["Output"]:
    from oddsmith.anydice import run  # loaded only when used

    return run(program)


def _name(output: "Output") -> str:
    label = " ".join(output.label.split()) or "unnamed"
    label = label if len(label) <= _LONGEST_NAME else label[: _LONGEST_NAME - 1] + "…"
    return f"{label} (approximate)" if output.error else label


def _charts(series: Sequence[Series], view: str) -> list[Section]:
    """A few outputs to a chart, in groups as even as they can be."""
    charts = -(-len(series) // _LINES_IN_A_CHART)
    size = -(-len(series) // charts)
    most = max(20, min(MOST_ROWS, _MOST_CELLS // len(series)))
    sections = []
    for index, start in enumerate(range(0, len(series), size)):
        group = series[start : start + size]
        key, title = "odds", "Every result"
        if charts > 1:
            key, title = f"odds_{index + 1}", " to ".join(dict.fromkeys((group[0].name, group[-1].name)))
        section = odds_section(key, title, "Result", group, view=view, most=most)
        sections.append(section._replace(folded=index >= _OPEN_CHARTS))
    return sections


def _remarks(outputs: Sequence["Output"]) -> tuple[Remark, ...]:
    concerned: dict[str, list[str]] = {}
    for output in outputs:
        empty = ("There are no results: it is the empty die.",) if output.distribution.min is None else ()
        for note in (*output.notes, *empty):
            concerned.setdefault(note, []).append(_name(output))
    remarks = [Remark(f"{_listed(names)}: {note}" if len(outputs) > 1 else note) for note, names in concerned.items()]
    if error := max(output.error for output in outputs):
        text = "Outputs marked approximate grew too large for exact weights. No chance is off by more than {}."
        remarks.insert(0, Remark(text, (chance(error),)))
    return tuple(remarks)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")


_ABILITIES = """output 3d6 named "straight"
output [highest 3 of 4d6] named "drop lowest"
"""
_ATTACK = """\\ A 20 rolls the damage twice \\
function: hit ROLL:n vs AC:n {
  if ROLL = 20 { result: 2d8 + 3 }
  if ROLL = 1 { result: 0 }
  if ROLL + 5 < AC { result: 0 }
  result: d8 + 3
}
loop AC over {12, 15, 18} {
  output [hit d20 vs AC] named "AC [AC]"
}
"""
_MATCHES = """function: most alike in ROLL:s {
  BEST: 0
  loop FACE over {1..6} {
    if (ROLL = FACE) > BEST {
      BEST: ROLL = FACE
    }
  }
  result: BEST
}
output [most alike in 5d6] named "of a kind"
"""
_POOLS = """loop N over {1..12} {
  output [count {5, 6} in Nd6] named "[N] dice"
}
"""

CALCULATOR = Calculator(
    name="anydice",
    path="dice/anydice/",
    title="AnyDice program",
    summary="Your own mechanics, written in the AnyDice language.",
    fields=(Field("program", "Program", "lines", _ABILITIES, required=True), VIEW),
    examples=(
        Example("Damage against armour", {"program": _ATTACK}),
        Example("Matching dice", {"program": _MATCHES}),
        Example("A dozen pools", {"program": _POOLS, "view": "at-least"}),
        Example("An exploding die", {"program": 'set "explode depth" to 4\noutput [explode d6]\n'}),
    ),
    report=report,
)
