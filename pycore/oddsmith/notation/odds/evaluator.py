"""The odds of a formula.

A name is a mixture over its outcomes, but only over what the formula asks of it: its sum, some counts, some ranks.
Those become the columns of a table. What throws no more dice is computed from the columns. For the rest, each different
row is put into the tree as numbers, which leaves a roll with no names.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, assert_never, cast

from oddsmith.budget import charge
from oddsmith.errors import LimitError, OddsmithError, cause_of
from oddsmith.exact import arithmetic, layouts, mixtures, tallies, views
from oddsmith.exact.finite import Finite, from_tally, uniform
from oddsmith.exact.lazy import AnyDistribution, tail_bits
from oddsmith.exact.tries import tries
from oddsmith.exact.unsupported import UnsupportedError
from oddsmith.exact.walk import DiceGroup
from oddsmith.notation.functions import TOTAL
from oddsmith.notation.odds.arguments import with_arguments_named, with_guesses
from oddsmith.notation.odds.calls import all_dice, as_plain_roll, view_of
from oddsmith.notation.odds.inlining import inlined
from oddsmith.notation.odds.magnitudes import magnitude_bound, may_be_endless
from oddsmith.notation.odds.merging import with_faces_merged
from oddsmith.notation.odds.pairing import with_pools_paired
from oddsmith.notation.odds.plain import odds_of, with_advice
from oddsmith.notation.odds.pools import counting_of, keep_of, pool_of, rolled_parts
from oddsmith.notation.odds.rewriting import NO, Scope, as_comparisons, is_simple, simplified, tested_value
from oddsmith.notation.odds.rows import Rows
from oddsmith.notation.odds.uses import (
    Uses,
    arguments_of,
    filled,
    inputs_of,
    is_wanted,
    known_and_rolled,
    knows_arguments,
    next_definition,
    uses_in,
)
from oddsmith.notation.ranges import name_for, range_of
from oddsmith.notation.tree import (
    Again,
    Apply,
    Between,
    Call,
    Cases,
    Chain,
    Compare,
    Dice,
    Given,
    Group,
    Kind,
    Let,
    Logic,
    Member,
    Name,
    Negate,
    Node,
    Number,
    PoolCall,
    Repeat,
    Rule,
    Symbols,
    Tries,
    Word,
    is_plain_sum,
    spelled,
)
from oddsmith.notation.walking import amounts, children, placed, replaced, with_children

if TYPE_CHECKING:
    from oddsmith.notation.odds.recursion import Recursion

Definitions = Sequence[tuple[str, Node]]
Branches = list[tuple[int, AnyDistribution]]

_NO_ERROR = Fraction(0)
_NODE_COST = 250
_SPARE_BITS = 16
"""Several names may be cut off, and later arithmetic may magnify the error."""


class Evaluator:
    """Remembers the odds of each part that has no free names, so that equal parts are worked out once."""

    def __init__(self, check: Callable[[Node], None]) -> None:
        """`check` refuses one node, such as a division by what can be 0, now that its parts are known."""
        self.check = check
        self.known: dict[Node, list[AnyDistribution]] = {}
        self.tallies: dict[object, list[tuple[views.Tally, Fraction]]] = {}
        self.magnitudes: dict[int, tuple[int, Node]] = {}
        self.temporary_names = 0
        self.rules: dict[Rule, Recursion] = {}
        self.recursions: dict[str, Recursion] = {}
        """The same, by the name that their calls of themselves have."""

    def formula_odds(self, formula: Node, words: Sequence[str]) -> AnyDistribution:
        return self.odds(formula if is_simple(formula) else simplified(formula, Scope(words, {})))

    def odds(self, node: Node) -> AnyDistribution:
        """Of a simplified tree with no free names."""
        if isinstance(node, Given | Number):
            return odds_of(node)
        charge(_NODE_COST)
        # A tree is slow to hash, so it is looked up once, and its place filled later.
        if not (place := self.known.setdefault(node, [])):
            try:
                place.append(self._computed(node))
            except UnsupportedError as error:
                raise with_advice(error) from None
        return place[0]

    def joint(self, definitions: Definitions, wanted: Sequence[Node]) -> views.Tally | None:
        """Of parts that throw no dice and use only these names. None if a name has no highest or lowest value."""
        try:
            rows, error_bound, _ = self._rows(Let(tuple(definitions), Group(tuple(wanted), False, (), None)))
        except UnsupportedError as error:
            raise with_advice(error) from None
        return None if error_bound else rows.tally([rows.column(each) for each in wanted])

    def _computed(self, node: Node) -> AnyDistribution:  # noqa: C901 (one case for each kind of node)
        if rolled := _rolled_arguments(node):
            return self._naming(rolled, node)
        match node:
            case Let():
                fewer = inlined(node)
                if not isinstance(fewer, Let):
                    return self.odds(fewer)
                named = with_arguments_named(fewer, self.odds)
                return self._let(with_faces_merged(with_pools_paired(named, self.odds)))
            case Cases():
                return self._cases(node)
            case Between() | Member():
                return self._tested_once(node)
            case Apply(rule, arguments):
                return self._recursion(rule).odds(arguments)
            case Again(name, arguments):
                return self.recursions[name].odds(arguments)
            case Tries():
                return self._tries(node)
            case Repeat():
                return self._repeat(node)
            case PoolCall():
                return self._pool_call(node)
            case Number() | Dice() | Group() | Negate() | Chain() | Call() | Compare() | Given():
                if is_plain_sum(node):
                    return odds_of(node)
                plain = self._with_given_parts(node)
                self.check(plain)
                return odds_of(plain)
            case Name() | Word() | Logic() | Symbols() | Kind() | Rule():
                raise AssertionError("these are rewritten before their odds are asked for")
        assert_never(node)

    def _with_given_parts(self, node: Node) -> Node:
        """With its parts replaced by their odds. Numbers and dice stay, since sums and pools look inside those."""

        def given(part: Node) -> Node:
            is_numbered = isinstance(part, Dice) and all(isinstance(each, Number) for each in children(part))
            if isinstance(part, Dice) and (pooled or (is_numbered and not part.modifiers and isinstance(node, Chain))):
                part = self._with_given_parts(part)
                self.check(part)
                return part
            if isinstance(part, Kind):
                return self._given_kind(part)
            return part if isinstance(part, Number) else Given(self.odds(part), span=part.span)

        pooled = isinstance(node, Group) and node.pooled
        return with_children(node, [given(part) for part in children(node)])

    def _given_kind(self, kind: Kind) -> Kind:
        return Kind(kind.name, Given(self.odds(kind.roll)), span=kind.span)

    def _recursion(self, rule: Rule) -> "Recursion":
        from oddsmith.notation.odds.recursion import Recursion  # loaded only when used

        # One rule is several here if it uses a name that has several values.
        if not (recursion := self.rules.get(rule)):
            name = f"{rule.name}#{len(self.rules)}" if self.rules else rule.name
            recursion = self.rules[rule] = self.recursions[name] = Recursion(rule, name, self)
        return recursion

    def _tries(self, node: Tries) -> AnyDistribution:
        roll, totals = self.odds(node.roll), self.odds(node.total)
        if roll.min is None or roll.min < 0:
            raise OddsmithError("tries needs a roll that is never below 0. Use max(0, ...).", span=node.roll.span)
        if roll.max == 0:
            raise OddsmithError(
                "That roll can be always 0 or false, and then the tries would never end.", span=node.roll.span
            )
        if not isinstance(totals, Finite) or roll.error_bound:
            message = "We cannot compute tries with this exploding roll. Cap it with min()."
            raise OddsmithError(message, span=(node.roll if roll.error_bound else node.total).span)
        return tries(roll.clamped(0, max(1, totals.max)), totals)

    def _cases(self, cases: Cases) -> AnyDistribution:
        branches: list[tuple[Fraction, AnyDistribution]] = []
        reached, error_bound = Fraction(1), Fraction(0)
        for test, branch in (*cases.branches, (Number(1), cases.otherwise or NO)):
            verdict = self.odds(test)
            table = verdict.clamped(0, 1)
            fails, error_bound = table.chance(table.weight_below(1)), error_bound + verdict.error_bound
            if verdict.max:
                branches.append((reached * (1 - fails), self.odds(branch)))
            if verdict.min:
                break
            reached *= fails
        return mixtures.mix(branches, error_bound)

    def _tested_once(self, node: Between | Member) -> AnyDistribution:
        value = tested_value(node)
        odds, bounds = self.odds(value), [self.odds(part) for part in children(node) if part is not value]
        ends = [end for each in bounds for end in (each.min, each.max) if end is not None]
        # Beyond all the bounds it is all the same, and that makes an exploding value finite.
        given = Given(arithmetic.clamp(odds, min(ends) - 1, max(ends) + 1) if len(ends) == 2 * len(bounds) else odds)
        name = self._temporary_name(given)
        named = replace(node, middle=name) if isinstance(node, Between) else replace(node, value=name)
        return self._let(Let(((name.text, given),), as_comparisons(named)))

    def _repeat(self, repeat: Repeat) -> AnyDistribution:
        number = self.odds(repeat.number)
        self.check(Repeat(Given(number, span=repeat.number.span), repeat.roll, repeat.keeps, span=repeat.span))
        keeps = [keep_of(keep) for keep in repeat.keeps]
        return layouts.among_like_totals(self.odds(repeat.roll), number, keeps, counting_of(repeat.count))

    def _pool_call(self, call: PoolCall) -> AnyDistribution:
        if call.gives_pool:
            return self.odds(PoolCall(TOTAL, call, span=call.span))
        if (plain := as_plain_roll(call)) is not None:
            try:
                return self.odds(plain)
            except LimitError:
                raise
            except OddsmithError:
                pass  # The walk can do some keeps that a plain roll cannot, and says why if it cannot.
        if is_plain_sum(call.pool):
            tally, _ = self._tally(call.pool, [call], call)
            return from_tally({cast(int, value): weight for (value,), weight in tally.items()})
        return self._naming([call.pool], call)

    def _temporary_name(self, value: Node) -> Name:
        self.temporary_names += 1
        return placed(name_for(f"#{self.temporary_names}", value), value.span)

    def _naming(self, parts: Sequence[Node], node: Node) -> AnyDistribution:
        """The odds of a node, with these parts of it rolled first."""
        definitions, named = self._named(parts, node)
        return self._let(Let(tuple(definitions), named))

    def _named(self, parts: Sequence[Node], node: Node) -> tuple[list[tuple[str, Node]], Node]:
        swaps = [(part, self._temporary_name(part)) for part in parts]
        return [(name.text, part) for part, name in swaps], replaced(node, swaps) if swaps else node

    def _rows(self, let: Let) -> tuple[Rows, Fraction, str]:
        """With a column for each use of its names. Also gives the error, and the name that made the most rows."""
        uses = uses_in(children(let))
        waiting = self._with_fixed_pools(let, uses)
        uses = uses if len(waiting) == len(let.definitions) else uses_in([*waiting.values(), let.body])
        rows, error_bound, outcomes = Rows({}, [1]), _NO_ERROR, dict[str, int]()
        # Unless one definition uses another, their order does not matter and no column can be dropped early.
        are_linked = len(waiting) > 1 and bool(uses_in([*waiting.values(), *arguments_of(chain(*uses.values()))]))
        while waiting:
            name = next_definition(waiting, uses, rows) if are_linked else next(iter(waiting))
            before, value = len(rows.weights), waiting.pop(name)
            try:
                rows = with_guesses(rows, name, uses, waiting)
                rows, cut = self._define(rows, name, value, list(uses.get(name, ())), let)
            except LimitError as error:
                raise _naming_the_cause(error, name, let) from None
            outcomes[name], error_bound = len(rows.weights) // before, error_bound + cut if cut else error_bound
            if len(outcomes) > 1 and are_linked:
                uses = uses_in([*waiting.values(), let.body])
                rows = rows.keeping([column for column in rows.columns if is_wanted(column, uses)])
        return rows, error_bound, max(outcomes, key=outcomes.__getitem__)

    def _let(self, let: Let) -> AnyDistribution:
        rows, error_bound, largest = self._rows(let)
        try:
            odds = mixtures.mix(self._branches(let.body, rows))
        except LimitError as error:
            raise _naming_the_cause(error, largest, let) from None
        if not error_bound:
            return odds
        return arithmetic.derived(
            odds.clamped,
            range_of(let),
            (odds,),
            magnitude_bound=self._magnitude(let),
            error_bound=error_bound + odds.error_bound,
        )

    def _with_fixed_pools(self, let: Let, uses: Uses) -> dict[str, Node]:
        """The definitions, with whatever decides the make-up of a pool defined before it."""
        definitions: dict[str, Node] = {}
        for name, value in let.definitions:
            fixed = value
            if PoolCall in map(type, uses.get(name, ())) and not is_plain_sum(value):
                parts, fixed = self._named(rolled_parts(value), value)
                definitions.update(parts)
            definitions[name] = fixed
        return definitions

    def _magnitude(self, node: Node) -> int:
        # The node is kept, so that no other gets its id.
        if id(node) not in self.magnitudes:
            self.magnitudes[id(node)] = magnitude_bound(node, {}, self.odds), node
        return self.magnitudes[id(node)][0]

    def _define(self, rows: Rows, name: str, value: Node, uses: Sequence[Node], let: Let) -> tuple[Rows, Fraction]:
        """With a column for each use of a name. Also gives the chance that cutting its explosions changes it."""
        if is_plain_sum(value) and {*map(type, arguments_of(uses))} <= {Number}:
            tally, _ = self._tally(value, uses, let)
            return rows.joined(uses, [tally] * len(rows.weights)), _NO_ERROR
        if rows.knows(value):
            return rows.with_columns({Name(name): rows.column(value)}), _NO_ERROR
        if not knows_arguments(rows, uses):
            guessed = [use for use in uses if use in rows.columns]
            uses = list(dict.fromkeys([Name(name), all_dice(Name(name)), *guessed]))
        inputs, arguments = inputs_of(value, rows), arguments_of(uses)
        columns = [rows.column(each) for each in (*inputs, *arguments)]
        keys = list(zip(*columns, strict=True)) if columns else [()] * len(rows.weights)
        by_key, error_bound = {}, _NO_ERROR
        for key in dict.fromkeys(keys):
            numbers = map(Number, key[len(inputs) :])
            asked = [
                with_children(x, [x.pool, *(next(numbers) for _ in x.arguments)]) if isinstance(x, PoolCall) else x
                for x in uses
            ]
            by_key[key], cut = self._tally(filled(value, dict(zip(inputs, key, strict=False))), asked, let)
            error_bound = max(error_bound, cut) if cut else error_bound
        scaled = tallies.with_one_total(by_key)
        return rows.joined(uses, [scaled[key] for key in keys]), error_bound

    def _tally(self, value: Node, uses: Sequence[Node], whole: Node) -> tuple[views.Tally, Fraction]:
        """Explosions are cut off late enough for the result of `whole`."""
        if PoolCall not in map(type, uses):
            odds = self.odds(value)
            table, tail = odds.covering(0 if isinstance(odds, Finite) else self._tail_bits(whole))
            charge(5 * len(table.weights), len(table.weights), 500)
            return dict(zip(zip(table.outcomes), table.weights, strict=True)), tail + odds.error_bound
        asked, bits = list(map(view_of, uses)), self._tail_bits(whole) if may_be_endless(value) else 0
        # Views are named tuples, which compare as plain ones, so their types join the key.
        key = value, bits, *asked, *map(type, asked)
        if not (place := self.tallies.setdefault(key, [])):
            place.append(self._joint(value, asked, bits))
        return place[0]

    def _tail_bits(self, whole: Node) -> int:
        return tail_bits(self._magnitude(whole), _SPARE_BITS)

    def _joint(self, pool: Node, asked: Sequence[views.View], bits: int) -> tuple[views.Tally, Fraction]:
        match pool:
            case Dice(Number(number), Number(sides)) if is_plain_sum(pool):
                return tallies.tally_of([DiceGroup(uniform(1, sides), number)], (), asked), _NO_ERROR
        return tallies.joint(*pool_of(self._checked_pool(pool), self.odds), asked, bits)

    def _checked_pool(self, pool: Node) -> Node:
        """With the odds of its kinds of dice."""
        if isinstance(pool, PoolCall):
            return replace(pool, pool=self._checked_pool(pool.pool))
        if isinstance(pool, Dice) and isinstance(pool.sides, Kind):
            pool = replace(pool, sides=self._given_kind(pool.sides))
        elif isinstance(pool, Group) and pool.pooled:
            pool = replace(pool, members=tuple(map(self._checked_pool, pool.members)))
        self.check(pool)
        return pool

    def _branches(self, node: Node, rows: Rows) -> Branches:
        """What a node comes to, as parts of a mixture."""
        branches: Branches = []
        while isinstance(node, Cases) and rows.knows(node.branches[0][0]):
            (test, branch), *others = node.branches
            passing, rows = rows.split(rows.column(test))
            branches += self._branches(branch, passing) if passing.weights else []
            if not rows.weights:
                return branches
            node = Cases(tuple(others), node.otherwise) if others else node.otherwise or NO
        if rows.knows(node):
            table = rows.distribution(rows.column(node))
            return [*branches, (table.total, table)]
        if parts := known_and_rolled(node, rows):
            known, rolled = parts
            if not inputs_of(rolled, rows):
                table = rows.distribution(rows.column(known))
                return [*branches, (table.total, arithmetic.add(table, self.odds(rolled)))]
            node = replace(rolled, first=known)
        inputs = inputs_of(node, rows)
        tally = rows.tally([rows.column(each) for each in inputs])
        charge(len(tally) * _NODE_COST)
        return branches + [
            (weight, self.odds(filled(node, dict(zip(inputs, key, strict=True))))) for key, weight in tally.items()
        ]


def _rolled_arguments(node: Node) -> list[Node]:
    """The parts that a node needs as plain numbers, and that are not."""
    parts = list(amounts(node))
    if isinstance(node, Group) and node.pooled:
        parts += rolled_parts(node) if node.keeps else [each for dice in node.members for each in amounts(dice)]
    parts += (
        node.arguments
        if isinstance(node, PoolCall)
        else [node.number]
        if isinstance(node, Repeat) and node.keeps
        else []
    )
    return list({id(part): part for part in parts if not isinstance(part, Number)}.values())


def _naming_the_cause(error: LimitError, name: str, let: Let) -> LimitError:
    """Say which name to shrink, if it is one that the user wrote."""
    if error.span is not None or not (written := spelled(name)):
        return error
    message = f'{cause_of(error)}. Make "{written}" smaller, ask less of it, or use fewer names together.'
    return LimitError(message, span=dict(let.definitions)[name].span)
