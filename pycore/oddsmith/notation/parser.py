"""Text to tree, by recursive descent.

comparison = sum [relation sum]
sum        = product {("+" | "-") product}
product    = signed {("*" | "/") signed}
signed     = {"+" | "-"} term
term       = [number | brackets] ["d" sides modifiers] | call | group
"""

import re
from dataclasses import replace

from oddsmith.errors import LimitError, OddsmithError, quoted
from oddsmith.exact.arithmetic import can_be_zero
from oddsmith.exact.bounds import ends
from oddsmith.exact.finite import Finite
from oddsmith.exact.recipe import Law, statistics
from oddsmith.notation.asides import DIE, OPERATOR_WORDS, WORD, Asides
from oddsmith.notation.conditions import RELATION, SPELLINGS
from oddsmith.notation.groups import make_group
from oddsmith.notation.modifiers import ModifierReader, Target
from oddsmith.notation.odds import odds_of
from oddsmith.notation.scanner import Scanner
from oddsmith.notation.tree import (
    FUDGE,
    ONE,
    ROUNDINGS,
    Call,
    Chain,
    Compare,
    Dice,
    Faces,
    Group,
    Keep,
    Negate,
    Node,
    Number,
    descendants,
    replaced,
)

_RELATION = re.compile(rf"!=|≠|<>|{RELATION}")
_CALL = re.compile(r"(abs|min|max|floor|ceil|round) *\(")
_FACE = re.compile(r" *([-+]?) *(?=[0-9])")
_THROUGH = re.compile(r" *(?:\.\.\.?|…)")
_SIDELESS = re.compile(r" *[dw](?![a-z'])|d(?!amage|mg|is|ays)")
_STRAY = re.compile(r"[\w']+|.", re.DOTALL)
_VALUE = re.compile(r"[0-9({]|\[\[|[dwt] *[0-9%({]|df|(?:abs|min|max|floor|ceil|round) *\(")
_EXAMPLE = "Type dice such as 2d6+3."


class Parser:
    __slots__ = ("asides", "depth", "scanner", "side_start")

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self.asides = Asides(scanner)
        self.depth = 0
        self.side_start = 0

    def parse(self) -> Node:
        scanner = self.scanner
        if not scanner.peek().isdigit():
            self.asides.read_opening()
        tree = self._comparison()
        if scanner.peek():
            raise self._unexpected()
        if self.asides.edge:
            tree = self._with_edge(tree)
        if self.asides.edge:
            start, stop = self.asides.edge[1]
            message = "Advantage and disadvantage need a roll with exactly one d20. For other dice, use kh or kl."
            raise scanner.refusal(message, start, scanner.splice(start, stop, ""), stop=stop)
        self.asides.note_ignored()
        return tree

    def _comparison(self) -> Node:
        scanner = self.scanner
        left = self._sum()
        if not scanner.peek() or not (match := scanner.take(_RELATION)):
            return left
        right = self._sum()
        if scanner.peek() and (another := scanner.take(_RELATION)):
            message = "Compare two things at a time. To test the result of a comparison, put it in brackets."
            raise scanner.refusal(message, another.start())
        return Compare(SPELLINGS.get(match[0], match[0]), left, right)

    def _sum(self) -> Node:
        self.scanner.peek()
        outer_start, self.side_start = self.side_start, self.scanner.at
        edge = self.asides.edge
        first, rest = self._product(), []
        while sign := self._operator("+-"):
            rest.append((sign, self._product()))
        self.side_start = outer_start
        tree = Chain(first, tuple(rest)) if rest else first
        return tree if self.asides.edge is edge else self._with_edge(tree)

    def _product(self) -> Node:
        scanner = self.scanner
        first, rest = self._signed(), []
        while sign := self._operator("*/"):
            scanner.peek()
            start, operand = scanner.at, self._signed()
            if sign == "/" and can_be_zero(odds_of(operand)):
                message = "The divisor can be 0. Divide by something that cannot, such as max(1, ...)."
                raise scanner.refusal(message, start)
            rest.append((sign, operand))
        return Chain(first, tuple(rest)) if rest else first

    def _operator(self, signs: str) -> str:
        scanner = self.scanner
        character = scanner.peek()
        if character and character in signs:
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
        while (character := scanner.peek()) in {"+", "-"}:
            negative ^= character == "-"
            scanner.at += 1
        term = self._term(character)
        if scanner.peek() not in "+-*/)":
            self.asides.read_trailing(outermost=self.depth == 0)
        return Negate(term) if negative else term

    def _term(self, character: str) -> Node:
        scanner, start = self.scanner, self.scanner.at
        if "0" <= character <= "9":
            number = Number(scanner.number())
            after, character = scanner.at, scanner.peek()
            if character and scanner.take(DIE):
                return self._dice(number, start)
            if character == "(" and _VALUE.search(scanner.text, scanner.at + 1, scanner.text.find(")", after) + 1):
                return self._printed_average(number.value, start)
            if character and (letter := _SIDELESS.match(scanner.text, after)):
                raise scanner.refusal("A die needs its number of sides, as in 2d6.", start, stop=letter.end())
            return number
        if character == "(" or scanner.text.startswith("[[", start):
            inner = self._bracketed()
            return self._dice(inner, start) if scanner.peek() and scanner.take(DIE) else inner
        if scanner.take(DIE):
            return self._dice(ONE, start)
        if character == "{":
            members = self._enclosed("{", "}", several=True)
            return make_group(scanner, members, start, self.side_start)
        if match := scanner.take(_CALL):
            scanner.at -= 1
            return self._call(match[1], start)
        raise self._missing_value()

    def _bracketed(self) -> Node:
        return self._enclosed(*(("(", ")") if self.scanner.peek() == "(" else ("[[", "]]")))[0]

    def _enclosed(self, opening: str, closing: str, several: bool = False) -> list[Node]:
        scanner, start = self.scanner, self.scanner.at
        self.depth += 1
        if self.depth > scanner.limits.nesting:
            message = f"That is past the limit of {scanner.limits.nesting} brackets inside one another. Use fewer."
            raise LimitError(message, text=scanner.original, span=(start, start + 1))
        scanner.at += len(opening)
        parts = [self._comparison()]
        while several and scanner.peek() == ",":
            scanner.at += 1
            parts.append(self._comparison())
        if not scanner.peek():
            message = f"This {opening} is never closed. Add {closing}."
            raise scanner.refusal(message, start, scanner.original.strip() + closing, stop=start + len(opening))
        if not scanner.text.startswith(closing, scanner.at):
            raise self._unexpected(closing)
        scanner.at += len(closing)
        self.depth -= 1
        return parts

    def _dice(self, number: Node, start: int) -> Dice:
        """The dice whose "d" has just been read."""
        scanner, letter = self.scanner, self.scanner.at
        most = number.value if isinstance(number, Number) else self._most_dice(number, start, letter - 1)
        sides = self._sides(start)
        following = scanner.text[scanner.at : scanner.at + 1]
        if following in "+*/),":
            return Dice(number, sides)
        if isinstance(sides, Faces):
            kinds = (sides.runs,)
        else:
            choices = (sides.value,) if isinstance(sides, Number) else self._possible_sides(sides, letter).outcomes
            # Every test that reads these is settled by the smallest and the largest die.
            kinds = tuple(((1, each),) for each in {choices[0], choices[-1]})  # type: ignore[assignment]
        return Dice(number, sides, *ModifierReader(scanner, Target(start, self.side_start, most, kinds)).read())

    def _most_dice(self, number: Node, start: int, stop: int) -> int:
        odds = odds_of(number)
        if odds.min is None or odds.min < 0:
            mended = self.scanner.splice(start, stop, f"(max(0, {self.scanner.typed(start, stop)}))")
            raise self.scanner.refusal(
                "The number of dice can be below 0. Keep it at 0 or more.", start, mended, stop=stop
            )
        return self.scanner.limits.throws if odds.max is None else odds.max

    def _sides(self, start: int) -> Node | Faces:
        scanner = self.scanner
        character, at = scanner.peek(), scanner.at
        if character == "(":
            sides = self._bracketed()
            self._possible_sides(sides, at)
            return sides
        if character == "{":
            return self._faces()
        if character in "%f":
            scanner.at += 1
            return Number(100) if character == "%" else FUDGE
        count = scanner.number()
        if count == 0:
            percentile = [scanner.splice(at, scanner.at, "100")] if scanner.at - at == 2 else []
            raise scanner.refusal("A die needs at least 1 side.", start, *percentile)
        if count in {66, 666}:
            digits = "d6*10+d6" if count == 66 else "d6*100+d6*10+d6"
            dice = scanner.text[start:at].rstrip(" dwt") or "1"
            if dice != "1":
                digits = digits.replace("d6", f"{dice}d6")
            whole = scanner.typed(start) == scanner.original.strip()
            scanner.note(
                f"d{count} has {count} faces here. Some games read six-sided dice as its digits.",
                scanner.splice(start, scanner.at, digits if whole else f"({digits})"),
            )
        return Number(count)

    def _possible_sides(self, sides: Node, start: int) -> Finite:
        odds: Law = odds_of(sides)
        if not isinstance(odds, Finite):
            raise self.scanner.refusal(
                "We cannot compute a die whose number of sides explodes. Cap it with min().", start
            )
        if odds.min < 1:
            raise self.scanner.refusal("A die needs at least 1 side, and this can be less. Use max(1, ...).", start)
        return odds

    def _faces(self) -> Number | Faces:
        scanner, start = self.scanner, self.scanner.at
        runs = []
        while scanner.peek() == ("," if runs else "{"):
            scanner.at += 1
            at, first = scanner.at, self._face()
            last = self._face() if scanner.take(_THROUGH) else first
            if last < first:
                mended = scanner.splice(at, scanner.at, f"{last}..{first}")
                raise scanner.refusal("A run of faces goes from low to high.", at, mended)
            runs.append((first, last))
        if scanner.peek() != "}":
            raise scanner.refusal(
                "Faces are whole numbers with commas between them, closed by }, as in d{1,1,2}.", start
            )
        scanner.at += 1
        return Number(runs[0][1]) if len(runs) == 1 and runs[0][0] == 1 else Faces(tuple(runs))

    def _face(self) -> int:
        sign = self.scanner.take(_FACE)
        if not sign:
            raise self.scanner.refusal("A face is a whole number, as in d{1,1,2} or d{0..9}.", self.scanner.at)
        return -self.scanner.number() if sign[1] == "-" else self.scanner.number()

    def _call(self, name: str, start: int) -> Node:
        arguments = self._enclosed("(", ")", several=True)
        if (len(arguments) > 1) != (name in {"min", "max"}):
            wanted = "two or more values, as in max(1, 1d4-2)" if name in {"min", "max"} else "one value"
            raise self.scanner.refusal(f"{name} takes {wanted}.", start)
        if name in ROUNDINGS:
            return self._rounded(name, arguments[0], start)
        return arguments[0] if name == "floor" else Call(name, tuple(arguments))

    def _rounded(self, name: str, inner: Node, start: int) -> Node:
        parts, result = [inner], inner
        if isinstance(inner, Chain) and inner.rest[-1][0] == "/":
            parts = [Chain(inner.first, inner.rest[:-1]) if len(inner.rest) > 1 else inner.first, inner.rest[-1][1]]
            result = Call(name, tuple(parts))
        if any(_divides(node) for part in parts for node in descendants(part)):
            message = f"{name} rounds one division, and here another would round first. Write {name}(a/b) around each."
            raise self.scanner.refusal(message, start)
        return result

    def _printed_average(self, printed: int, start: int) -> Node:
        """A stat block's "6 (1d8 + 2)"."""
        scanner, opening = self.scanner, self.scanner.at
        roll = self._bracketed()
        low, high = ends(statistics(odds_of(roll))[0])
        brackets = scanner.typed(opening)
        times = scanner.splice(start, scanner.at, f"{printed}*{brackets}")
        if not any(isinstance(node, Dice) for node in descendants(roll)):
            raise scanner.refusal("To multiply, put * before the bracket.", start, times)
        if not low - 1 <= printed <= high + 1:
            whole = scanner.typed(start) == scanner.original.strip()
            bare = scanner.splice(start, scanner.at, brackets[1:-1] if whole else brackets)
            message = f"{printed} is not the average of {quoted(brackets)}, as it would be in a stat block. Say which you mean."
            raise scanner.refusal(message, start, times, bare)
        if not scanner.text[opening - 1].isspace():
            scanner.note(f"{printed} is read as a stat block's printed average, not as a multiplier.", times)
        return roll

    def _with_edge(self, tree: Node) -> Node:
        """Give the waiting "adv" or "dis" to the tree's d20, if it has just one."""
        d20s = [node for node in descendants(tree) if isinstance(node, Dice) and node.sides == Number(20)]
        if not self.asides.edge or len(d20s) != 1 or d20s[0].number != ONE:
            return tree
        die, keep = d20s[0], (Keep(self.asides.edge[0], 1),)
        self.asides.edge = None
        if die.modifiers or die.count:
            return replaced(tree, die, Group((die, die), False, keep, None))
        return replaced(tree, die, replace(die, number=Number(2), modifiers=keep))

    def _missing_value(self) -> OddsmithError:
        scanner, start = self.scanner, self.scanner.at
        before = scanner.typed(0)
        shorter = re.sub(r"(?i)(?:[\s,]|[^\w)\]}!%]|plus|and|minus|times|(?<= )x)+$", "", before[-200:])
        shorter = before[:-200] + shorter if self.depth == 0 and _VALUE.search(scanner.text, 0, start) else ""
        stray = scanner.take(_STRAY)
        if not stray:
            message = (
                f"A number or dice must come after {quoted(before[-1])}." if before else f"There is no roll. {_EXAMPLE}"
            )
            return scanner.refusal(message, start, shorter)
        if stray[0][0].isalpha():
            message = f"{quoted(scanner.typed(start))} is not a number or dice. "
            return scanner.refusal(message + ("Put the number in its place." if shorter else _EXAMPLE), start, shorter)
        return scanner.refusal(f"A number or dice must come before {quoted(scanner.typed(start))}. {_EXAMPLE}", start)

    def _unexpected(self, closing: str = "") -> OddsmithError:
        scanner, start = self.scanner, self.scanner.at
        is_value = scanner.see(_VALUE)
        scanner.take(_STRAY)
        stray = quoted(scanner.typed(start))
        if is_value:
            space = " " if scanner.text[start - 1] == " " else ""
            rewrites = (scanner.splice(start, start, sign + space) for sign in "+*")
            return scanner.refusal(
                f"Nothing joins {stray} to what comes before it. Put an operator there.", start, *rewrites
            )
        if scanner.text[start] in ")]}":
            message = (
                f"{stray} stands where {closing} is needed." if closing else f"{stray} closes nothing. Take it out."
            )
            return scanner.refusal(message, start, scanner.splice(start, scanner.at, closing))
        return scanner.refusal(
            f"{stray} is no part of dice notation here. Take it out, or put # before a comment.", start
        )


def _divides(node: Node) -> bool:
    if isinstance(node, Chain):
        return any(sign == "/" for sign, _ in node.rest)
    return isinstance(node, Call) and node.name in ROUNDINGS
