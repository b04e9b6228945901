"""Which rows of a long table a page shows at first."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from oddsmith.calculators.report import Chance, OutcomeRange, Section, Table

_SHOWN = 10
# A table of up to this many rows is shown whole. One of outcomes has a chart beside it, so it is cut sooner.
_WHOLE, _WHOLE_OF_OUTCOMES = 20, 13
_SHORTEST_GAP = 3
_SCALE = 1 << 20


def first_rows(table: Table, section: Section) -> set[int]:
    """The likeliest rows, or else those around a marked cell or at the top. Also wherever the marking changes."""
    count = len(table.rows)
    has_outcomes = bool(section.series) and isinstance(table.rows[0][0], OutcomeRange)
    if count <= (_WHOLE_OF_OUTCOMES if has_outcomes else _WHOLE):
        return set(range(count))
    current = {row for row, column in table.marked if column}
    marks = [(row, 0) in table.marked for row in range(count)]
    rows = current | {row + side for row, (a, b) in enumerate(pairwise(marks)) if a != b for side in (0, 1)}
    if has_outcomes:
        rows |= _likeliest(table, len(section.series))
    else:
        start = max(0, min(min(current or rows, default=0) - _SHOWN // 2, count - _SHOWN))
        rows |= set(range(start, start + _SHOWN))
    short_gaps = [range(a, b) for a, b in pairwise(sorted(rows)) if b - a <= _SHORTEST_GAP]
    return rows.union(*short_gaps)


def _likeliest(table: Table, rolls: int) -> set[int]:
    """The run of rows with the most chance in it, and each roll's likeliest row."""
    columns = [at for at, cell in enumerate(table.rows[0]) if isinstance(cell, Chance)][:rolls]
    weights = [_weights([cell for row in table.rows if isinstance(cell := row[at], Chance)]) for at in columns]
    before = [0, *accumulate(map(sum, zip(*weights, strict=True)))]
    start = max(range(len(before) - _SHOWN), key=lambda at: before[at + _SHOWN] - before[at], default=0)
    run = range(start, start + _SHOWN)
    return {*run, *(max((*run, *range(len(own))), key=own.__getitem__) for own in weights)}


def _weights(chances: Sequence[Chance]) -> list[int]:
    """Each row's own chance, roughly. A column of "at least" starts with a certainty, and one of "at most" ends so."""
    scaled = [low * _SCALE // total for low, _, total in chances]
    if scaled[0] == _SCALE:
        return [a - b for a, b in pairwise([*scaled, 0])]
    if scaled[-1] == _SCALE:
        return [b - a for a, b in pairwise([0, *scaled])]
    return scaled
