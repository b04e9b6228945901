"""The stages as the rest of the package calls them: a rewrite is offered only if it can itself be answered."""

from collections.abc import Callable, Iterable, Mapping
from contextvars import Context, ContextVar
from dataclasses import replace
from functools import partial
from itertools import product
from typing import TypeVar

from oddsmith.budget import Budget, active_limits
from oddsmith.errors import OddsmithError
from oddsmith.exact.distribution import Distribution
from oddsmith.notation import stages
from oddsmith.notation.roller.rolled import Roll
from oddsmith.notation.stages import CheckedRoll, Values
from oddsmith.notation.syntax.comments import dice_alone
from oddsmith.notation.syntax.source import folded
from oddsmith.notation.syntax.statements import looks_like_formula
from oddsmith.notation.tree import Node
from oddsmith.note import Note

T = TypeVar("T")

_WORK_TO_TRY_A_REWRITE = 500_000
"""Far less than an answer may take, so a very heavy rewrite is not offered."""
_MOST_NOTES_WITH_REWRITES = 8
_is_trial = ContextVar("is_trial", default=False)


def read_roll(text: str, values: Values | None = None, blanks: int = 0) -> CheckedRoll:
    return _offering(text, values, lambda: stages.read(text, values, blanks))


def changed(checked: CheckedRoll, rewritten: Callable[[Node], Node]) -> CheckedRoll:
    return _offering(checked.text, checked.values, lambda: stages.changed(checked, rewritten))


def odds_of(checked: CheckedRoll, part: Node | None = None, cell: Mapping[str, int] | None = None) -> Distribution:
    return _offering(checked.text, checked.values, lambda: stages.odds_of(checked, part, cell))


def sample_of(checked: CheckedRoll, seed: int | str | None, names_seed: int | str | None = None) -> Roll:
    return _offering(checked.text, checked.values, lambda: stages.sample_of(checked, seed, names_seed))


def notes_of(checked: CheckedRoll) -> tuple[Note, ...]:
    """Each thing is said once, however often it occurs."""
    found, first = checked.found, dict[str, Iterable[str]]()
    for note in checked.parsed.notes:
        rewrites = note.rewrites if len(first) < _MOST_NOTES_WITH_REWRITES else ()
        first.setdefault(note.message, map(found.restored, rewrites) if found else rewrites)
    notes = [*first.items(), *((note.message, note.rewrites) for note in (found.notes if found else ()))]
    return tuple(Note(message, _tried(rewrites, checked.text, checked.values)) for message, rewrites in notes)


def is_tried(read: Callable[[], object], rewrite: str) -> bool:
    """Whether a rewrite passes some further reading of it. Within a trial, none is made."""
    return not _is_trial.get() and not _trial(read, rewrite)


def _offering(text: str, values: Values | None, stage: Callable[[], T]) -> T:
    try:
        return stage()
    except OddsmithError as error:
        if error.rewrites:
            error.rewrites = _tried(error.rewrites, text, values) or _second_tries(error.rewrites[-1], text, values)
        raise


def _tried(rewrites: Iterable[str], text: str, values: Values | None) -> tuple[str, ...]:
    """One spot's cure may not suit the rest of the text."""
    differing = [each for each in dict.fromkeys(rewrites) if each.strip() != text.strip()]
    return tuple(x for x in differing if _is_trial.get() or not _trial(partial(_answer, x, values), x))


def _second_tries(rewrite: str, text: str, values: Values | None) -> tuple[str, ...]:
    """Where none can be answered, the last may only be heavy, or may be refused for a second cause."""
    if _is_trial.get():
        return ()
    refusal = _trial(partial(_answer, rewrite, values), rewrite, active_limits().work)
    if not refusal:
        return (rewrite,)
    last_resort = () if looks_like_formula(folded(text)) else dice_alone(text)
    return _tried([each for each in refusal.rewrites if each != rewrite], text, values) or _tried(
        last_resort, text, values
    )


def _trial(read: Callable[[], object], rewrite: str, work: int = 0) -> OddsmithError | None:
    """The refusal that a rewrite gets, if any."""
    limits = replace(active_limits(), work=work or _WORK_TO_TRY_A_REWRITE + 1_000 * len(rewrite))

    def attempt() -> OddsmithError | None:
        _is_trial.set(True)
        try:
            with Budget(limits):
                read()
        except OddsmithError as error:
            return error
        return None

    # In a context of its own, a trial takes nothing from the caller's budget.
    return Context().run(attempt)


def _answer(text: str, values: Values | None) -> None:
    """A sweep is tried at the ends of its ranges."""
    checked = stages.read(text, values)
    for numbers in product(*({min(axis.values), max(axis.values)} for axis in checked.axes)):
        stages.odds_of(checked, cell={axis.name: number for axis, number in zip(checked.axes, numbers, strict=True)})
