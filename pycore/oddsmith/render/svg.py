"""Charts.

Positions across are percentages and there is no viewBox, so a chart fills any width while its text keeps its
size. Colours are attributes, which serve a saved file, and which the site's style sheet overrides by class.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from html import escape
from math import ceil
from typing import NamedTuple, assert_never

from oddsmith.calculators.report import Amount, Chance, Chart, OutcomeRange
from oddsmith.escaping import printable
from oddsmith.exact.bounds import ends
from oddsmith.render.numbers import amount, format_cell, quotient, whole

_TOP, _BASE, _HEIGHT = 26, 206, 250
_INK, _GRID, _PAPER = "#4a5260", "#d9dce2", "#ffffff"
COLOURS = ("#0f766e", "#b4530a", "#5b4bc4", "#be185d", "#1d6fb8", "#5f6b12")
# Lines differ in their dashes too, so that they can be told apart without colour.
_DASHES = ("none", "9 5", "2 4", "12 4 2 4", "5 3", "16 6", "2 3 2 9", "9 3 2 3 2 3", "1 7", "20 3", "5 9", "5 3 12 3")
_AXIS_CHARACTERS = 34  # what fits along the axis on the narrowest phone
_FEW_LINES = 4  # as many as are quickly switched off one by one
_STEPS = [step * 10.0**power for power in range(-9, 0) for step in (1, 2, 2.5, 5)]


class _Scale(NamedTuple):
    """The vertical axis. Its levels are the values of the grid lines, in units that bring them between -1 and 1."""

    levels: list[float]

    def y(self, value: float) -> float:
        return _BASE - (_BASE - _TOP) * (value - self.levels[0]) / (self.levels[-1] - self.levels[0])


def as_svg(chart: Chart) -> str:
    """For a page, which leaves room on the left for the scale."""
    label = escape(f"{chart.y_label} by {_x_title(chart)}. The table has the figures.")
    return (
        f'<svg width="100%" height="{_HEIGHT}" overflow="visible" role="img" aria-label="{label}" font-size="12" '
        f'fill="{_INK}">{"".join(_drawing(chart))}</svg>'
    )


def as_svg_file(chart: Chart, title: str) -> str:
    """Complete in itself, with its title and legend."""
    entries = _legend(chart)
    height = 44 + _HEIGHT + 20 * len(entries) + 10
    key = "".join(
        f'<g transform="translate(60 {48 + _HEIGHT + 20 * row})">{swatch}<text x="36" y="10">{name}</text></g>'
        for row, (swatch, name) in enumerate(entries)
    )
    plot = f'<svg x="60" y="40" width="636" height="{_HEIGHT}" overflow="visible">{"".join(_drawing(chart))}</svg>'
    return svg_file(title, height, plot + key)


def svg_file(title: str, height: int, drawing: str) -> str:
    """A sheet 720 wide, whose title takes the top 40."""
    heading = escape(printable(title if len(title) <= 84 else title[:83] + "…"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" viewBox="0 0 720 {height}" role="img" '
        f'font-family="system-ui, sans-serif" font-size="12" fill="{_INK}"><title>{heading}</title>'
        f'<rect width="720" height="{height}" fill="{_PAPER}"/>'
        f'<text x="16" y="26" font-size="15" font-weight="600">{heading}</text>{drawing}</svg>\n'
    )


def _legend(chart: Chart) -> list[tuple[str, str]]:
    """A small picture and an escaped name for each line, or for the two kinds of bar."""
    if len(chart.lines) > 1:
        marks = [(f'<path d="M0 6H28" {_stroke(index)}/>', name) for index, (name, _) in enumerate(chart.lines)]
    elif chart.successful:
        marks = [
            (f'<rect x="8" y="1" width="12" height="10" {_paint(solid)}/>', name)
            for solid, name in zip((True, False), chart.verdicts, strict=True)
        ]
    else:
        marks = []
    return [
        (f'<svg width="28" height="12" aria-hidden="true">{mark}</svg>', escape(printable(name)))
        for mark, name in marks
    ]


def legend_html(chart: Chart) -> str:
    """For a page, where each line's entry is a button that switches it on and off."""
    entries = [swatch + name for swatch, name in _legend(chart)]
    if len(chart.lines) > 1:
        entries = [f'<button type="button" data-line aria-pressed="true">{entry}</button>' for entry in entries]
    if len(chart.lines) > _FEW_LINES or chart.shared_peak:
        entries.append('<button type="button" data-all-lines>Hide all</button>')
    if chart.shared_peak:
        entries.append('<button type="button" data-other-lines aria-expanded="false">Add from other charts</button>')
    items = "".join(f"<li>{entry}</li>" for entry in entries)
    return f'<ul class="legend">{items}</ul>' if items else ""


def _stroke(index: int) -> str:
    colour = index % len(COLOURS)
    return (
        f'class="line c{colour}" fill="none" stroke="{COLOURS[colour]}" stroke-width="2.5" '
        f'stroke-dasharray="{_DASHES[index % len(_DASHES)]}" stroke-linejoin="round" vector-effect="non-scaling-stroke"'
    )


def _paint(solid: bool) -> str:
    if solid:
        return f'class="bar" fill="{COLOURS[0]}"'
    return 'class="bar hollow" fill="#eceef1" stroke="#7b8494" vector-effect="non-scaling-stroke"'


def _unit(chart: Chart) -> Fraction | None:
    """For averages, a power of ten that none of them exceeds. None for chances."""
    sizes = [abs(ends(cell.value)[1]) for _, cells in chart.lines for cell in cells if isinstance(cell, Amount)]
    if not sizes:
        return None
    return Fraction(10) ** (quotient(*max(sizes).as_integer_ratio()).adjusted() + 1 if any(sizes) else 9)


def _value(cell: Chance | Amount, unit: Fraction | None) -> float:
    match cell:
        case Chance():
            return cell.high / cell.total
        case Amount():
            value, scale = ends(cell.value)[1], unit or 1
            return value.numerator * scale.denominator / (value.denominator * scale.numerator)
        case _:
            assert_never(cell)


def _scale(values: Sequence[Sequence[float]]) -> _Scale:
    """About four round steps, which take in 0 and every value."""
    low, high = min(0, *map(min, values)), max(0, *map(max, values))
    step = next(step for step in _STEPS if 4 * step >= high - low)
    # A value that is barely over a grid line does not earn another.
    below, above = ceil(-0.999 * low / step), ceil(0.999 * high / step)
    return _Scale([step * level for level in range(-below, max(above, 0 if below else 1) + 1)])


def _drawing(chart: Chart) -> Iterator[str]:
    unit = _unit(chart)
    values = [[_value(cell, unit) for cell in cells] for _, cells in chart.lines]
    scale = _scale([*values, [_value(chart.shared_peak, unit)]] if chart.shared_peak else values)
    heights = [list(map(scale.y, own)) for own in values]
    yield from _axes(chart, scale, unit)
    # Marks are drawn in a box one unit wide for each place, which is then scaled to fit.
    count = len(chart.places)
    is_one_bar = count == 1 and not chart.shared_peak and all(own == heights[0] for own in heights)
    yield f'<svg width="100%" height="{_HEIGHT}" viewBox="0 0 {count} {_HEIGHT}" preserveAspectRatio="none">'
    yield from _bars(heights[0], scale.y(0), chart.successful) if is_one_bar or len(heights) == 1 else ()
    yield from _lines(heights) if len(heights) > 1 and not is_one_bar else ()
    yield from _targets(chart)
    yield "</svg>"
    if chart.current:
        line, place = chart.current
        x, y = _across(place, count), heights[line][place]
        yield f'<line class="now" x1="{x}" x2="{x}" y1="{_TOP}" y2="{_BASE}" stroke="{_INK}" stroke-dasharray="2 3"/>'
        yield f'<circle class="dot" cx="{x}" cy="{y:.1f}" r="6" fill="#16191f" stroke="{_PAPER}" stroke-width="2"/>'


def _across(place: int, count: int) -> str:
    return f"{100 * (place + 0.5) / count:.2f}%"


def _axes(chart: Chart, scale: _Scale, unit: Fraction | None) -> Iterator[str]:
    yield f'<text x="-40" y="12">{escape(printable(chart.y_label))}</text>'
    for level in scale.levels:
        y = f"{scale.y(level):.1f}"
        label = amount(Fraction(f"{level:.3g}") * unit, 6) if unit else f"{100 * level:.3g}%"
        yield f'<line class="grid" x2="100%" y1="{y}" y2="{y}" stroke="{_GRID}"/>'
        yield f'<text x="-6" y="{y}" dy="4" text-anchor="end">{label}</text>'
    for place, label in _ticks(chart):
        yield f'<text x="{_across(place, len(chart.places))}" y="{_BASE + 17}" text-anchor="middle">{label}</text>'
    yield f'<text x="50%" y="{_HEIGHT - 8}" text-anchor="middle">{escape(_x_title(chart))}</text>'


def _x_title(chart: Chart) -> str:
    return f"{chart.x_label}, {chart.x_note}" if chart.x_note else chart.x_label


def _ticks(chart: Chart) -> list[tuple[int, str]]:
    """Places along the axis, each with its escaped label."""
    ranges = [place for place in chart.places if isinstance(place, OutcomeRange)]
    return _number_ticks(ranges) if ranges else _word_ticks(list(map(format_cell, chart.places)))


def _word_ticks(words: Sequence[str]) -> list[tuple[int, str]]:
    """Every word, cut to fit. Where they are too many even for that, every second or third, and so on."""
    room = max(4, _AXIS_CHARACTERS // len(words))
    labels = [escape(word if len(word) <= room else word[: room - 1] + "…") for word in words]
    return list(enumerate(labels))[:: ceil(room * len(words) / _AXIS_CHARACTERS)]


def _number_ticks(places: Sequence[OutcomeRange]) -> list[tuple[int, str]]:
    """As many labels as fit, on round numbers where there are some."""
    numbers = [(place.high if place.high is not None else place.low) or 0 for place in places]
    labels = [
        whole(number) + ("+" if place.high is None else "") for number, place in zip(numbers, places, strict=True)
    ]
    if places[0].low is None:
        labels[0] = "≤" + labels[0]
    room = max(1, _AXIS_CHARACTERS // (max(map(len, labels)) + 1))
    every = next(step for step in (1, 2, 5, 10, 20, 25, 50, 100, 250, len(places)) if step * room >= len(places))
    unit = every * (numbers[2] - numbers[1] if len(numbers) > 2 else 1)
    first = next((index for index, number in enumerate(numbers[:every]) if number % unit == 0), 0)
    return [(index, labels[index]) for index in range(first, len(places), every)]


def _bars(heights: Sequence[float], zero: float, successful: Sequence[bool]) -> Iterator[str]:
    width, base = 0.8 if len(heights) > 4 else 0.5, f"{round(zero, 1):g}"
    # However small a value is, its bar can be seen.
    tips = {
        place: min(y, zero - 0.6) if y < zero else max(y, zero + 0.6) for place, y in enumerate(heights) if y != zero
    }
    for solid in (False, True):
        path = "".join(
            f"M{place + (1 - width) / 2:.2f} {base}V{y:.1f}h{width}V{base}z"
            for place, y in tips.items()
            if (successful[place] if successful else True) == solid
        )
        if path:
            yield f'<path d="{path}" {_paint(solid)}/>'


def _lines(heights: Sequence[Sequence[float]]) -> Iterator[str]:
    for index, own in enumerate(heights):
        points = "L".join(f"{place + 0.5} {y:.1f}" for place, y in enumerate(own))
        # A line through one point could not be seen.
        points += "m-0.25 0h0.5" if len(own) == 1 else ""
        yield f'<path d="M{points}" {_stroke(index)}/>'


def _targets(chart: Chart) -> Iterator[str]:
    """A clear column over each place, whose title gives its values. Where there are several, each has a line."""
    names = [f"\n{printable(name)}" if len(chart.lines) > 1 else "" for name, _ in chart.lines]
    lines = [
        [f"{name}: {format_cell(cell)}" for cell in own] for name, (_, own) in zip(names, chart.lines, strict=True)
    ]
    for index, (place, *values) in enumerate(zip(map(format_cell, chart.places), *lines, strict=True)):
        title = escape(f"{chart.x_label} {place} · {printable(chart.y_label)}{''.join(values)}")
        yield (
            f'<rect class="target" x="{index}" y="{_TOP}" width="1" height="{_BASE - _TOP}" fill-opacity="0">'
            f"<title>{title}</title></rect>"
        )
