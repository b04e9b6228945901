"""The stages from a text to its odds or a sample roll. Each is a function, and all are called within one Budget.

The rewrites in their refusals have not been tried. The rest of the package calls them through `offers.py`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from random import Random
from typing import TYPE_CHECKING

from oddsmith.budget import active_limits
from oddsmith.errors import LimitError, OddsmithError, quoted
from oddsmith.escaping import printable
from oddsmith.exact.distribution import Distribution, unwrap, wrap
from oddsmith.notation.checks.rolls import check, check_node, check_tree
from oddsmith.notation.checks.slips import checked_for_slips
from oddsmith.notation.checks.words import checked_words
from oddsmith.notation.odds import plain
from oddsmith.notation.ranges import name_for
from oddsmith.notation.roller.rolled import Roll
from oddsmith.notation.roller.roller import Roller
from oddsmith.notation.syntax.grammar import Parsed, parse
from oddsmith.notation.syntax.source import folded
from oddsmith.notation.syntax.sweeps import Axis
from oddsmith.notation.syntax.vocabulary import is_name
from oddsmith.notation.tree import Given, Let, Name, Node, Number, is_everyday_sum, words_in
from oddsmith.notation.walking import descendants, has_formula, throws_dice

if TYPE_CHECKING:
    from oddsmith.notation.odds.evaluator import Evaluator
    from oddsmith.notation.text.finder import Found

Values = Mapping[str, int | Distribution]


@dataclass(frozen=True)
class CheckedRoll:
    text: str
    values: Values | None
    found: "Found | None"
    """Where the roll stands, if the text also holds prose."""
    parsed: Parsed
    is_formula: bool
    words: tuple[str, ...]
    """The odds of a formula that gives words are those of their places in this."""
    throws: int
    """The limit on a sample roll, as it was when the text was read."""

    @property
    def tree(self) -> Node:
        return self.parsed.tree

    @property
    def axes(self) -> tuple[Axis, ...]:
        return self.parsed.axes

    @property
    def name(self) -> str:
        """From its comment or its labels."""
        labels = (printable(self.found.label) if self.found else "", *self.parsed.labels)
        return self.parsed.comment or ", ".join(dict.fromkeys(filter(None, labels)))

    @property
    def all_words(self) -> tuple[str, ...]:
        """Its results, and then the other words and faces in it."""
        has_quotes = '"' in self.parsed.source.text or "'" in self.parsed.source.text
        others = [word for node in descendants(self.tree) for word in words_in(node)] if has_quotes else []
        return tuple(dict.fromkeys([*self.words, *others]))

    @property
    def result(self) -> Node:
        """The tree without the definitions before it."""
        return self.tree.body if isinstance(self.tree, Let) else self.tree

    @property
    def rolled_names(self) -> set[str]:
        """The names defined before the result that it depends on, and that throw dice."""
        used, rolled = {node.text for node in descendants(self.result) if isinstance(node, Name)}, set()
        for name, value in reversed(self.tree.definitions if isinstance(self.tree, Let) else ()):
            if name in used:
                used |= {node.text for node in descendants(value) if isinstance(node, Name)}
                rolled |= {name} if throws_dice(value) else set()
        return rolled

    @cached_property
    def evaluator(self) -> "Evaluator":
        """One for all its parts and cells, which share much of their work."""
        from oddsmith.notation.odds.evaluator import (
            Evaluator,  # loaded only when used, so that plain rolls start sooner
        )

        return Evaluator(partial(check_node, source=self.parsed.source))


def read(text: str, values: Values | None = None, blanks: int = 0) -> CheckedRoll:
    """Parse and check. `blanks` is how many characters only stand in for other rolls, and do not count as length."""
    limits, found = active_limits(), None
    if not isinstance(text, str):
        raise OddsmithError(f'A roll is text such as "2d6+3", not {type(text).__name__}.')
    if (length := len(text) - blanks) > limits.length:
        raise LimitError(f"That is {length:,} characters, and the limit is {limits.length:,}. Shorten it.")
    names = {} if values is None else {folded(name): name_for(name, value) for name, value in _given(values).items()}
    try:
        try:
            parsed = parse(text, names, limits)
        except LimitError:
            raise
        except OddsmithError as refusal:
            from oddsmith.notation.text.finder import find_roll  # loaded only when used

            found = find_roll(text, refusal, list(names))
            parsed = parse(found.notation, names, limits)
        words: tuple[str, ...] = ()
        if is_formula := not is_everyday_sum(parsed.tree) and has_formula(parsed.tree):
            words = checked_words(parsed.tree, parsed.source)
            parsed = parsed._replace(notes=(*parsed.notes, *checked_for_slips(parsed.tree, parsed.source)))
        check(parsed)
        return CheckedRoll(text, values, found, parsed, is_formula, words, limits.throws)
    except (OddsmithError, RecursionError) as error:
        raise _placed(error, text, found) from None


def changed(checked: CheckedRoll, rewritten: Callable[[Node], Node]) -> CheckedRoll:
    """With another tree in place of the one that was read."""
    try:
        tree = rewritten(checked.tree)
        check_tree(tree, checked.parsed.source)
    except (OddsmithError, RecursionError) as error:
        raise _placed(error, checked.text, checked.found) from None
    return replace(checked, parsed=checked.parsed._replace(tree=tree), is_formula=has_formula(tree))


def odds_of(checked: CheckedRoll, part: Node | None = None, cell: Mapping[str, int] | None = None) -> Distribution:
    """Of the whole, or of a part of its result. `cell` gives each swept name a value."""
    try:
        if not checked.is_formula:
            return wrap(plain.odds_of(part or checked.tree))
        own, result = checked.tree.definitions if isinstance(checked.tree, Let) else (), part or checked.result
        definitions = (*_given(checked.values).items(), *_given(cell).items(), *own)
        if part is None and len(definitions) == len(own):
            formula = checked.tree  # which remembers its parts from the checks
        else:
            formula = Let(definitions, result) if definitions else result
        return wrap(checked.evaluator.formula_odds(formula, checked.all_words))
    except (OddsmithError, RecursionError) as error:
        raise _placed(error, checked.text, checked.found) from None


def sample_of(checked: CheckedRoll, seed: int | str | None, names_seed: int | str | None = None) -> Roll:
    """Rolls that share definitions show the same dice for them if they are given one `names_seed`."""
    roller = Roller(Random(seed).randrange, checked.throws, checked.parsed.term_labels)
    for_names = None if names_seed is None else Random(names_seed).randrange
    try:
        return roller.roll(checked.tree, checked.parsed.comment, _given(checked.values), checked.all_words, for_names)
    except (OddsmithError, RecursionError) as error:
        raise _placed(error, checked.text, checked.found) from None


def _placed(error: OddsmithError | RecursionError, text: str, found: "Found | None") -> OddsmithError:
    """Make a refusal of the roll alone one of the whole text."""
    if isinstance(error, RecursionError):
        return LimitError("That is nested too deeply for Python. Use fewer brackets.")
    if found:
        error.rewrites = tuple(map(found.restored, error.rewrites))
    if found and error.span:
        start, stop = (min(max(0, end + found.shift), len(text)) for end in error.span)
        error.span = start, stop
    error.text = text
    return error


def _given(values: Values | None) -> dict[str, Number | Given]:
    if values is None:
        return {}
    if not isinstance(values, Mapping):
        raise OddsmithError('Give names with their values, as in {"N": 6}.', field="values")
    given, keys = dict[str, Number | Given](), set[str]()
    for name, value in values.items():
        key = folded(name) if isinstance(name, str) else ""
        if not is_name(key) or key in keys:
            problem = "is given twice" if key in keys else "cannot be a name"
            rule = "A name has letters, digits and _, starts with a letter, ignores case, and is not dice or a keyword."
            raise OddsmithError(f"{quoted(str(name))} {problem}. {rule}", field="values")
        if not isinstance(value, int | Distribution):
            raise OddsmithError(
                f"{quoted(name)} needs an int or a Distribution, not {type(value).__name__}.", field="values"
            )
        given[name] = Number(int(value)) if isinstance(value, int) else Given(unwrap(value))
        keys.add(key)
    return given
