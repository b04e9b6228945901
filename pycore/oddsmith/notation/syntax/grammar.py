"""The grammar, read by recursive descent. A plain roll is a formula with no names.

formula    = [command] [title ":"] block ["for" name "in" list {"," name "in" list}]
block      = {definition (";" | line break)} expression
definition = ("die" name | name | name "(" [name {"," name}] ")") "=" expression
expression = tests {"or" tests}
tests      = comparison {"and" comparison}
comparison = sum [relation sum [relation sum] | ["not"] "in" list]
list       = sum ".." sum | "{" sum [".." sum] {"," sum [".." sum]} "}"
sum        = product {("+" | "-") product | phrase}
product    = signed {("*" | "/" | "%") signed}
signed     = {"+" | "-"} term {"[" label "]" | "#" comment}
term       = amount | [amount] ("d" sides | kind) {modifier} | "{" arguments "}" {modifier}
           | (function | rule) "(" [arguments] ")" | "repeat(" expression "," block ")" {modifier}
           | word in quotes | "not" comparison | "if" expression "then" expression ["else" expression]
arguments  = expression {"," expression}
amount     = number | name | "(" block ")"
sides      = amount | kind | "%" | "F" | "{" faces "}"
modifier   = letters [relation] [amount]

The letters of the modifiers are in `vocabulary.py`, and the phrases, such as "halved", in `phrases.py`.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

from oddsmith.budget import Limits, charge_caller
from oddsmith.errors import LimitError, Span
from oddsmith.notation.functions import FUNCTIONS
from oddsmith.notation.printing import heading
from oddsmith.notation.ranges import ANY_VALUE, Runs, faces_of, name_for, range_of
from oddsmith.notation.syntax.advantage import with_advantage, with_all_advantage
from oddsmith.notation.syntax.ambiguities import (
    refuse_dash,
    refuse_double_dash,
    refuse_range,
    remark_on_comparison,
    remark_on_product,
    remark_on_sum,
)
from oddsmith.notation.syntax.annotations import CRITICAL, DIE, OPERATOR_WORDS, WORD, Annotations
from oddsmith.notation.syntax.brackets import (
    PrintedAverage,
    make_call,
    read_printed_average,
    read_printed_range,
)
from oddsmith.notation.syntax.calls import make_pool_call
from oddsmith.notation.syntax.conditions import RELATION, SPELLINGS
from oddsmith.notation.syntax.counts import Target
from oddsmith.notation.syntax.definitions import defines, without_result
from oddsmith.notation.syntax.dialects import SPELLED
from oddsmith.notation.syntax.groups import make_group
from oddsmith.notation.syntax.lists import read_member, refuse_equal_to_list
from oddsmith.notation.syntax.logic import joined, joined_by_and, may_be_test, required_test
from oddsmith.notation.syntax.mistakes import missing_value, unexpected
from oddsmith.notation.syntax.modifiers import ModifierReader, read_group_modifiers
from oddsmith.notation.syntax.names import find_names
from oddsmith.notation.syntax.phrases import HALF_OF, changed_total
from oddsmith.notation.syntax.rules import make_call_of, make_rule, read_parameters
from oddsmith.notation.syntax.scanner import FormulaError, Scanner
from oddsmith.notation.syntax.sides import read_numbered, read_sides, read_word, refuse_unclear_top
from oddsmith.notation.syntax.source import Source
from oddsmith.notation.syntax.statements import definition_at, find_end, skip_blank
from oddsmith.notation.syntax.sweeps import Axis, read_sweep
from oddsmith.notation.syntax.vocabulary import CALLS, ELSE_IF, NAME, OTHERWISE, is_name
from oddsmith.notation.tree import (
    ONE,
    Amount,
    Between,
    Cases,
    Chain,
    Compare,
    Dice,
    Faces,
    Group,
    Kind,
    Let,
    Logic,
    Name,
    Negate,
    Node,
    Number,
    Repeat,
    Rule,
    Tries,
    is_plain_sum,
)
from oddsmith.notation.walking import children, descendants, placed, replaced
from oddsmith.note import Note

_RELATION = re.compile(rf"!=|≠|<>|{RELATION}")
_CALL = re.compile(rf"({'|'.join([*CALLS, 'repeat', 'tries', *FUNCTIONS])}) *(?=\()")
_SIDELESS = re.compile(r" *[dw](?![a-z'])|d(?!amage|mg|is|ays)")
_BRACKETED_ROLL = re.compile(r"\((?!min(?:imum)?[. ])[^)]*?(?:[0-9({%]|df)")
_PRINTED_RANGE = re.compile(r"(?<=[0-9])-([0-9]{1,9}) +(?=\([0-9]*d[0-9])")
_NO_DICE = re.compile(r"d0(?![0-9])")
"""Roll20 macros write 0d0 to make a number count as a roll."""
_BEFORE_A_TARGET = re.compile(r"d *[0-9%].*(?: |[<>=][0-9]+)$")
_D = re.compile("d")
_NO_ARGUMENTS = re.compile(r"\( *\)")
_LARGEST_TREE = 10_000
_KEYWORD = re.compile(r"[a-z]+(?![^\W\d])")
_REMAINDER = re.compile(r"(?<= )% +(?=[-0-9({]|d[0-9]|[a-z]+\()|%(?=[0-9(]|d[0-9])")
"""Outside a formula, the % of "10% fire" and "10% 2d6" is no operator."""
_FIRST_WORD = re.compile(NAME)


class Parsed(NamedTuple):
    tree: Node
    source: Source
    axes: tuple[Axis, ...]
    """A sweep's names with their values."""
    notes: tuple[Note, ...]
    labels: tuple[str, ...]
    term_labels: tuple[tuple[Span, str], ...]
    comment: str
    printed_averages: tuple[PrintedAverage, ...]
    bare_count: Span | None


def parse(text: str, names: Mapping[str, Name], limits: Limits) -> Parsed:
    """`names` are defined beforehand, and are in lower case.

    Text is read as a plain roll, which may be written as books write it, until something shows it to be a formula.
    """
    charge_caller(1_500 + 100 * len(text))
    try:
        return _parsed(Scanner(text, names, limits, is_formula=False))
    except FormulaError:
        return _parsed(Scanner(text, names, limits, is_formula=True))


def _parsed(scanner: Scanner) -> Parsed:
    parser = _Parser(scanner)
    tree, axes = parser.formula()
    seen = parser.annotations
    labels, term_labels, averages = tuple(seen.labels), tuple(seen.term_labels), tuple(seen.printed_averages)
    return Parsed(
        tree,
        Source(scanner.original, scanner.text),
        axes,
        tuple(scanner.notes),
        labels,
        term_labels,
        seen.comment,
        averages,
        scanner.bare_count,
    )


class _Parser:
    __slots__ = ("annotations", "count_depth", "depth", "open_rules", "scanner", "side_start", "size", "wants_pool")

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.annotations = Annotations(scanner)
        self.depth = 0
        self.side_start = 0
        self.open_rules: list[Rule] = []
        """Those whose bodies are being read."""
        self.size = 0
        """The nodes that kinds and rules have added to the tree, at all their uses."""
        self.wants_pool = False
        """Whether this is a definition or the argument of a function of a pool."""
        self.count_depth: int | None = None
        """The depth of the test in the count() being read."""
        scanner.read_brackets = self._bracketed

    def formula(self) -> tuple[Node, tuple[Axis, ...]]:
        scanner = self.scanner
        sweep = "for" in scanner.text and find_end(scanner.text, 0, "sweep")
        if sweep:
            scanner.is_formula = True
        axes, title = read_sweep(scanner, sweep.start()) if sweep else ((), "")
        if not scanner.peek().isdigit():
            self._read_opening()
            refuse_dash(scanner)
        tree = self._block()
        if scanner.peek():
            raise unexpected(scanner)
        self.annotations.comment = title or self.annotations.comment
        refuse_range(scanner, tree)
        return with_all_advantage(tree, self.annotations), axes

    def _read_opening(self) -> None:
        """A chat command or a title, unless it is a name such as roll_1."""
        scanner = self.scanner
        scanner.at = skip_blank(scanner.text, scanner.at)
        word = scanner.see(_FIRST_WORD)
        if not word or not (
            is_name(word[0])
            and (
                definition_at(scanner.text, scanner.at, scanner.names)
                or (word[0] in scanner.names and word[0].startswith("roll"))
            )
        ):
            self.annotations.read_opening()

    def _block(self) -> Node:
        scanner = self.scanner
        if "=" not in scanner.text or not (scanner.peek().isalpha() or scanner.peek() == "#"):
            return self._expression()
        definitions, outer_names = list[tuple[str, Node]](), scanner.names
        scanner.at = start = skip_blank(scanner.text, scanner.at)
        while definition := self._definition():
            definitions.append(definition)
        if not definitions:
            return self._expression()
        if not self.depth:
            # The labels of the definitions do not name the result.
            self.annotations.labels, self.annotations.comment = [], ""
            self._read_opening()
        body = self._expression()
        scanner.names = outer_names if self.depth else scanner.names
        return Let(tuple(definitions), body, span=(start, body.span[1]))

    def _definition(self) -> tuple[str, Node] | None:
        scanner = self.scanner
        match = definition_at(scanner.text, scanner.at, scanner.names)
        if not match or not defines(scanner, match, is_outermost=not self.depth):
            return None
        scanner.expect_formula(match.start())
        name, whole = scanner.typed(*match.span("name")), scanner.text
        end = find_end(whole, match.end() - 1, "line", "semicolon", "close")
        stop = end.start() if end else len(whole)
        after = skip_blank(whole, end.end() if end and end.lastgroup != "close" else stop)
        wanted_pool, self.wants_pool = self.wants_pool, not match["die"] and match["parameters"] is None
        scanner.at, scanner.text = match.end(), whole[:stop]
        value = self._value() if match["parameters"] is None else self._rule(name, match)
        value = Kind(name, value, span=value.span) if match["die"] else value
        scanner.at, scanner.text, self.wants_pool = after, whole, wanted_pool
        if whole[after : after + 1] in {"", ")"}:
            raise without_result(scanner, name, match.start(), value.span[1])
        scanner.names = scanner.names | {match["name"]: name_for(name, value)}
        return name, value

    def _value(self) -> Node:
        value = with_all_advantage(self._expression(), self.annotations)
        if self.scanner.peek():
            raise unexpected(self.scanner)
        return value

    def _rule(self, name: str, definition: re.Match[str]) -> Rule:
        scanner, outer_names = self.scanner, self.scanner.names
        parameters = read_parameters(scanner, definition)
        head = Rule(name, tuple(each.text for each in parameters.values()), ONE)
        scanner.names = outer_names | parameters | {definition["name"]: name_for(name, head)}
        self.open_rules.append(head)
        body = self._value()
        self.open_rules.pop()
        scanner.names = outer_names
        return placed(make_rule(scanner, head, body), (definition.start(), body.span[1]))

    def _expression(self) -> Node:
        scanner = self.scanner
        first = self._comparison()
        if scanner.peek() not in {"a", "o"}:
            return first
        operands = [self._tests(first)]
        while self._takes("or"):
            start, stop = scanner.at - len("or"), scanner.at
            if not may_be_test(operands[-1]) or not may_be_test(last := self._tests(self._comparison())):
                raise scanner.refusal('"or" joins two tests, as in a > 3 or b > 3.', start, stop=stop)
            operands.append(last)
        return joined(scanner, "or", operands)

    def _tests(self, first: Node) -> Node:
        operands, start = [first], self.scanner.at
        while self._takes("and"):
            operands.append(self._comparison())
        return joined_by_and(self.scanner, operands, start)

    def _comparison(self) -> Node:
        scanner = self.scanner
        left = self._sum()
        if scanner.peek() in "),":
            return left
        if not (first := scanner.take(_RELATION)):
            return read_member(scanner, left, self._sum) or left
        middle, relation = self._sum(), SPELLINGS.get(first[0], first[0])
        if scanner.peek() in ")," or not (second := scanner.take(_RELATION)):
            test = Compare(relation, left, middle, span=(left.span[0], middle.span[1]))
            refuse_equal_to_list(scanner, test)
            remark_on_comparison(scanner, test, first.start())
            return test
        right, relations = self._sum(), (relation, SPELLINGS.get(second[0], second[0]))
        third = scanner.take(_RELATION) if scanner.peek() else None
        if third or {each[0] for each in relations} not in ({"<"}, {">"}):
            message = 'Two comparisons in a row must point one way, as in 7 <= 2d6 <= 9. Join others with "and".'
            raise scanner.refusal(message, (third or second).start(), stop=(third or second).end())
        scanner.expect_formula()
        return Between(left, middle, right, relations, span=(left.span[0], right.span[1]))

    def _sum(self) -> Node:
        scanner = self.scanner
        half = scanner.peek() == "h" and scanner.take(HALF_OF)
        outer_start, self.side_start = self.side_start, scanner.at
        pending_advantage = self.annotations.pending_advantage
        tree = self._signed()
        if half or not scanner.ends_sum():
            tree = self._rest_of_sum(tree, half or None)
        self.side_start = outer_start
        return (
            tree if self.annotations.pending_advantage is pending_advantage else with_advantage(tree, self.annotations)
        )

    def _rest_of_sum(self, first: Node, half: re.Match[str] | None) -> Node:
        scanner, tree = self.scanner, self._terms(self._product(first))
        if isinstance(tree, Chain) and not is_plain_sum(tree):
            remark_on_sum(scanner, tree)
        if half:
            tree = Chain(tree, (("/", Number(2, span=half.span())),), span=(half.start(), tree.span[1]))
        while scanner.peek().isalpha() and not scanner.ends_sum() and (changed := self._phrase(tree)):
            self.annotations.read_trailing(changed.span)
            tree = changed if isinstance(changed, Compare) else self._terms(changed)
        return tree

    def _terms(self, first: Node) -> Node:
        rest = []
        while sign := self._operator("+-"):
            rest.append((sign, self._product(self._signed())))
        return _chain(first, rest)

    def _phrase(self, total: Node) -> Node | None:
        """The total as changed by words that follow it. Those about dice go to its only dice, as in 2d6+3 exploding."""
        scanner = self.scanner
        if (changed := changed_total(scanner, total)) or not any(map(scanner.see, SPELLED)):
            return changed
        pools = [node for node in descendants(total) if isinstance(node, Dice | Group)]
        if len(pools) != 1 or not isinstance(dice := pools[0], Dice) or dice.modifiers or dice.count:
            return None
        modifiers, count, order = self._modifiers(dice.number, dice.sides, dice.span[0]).read()
        return replaced(total, [(dice, replace(dice, modifiers=modifiers, count=count, order=order))])

    def _product(self, first: Node) -> Node:
        if self.scanner.peek() in "+-,)<>=":
            return first
        rest = []
        while sign := self._operator("*/%"):
            rest.append((sign, self._signed()))
        if rest:
            remark_on_product(self.scanner, first, rest)
        return _chain(first, rest)

    def _operator(self, signs: str) -> str:
        scanner = self.scanner
        character = scanner.peek()
        if character in ",)<>=":
            return ""
        if character in signs:
            if character == "/" and not scanner.is_formula and scanner.see(CRITICAL):
                return ""
            if character == "%" and not (scanner.is_formula or scanner.names or scanner.see(_REMAINDER)):
                return ""
            if character == "-":
                refuse_double_dash(scanner)
            scanner.at += 1
            return character
        if character.isalpha() and (word := scanner.see(WORD)):
            name = "x" if character == "x" and DIE.match(scanner.text, scanner.at + 1) else word[0]
            if (sign := OPERATOR_WORDS.get(name)) and sign in signs:
                scanner.at += len(name)
                return sign
        return ""

    def _signed(self) -> Node:
        scanner, negative = self.scanner, False
        character, start = scanner.peek(), scanner.at
        while character in {"+", "-"}:
            negative ^= character == "-"
            scanner.at += 1
            character = scanner.peek()
        term = self._term(character)
        self.annotations.read_trailing(term.span)
        return Negate(term, span=(start, term.span[1])) if negative else term

    def _term(self, character: str) -> Node:
        scanner, start = self.scanner, self.scanner.at
        if numbered := read_numbered(scanner):
            return self._modified(*numbered, start)
        if scanner.names and character != "(":
            find_names(scanner, "term")
        if (name := scanner.tokens.get(start)) and isinstance(name.meaning, Kind | Rule):
            return self._dice(ONE, start) if isinstance(name.meaning, Kind) else self._call_of(name.meaning, start)
        if "0" <= character <= "9" or name:
            return self._after_number(scanner.amount(), start)
        if character == "(" or scanner.text.startswith("[[", start):
            inner = self._bracketed()
            return self._dice(inner, start) if self._takes_die() else inner
        if character in "dwt" and (scanner.take(DIE) or scanner.take_before_amount(_D)):
            return self._dice(ONE, start)
        if character == "{":
            members = self._enclosed("{", "}", self._expression, self._expression)
            group = make_group(scanner, members, self._target(start, None), self.wants_pool)
            return placed(group, (start, scanner.at))
        if function := scanner.take(_CALL):
            call = self._call(function[1], start)
            return self._dice(call, start) if scanner.text.startswith("d", scanner.at) and self._takes_die() else call
        return self._other_term()

    def _other_term(self) -> Node:
        scanner, start = self.scanner, self.scanner.at
        if scanner.is_formula and scanner.peek() == "#":
            scanner.at = skip_blank(scanner.text, start)
            return self._signed()
        if word := read_word(scanner):
            return word
        if not (is_if := self._takes("if")) and not self._takes("not"):
            raise missing_value(scanner, outermost=self.depth == 0)
        scanner.expect_formula(start)
        self._go_deeper(start)
        term = self._cases(start) if is_if else self._negation(start)
        self.depth -= 1
        return term

    def _negation(self, start: int) -> Logic:
        operand = required_test(self.scanner, self._comparison(), "not")
        return Logic("not", (operand,), span=(start, operand.span[1]))

    def _cases(self, start: int) -> Cases:
        """The "if" has been read. A run of "else if" makes one node."""
        scanner, branches, otherwise = self.scanner, [], None
        while True:
            test = required_test(self.scanner, self._expression(), "if")
            if not self._takes("then"):
                message = 'Put "then" and a result after the test, as in: if d20 >= 10 then 2d6 else 0.'
                raise scanner.refusal(message, scanner.at)
            branches.append((test, self._expression()))
            if any(map(self._takes, ELSE_IF)):
                continue
            if not self._takes("else") and not self._takes(OTHERWISE):
                break
            if not self._takes("if"):
                otherwise = self._expression()
                break
        later = otherwise.rest[-1][1] if isinstance(otherwise, Chain) else None
        if later and isinstance(later, Cases) and scanner.text[later.span[0]] != "(":
            message = 'This "if" would be part of the "else" before it. Put each whole "if" in brackets.'
            raise scanner.refusal(message, later.span[0], stop=later.span[0] + len("if"))
        return Cases(tuple(branches), otherwise, span=(start, (otherwise or branches[-1][1]).span[1]))

    def _call(self, function: str, start: int) -> Node:
        if function not in CALLS:
            self.scanner.expect_formula(start)
            if function in FUNCTIONS:
                return self._pool_call(function, start)
            return self._repeat(start) if function == "repeat" else self._tries(start)
        arguments = self._enclosed("(", ")", self._expression, self._expression)
        return placed(make_call(self.scanner, function, arguments, start), (start, self.scanner.at))

    def _repeat(self, start: int) -> Node:
        scanner = self.scanner
        parts = self._enclosed("(", ")", self._expression, self._block)
        if len(parts) != 2:
            raise scanner.refusal("repeat takes a number and a roll, as in repeat(6, 4d6kh3).", start)
        number, roll = parts
        if scanner.ends_term():
            return Repeat(number, roll, span=(start, scanner.at))
        low, high = range_of(roll)
        values = ANY_VALUE if low is None or high is None else ((low, high),)
        keeps, count = read_group_modifiers(scanner, self._target(start, range_of(number).max, values))
        return Repeat(number, roll, keeps, count, span=(start, scanner.at))

    def _tries(self, start: int) -> Node:
        roll, *total = self._enclosed("(", ")", self._block, self._expression)
        if len(total) > 1:
            raise self.scanner.refusal("Write tries as in tries(d6 = 6), or tries(2d6+3, 40) to reach 40.", start)
        return Tries(roll, total[0] if total else ONE, span=(start, self.scanner.at))

    def _pool_call(self, function: str, start: int) -> Node:
        return make_pool_call(self.scanner, function, self._pools(has_test=FUNCTIONS[function].has_test), start)

    def _call_of(self, rule: Rule, start: int) -> Node:
        scanner = self.scanner
        scanner.amount()
        if scanner.peek() != "(":
            raise scanner.refusal(f"A rule is called with brackets, as in {heading(rule)}.", start)
        is_open = any(rule is each for each in self.open_rules)
        if is_open and rule is not self.open_rules[-1]:
            raise scanner.refusal("A rule may call itself or an earlier one, but not one that it stands in.", start)
        self._add_size(rule, start)
        arguments = [] if scanner.take(_NO_ARGUMENTS) else self._pools(has_test=False)
        return make_call_of(scanner, rule, arguments, start, is_open=is_open)

    def _pools(self, *, has_test: bool) -> list[Node]:
        """Arguments that may be pools."""
        outer = self.wants_pool, self.count_depth
        self.wants_pool, self.count_depth = True, self.depth + 1 if has_test else None
        arguments = self._enclosed("(", ")", self._expression, self._expression)
        self.wants_pool, self.count_depth = outer
        return arguments

    def _add_size(self, used: Kind | Rule, start: int) -> None:
        """Each use holds the whole definition, so a few short lines could make a vast or very deep tree."""
        level, depth = list[Node]([used]), self.depth
        while level and self.size <= _LARGEST_TREE:
            self.size, depth = self.size + len(level), depth + 1
            level = [child for node in level for child in children(node)]
        if level or depth > 3 * self.scanner.limits.nesting:
            message = "Written out in full, these definitions are too long or too deep. Use fewer inside one another."
            raise LimitError(message, text=self.scanner.original, span=(start, self.scanner.at))

    def _after_number(self, amount: Amount, start: int) -> Node:
        scanner, after = self.scanner, self.scanner.at
        number = Number(amount, span=(start, after)) if isinstance(amount, int) else amount
        if scanner.ends_term():
            return number
        if amount == 0 and scanner.take(_NO_DICE):
            return number
        if self._takes_die():
            return self._dice(number, start)
        if not isinstance(number, Number) or scanner.at == len(scanner.text):
            return number
        if top := scanner.take(_PRINTED_RANGE):
            return read_printed_range(scanner, number, int(top[1]), self._bracketed())
        if scanner.see(_BRACKETED_ROLL):
            roll = self._bracketed()
            self.annotations.printed_averages.append(read_printed_average(scanner, number, roll))
            return roll
        if letter := _SIDELESS.match(scanner.text, after):
            six = scanner.splice(letter.end(), letter.end(), "6", "six-sided dice, as in GURPS")
            raise scanner.refusal("A die needs its number of sides, as in 2d6.", start, six, stop=letter.end())
        return number

    def _takes_die(self) -> bool:
        scanner, character = self.scanner, self.scanner.peek()
        if scanner.names and character.isalpha():
            find_names(scanner, "d")
        if name := scanner.tokens.get(scanner.at):
            return isinstance(name.meaning, Kind)
        # After dice written with a d, a t that stands apart or on a test's number is a target and no Swedish die.
        if character not in "dwt" or (character == "t" and _BEFORE_A_TARGET.search(scanner.text, 0, scanner.at)):
            return False
        return bool(scanner.take(DIE) or scanner.take_before_amount(_D))

    def _dice(self, number: Node, start: int) -> Dice | Group:
        """The dice whose "d" has just been read, or whose kind stands here."""
        scanner = self.scanner
        sides = self._bracketed() if scanner.peek() == "(" else read_sides(scanner, start)
        if isinstance(sides, Kind):
            self._add_size(sides, start)
        return self._modified(number, sides, start)

    def _modified(self, number: Node, sides: Node | Faces, start: int) -> Dice | Group:
        """The dice with the modifiers that follow them."""
        scanner = self.scanner
        if scanner.ends_term():
            return Dice(number, sides, span=(start, scanner.at))
        reader = self._modifiers(number, sides, start)
        modifiers, count, order = reader.read()
        span = start, scanner.at
        if isinstance(sides, Kind) and reader.explosion and not reader.explosion.when:
            refuse_unclear_top(scanner, sides, start)
        if count and not count.failures and reader.is_single_d20():
            # This would print with "cs", which is refused on one d20. A pool of one means the same.
            return Group((Dice(number, sides, modifiers, None, order, span=span),), True, (), count, span=span)
        return Dice(number, sides, modifiers, count, order, span=span)

    def _modifiers(self, number: Node, sides: Node | Faces, start: int) -> ModifierReader:
        most = number.value if isinstance(number, Number) else range_of(number).max
        return ModifierReader(self.scanner, self._target(start, most, faces_of(sides)))

    def _target(self, start: int, most: int | None, faces: Runs = ANY_VALUE) -> Target:
        most = self.scanner.limits.throws if most is None else most
        return Target(start, self.side_start, most, faces, is_counted=self.depth == self.count_depth)

    def _bracketed(self) -> Node:
        is_inline_roll, start = self.scanner.peek() == "[", self.scanner.at
        [inner] = self._enclosed(*(("[[", "]]") if is_inline_roll else ("(", ")")), self._block)
        if is_inline_roll:
            self.annotations.read_caption()
        return placed(inner, (start, self.scanner.at))

    def _enclosed(
        self, opening: str, closing: str, first: Callable[[], Node], others: Callable[[], Node] | None = None
    ) -> list[Node]:
        """`first` reads the first part, and `others` any that follow commas."""
        scanner, start = self.scanner, self.scanner.at
        self._go_deeper(start)
        scanner.at += len(opening)
        if opening == "[[":
            self.annotations.read_opening()
        parts = [first()]
        while others and scanner.peek() == ",":
            scanner.at += 1
            parts.append(others())
        self.depth -= 1
        if not scanner.peek():
            end = len(scanner.text.rstrip())
            message = f"This {opening} is never closed. Add {closing}."
            raise scanner.refusal(
                message, start, scanner.splice(end, end, closing, "closed at the end"), stop=start + len(opening)
            )
        if not scanner.text.startswith(closing, scanner.at):
            raise unexpected(scanner, closing)
        scanner.at += len(closing)
        return parts

    def _go_deeper(self, start: int) -> None:
        self.depth += 1
        if self.depth > (most := self.scanner.limits.nesting):
            message = f"That is past the limit of {most} brackets inside one another. Use fewer."
            raise LimitError(message, text=self.scanner.original, span=(start, start + 1))

    def _takes(self, keyword: str) -> bool:
        scanner = self.scanner
        word = scanner.peek() == keyword[0] and scanner.see(_KEYWORD)
        if word and word[0] == keyword:
            scanner.at = word.end()
        return bool(word and word[0] == keyword)


def _chain(first: Node, rest: list[tuple[str, Node]]) -> Node:
    return Chain(first, tuple(rest), span=(first.span[0], rest[-1][1].span[1])) if rest else first
