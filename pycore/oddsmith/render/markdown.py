"""A report as GitHub-flavoured Markdown. All text from a report passes through `markdown_text`."""

from collections.abc import Iterable, Iterator

from oddsmith.calculators.report import Cell, Report, Section, Table
from oddsmith.escaping import markdown_text
from oddsmith.render import wording
from oddsmith.render.numbers import format_cell, format_exact, format_template, short_fraction
from oddsmith.render.size import joined


def as_markdown(report: Report) -> str:
    figures = [
        f"- {markdown_text(label)}: **{markdown_text(format_cell(value))}**{_in_brackets(format_exact(value))}"
        for _, label, value in wording.figures(report)
    ]
    opening = [
        f"# {markdown_text(report.question)}",
        *([markdown_text(report.verdict)] if report.verdict else []),
        "\n".join(figures),
        *map(markdown_text, wording.paragraphs(report)),
    ]
    return "\n\n".join(opening) + _sections(report.sections) + "\n"


def sections_as_markdown(question: str, sections: Iterable[Section]) -> str:
    """Without the figures and the prose of the whole report."""
    return f"# {markdown_text(question)}" + _sections(sections) + "\n"


def _sections(sections: Iterable[Section]) -> str:
    return joined("\n\n".join(["", *_section(section)]) for section in sections if section.title)


def _in_brackets(text: str) -> str:
    return f" ({markdown_text(text)})" if text else ""


def _section(section: Section) -> Iterator[str]:
    yield f"## {markdown_text(section.title)}"
    yield from (markdown_text(format_template(*formula)) for formula in section.formulas)
    for sample in section.samples:
        name = f"{sample.name}: " if len(section.samples) > 1 else ""
        yield markdown_text(name + wording.thrown(sample))
        yield markdown_text(wording.sample_caption(sample))
    if section.faces:
        yield "\n".join(f"- {markdown_text(line)}" for line in wording.face_runs(section.faces, section.criticals))
    if table := section.table:
        if table.caption:
            yield markdown_text(table.caption)
        yield "\n".join(_table(table))
        if table.marked:
            yield f"In bold: {markdown_text(wording.marks(table))}"


def _table(table: Table) -> Iterator[str]:
    yield _row(markdown_text(heading) for _, heading in table.columns)
    yield _row(":--" if wording.is_words(cell) else "--:" for cell in table.rows[0])
    for at, row in enumerate(table.rows):
        yield _row(
            _cell(cell, key == table.fractions, (at, index) in table.marked)
            for index, ((key, _), cell) in enumerate(zip(table.columns, row, strict=True))
        )


def _row(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _cell(cell: Cell, with_fraction: bool, marked: bool) -> str:
    text = markdown_text(format_cell(cell))
    return (f"**{text}**" if marked else text) + _in_brackets(short_fraction(cell) if with_fraction else "")
