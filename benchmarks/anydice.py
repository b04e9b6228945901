"""Heavy AnyDice programs, beside anydyce."""

from collections.abc import Iterator
from math import isclose

from benchmarks.fresh import first_call
from benchmarks.tables import duration, print_table, print_text, ratio

PROGRAMS = {
    "Longest run in 7d10": """
        function: run in ROLL:s {
          BEST: 1 NOW: 1
          loop P over {2..#ROLL} {
            STEP: (P-1)@ROLL - P@ROLL
            if STEP = 1 { NOW: NOW + 1 } else if STEP > 1 { NOW: 1 }
            BEST: [highest of BEST and NOW]
          }
          result: BEST
        }
        output [run in 7d10]""",
    "Successes and botches, to 9d10": """
        function: score ROLL:s {
          if (ROLL >= 8) = 0 & (ROLL = 1) > 1 { result: -1 }
          result: (ROLL >= 8) + 2 * ((ROLL = 10) / 2)
        }
        loop N over {1..9} { output [score Nd10] }""",
    "Pairing off 5d6 against 4d6": """
        function: OURS:s versus THEIRS:s {
          WINS: 0
          loop P over {1..4} { WINS: WINS + (P@OURS > P@THEIRS) }
          result: WINS
        }
        output [5d6 versus 4d6]""",
    "Rounds to deal 24 damage": """
        set "maximum function depth" to 40
        function: rounds for LEFT:n {
          if LEFT <= 0 { result: 0 }
          result: 1 + [rounds for LEFT - d6 - 1]
        }
        output [rounds for 24]""",
    "Large sums and keeps": """
        loop N over {10, 20, 30} { output [highest N/2 of Nd12] + Nd20 - Nd[explode d8] }""",
}

_OURS = "from oddsmith.anydice import run", "[[(k, float(p)) for k, p in o.distribution.items()] for o in outputs]"
_THEIRS = (
    "import warnings; warnings.simplefilter('ignore'); from anydyce.anydice import run; run('output 1')",
    "[[(int(k), w / h.total) for k, w in h.items()] for _, h in outputs]",
)


def run() -> None:
    print_text("CPU time of a first call in a new process, with every answer checked equal to within 1e-9.")
    print_table(("Program", "Oddsmith", "anydyce", "Lead"), _rows())


def _rows() -> Iterator[tuple[str, ...]]:
    totals = [0.0, 0.0]
    for name, program in PROGRAMS.items():
        code = f"outputs = run({program!r})"
        ours, theirs = (first_call(code, setup=setup, after=after, timeout=300) for setup, after in (_OURS, _THEIRS))
        for a, b in zip(map(dict, ours.value), map(dict, theirs.value), strict=True):
            if not all(isclose(a.get(key, 0), b.get(key, 0), abs_tol=1e-9) for key in a.keys() | b.keys()):
                raise SystemExit(f"The answers differ: {name}")
        totals = [totals[0] + ours.seconds, totals[1] + theirs.seconds]
        yield name, duration(ours.seconds), duration(theirs.seconds), ratio(theirs.seconds / ours.seconds)
    yield "All", *map(duration, totals), ratio(totals[1] / totals[0])
