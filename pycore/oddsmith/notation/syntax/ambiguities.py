"""Arithmetic and tests that people or other rollers mean otherwise.

A form that we read in one of its accepted meanings gets a note. One that may be no arithmetic at all is refused.
"""

import re
from collections.abc import Sequence
from math import lcm

from oddsmith.errors import Rewrite, Span
from oddsmith.notation.syntax.annotations import ADVANTAGE, BOT_COMMAND
from oddsmith.notation.syntax.comments import commented
from oddsmith.notation.syntax.conditions import Written, note_strict
from oddsmith.notation.syntax.dialects import SPELLED
from oddsmith.notation.syntax.phrases import TARGET
from oddsmith.notation.syntax.scanner import Scanner
from oddsmith.notation.syntax.source import Source
from oddsmith.notation.tree import Chain, Compare, Dice, Node, Number
from oddsmith.notation.walking import descendants

_DOUBLE_DASH = re.compile(r"--(?= ?[0-9d])")
_RANGE = re.compile(r"= *([0-9]{1,9})-([0-9]{1,9})(?! *[-+*/0-9]| *d[0-9])")
_FROM_TO = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")
_RANGES = re.compile(r"(?:[0-9]{1,4}-[0-9]{1,4}/)*[0-9]{1,4}-[0-9]{1,4}")
_RANGE_OF_DICE = re.compile(r"([0-9]{1,4})-([0-9]{1,4}) ?(?=[dw][0-9])")
_PART_OF_A_DIE = re.compile(r"1/([2-8]) (d[0-9]+)")
_SLASHED_NUMBERS = re.compile(r"\+ *[0-9]{1,9}(?:/[-+]?[0-9]{1,9})++(?! *[*d])")
_LABELLED = re.compile(
    r"(?:(?P<before>[^:]{1,40}):)? *(?P<roll>[0-9]*d[0-9]+[-+0-9 ]*+)(?(before)|\[(?P<after>[^][]{1,40})\]\s*)"
)
_AT_LEAST = re.compile(r"at (?:least|most) [0-9]+")
_ROUNDS = re.compile(r"(?:floor|ceil|round) *\(")
_FOR_A_TABLETOP = re.compile(rf"^\s*{BOT_COMMAND}|\[\[")
_MOST_REPEATS = 9


def refuse_dash(scanner: Scanner) -> None:
    """At the start of a roll it may be a list's bullet, or punctuation after a title."""
    if scanner.peek() == "-" and (scanner.text.startswith("- ", at := scanner.at) or scanner.original[at] == "—"):
        stop = len(scanner.text) - len(scanner.text[at + 1 :].lstrip())
        offers = scanner.splice(at, stop, "", "the dash is punctuation"), scanner.splice(at, stop, "-", "it is a minus")
        raise scanner.refusal("The dash may be punctuation, or a minus.", at, *offers)


def refuse_double_dash(scanner: Scanner) -> None:
    """Plain text has two hyphens for a book's dash, and a macro has them where it subtracts a negative number."""
    if not scanner.is_formula and (dashes := scanner.see(_DOUBLE_DASH)):
        at, stop = dashes.span()
        offers = scanner.splice(at, stop, "-", "they are one dash"), scanner.splice(at, stop, "+", "they make a plus")
        raise scanner.refusal("Two hyphens may be one dash, or two minus signs.", at, *offers, stop=stop)


def refuse_phrase_as_label(source: Source) -> None:
    """In "Advantage: d20+5" the label may be meant for the roll. In "Advantage: 2d20kh1+5" it only names it."""
    if not (match := _LABELLED.fullmatch(source.text)):
        return
    group = "before" if match["before"] else "after"
    if any(each.fullmatch(match[group].strip()) for each in (ADVANTAGE, TARGET, _AT_LEAST, *SPELLED)):
        roll, words = source.typed(*match.span("roll")), source.typed(*match.span(group))
        offers = Rewrite(f"{roll} {words}", "apply it"), Rewrite(commented(roll, words), "it only names the roll")
        raise source.refusal(
            "That may be a label, or part of the roll.", match.start(group), *offers, stop=match.end(group)
        )


def refuse_range(scanner: Scanner, roll: Node) -> None:
    """Old books give damage as 2-12, that of several attacks as 1-3/1-3/1-8, and a number of dice as 2-5 d6."""
    if "-" not in scanner.text:
        return
    start, stop = roll.span
    if (ends := _RANGE_OF_DICE.match(scanner.text, start)) and 0 < int(ends[1]) < int(ends[2]):
        rolled = scanner.splice(*ends.span(), f"(d{{{ends[1]}..{ends[2]}}})", "any number of dice in that range")
        subtracted = scanner.splice(*ends.span(), f"{ends[1]} - {ends[2]}", "subtract")
        raise scanner.refusal("That may be a range, or a subtraction.", start, rolled, subtracted, stop=ends.end(2))
    if not _RANGES.fullmatch(scanner.text, start, stop):
        return
    ranges = [(int(low), int(high)) for low, high in _FROM_TO.findall(scanner.text, start, stop)]
    if all(0 < low < high for low, high in ranges):
        dice = [f"{low}d{high // low}" if high % low == 0 else f"d{{{low}..{high}}}" for low, high in ranges]
        offers = [scanner.set_aside(start, stop, "dice with that range", each) for each in dice[:4]]
        subtracted = scanner.splice(start, stop, scanner.text[start:stop].replace("-", " - "), "subtract")
        raise scanner.refusal("That may be a range, or a subtraction.", start, *offers, subtracted, stop=stop)


def refuse_separate_rolls(scanner: Scanner, operands: Sequence[Node], start: int) -> None:
    """In "1d20+5 and 2d6+3" the second roll is most likely the damage. `start` is where the first one ends."""
    dice = [[each for each in descendants(operand) if isinstance(each, Dice)] for operand in operands]
    if not scanner.is_formula and all(dice) and any(each.sides == Number(20) for each in dice[0]):
        whole, at = (operands[0].span[0], operands[-1].span[1]), scanner.text.index("and", start)
        offers = [scanner.set_aside(*whole, "that roll alone", scanner.typed(*each.span)) for each in operands[:3]]
        added = scanner.splice(at, at + len("and"), "+", "both added")
        raise scanner.refusal("There is more than one roll here. Choose one, or add them.", at, *offers, added)


def remark_on_product(scanner: Scanner, first: Node, rest: Sequence[tuple[str, Node]]) -> None:
    (start, _), stop = first.span, rest[-1][1].span[1]
    if part := _PART_OF_A_DIE.fullmatch(scanner.text, start, stop):
        divided = scanner.set_aside(start, stop, "one die, divided and rounded down", f"{part[2]}/{part[1]}")
        raise scanner.refusal("That looks like a fraction of a die. Put the division after it.", start, divided)
    if "/*" in (signs := "".join(sign for sign, _ in rest)) and "%" not in signs:
        factors = "".join(sign + scanner.typed(*term.span) for sign, term in sorted(rest, key=lambda x: x[0] == "/"))
        _note_fractions(scanner, scanner.splice(first.span[1], stop, factors, "divide last"))


def remark_on_sum(scanner: Scanner, total: Chain) -> None:
    if scanner.is_formula:
        return
    terms = (("+", total.first), *total.rest) if total.is_sum else (("+", total),)
    for _, term in terms:
        if isinstance(term, Chain) and not term.is_sum and not scanner.text.startswith("(", term.span[0]):
            _refuse_slash(scanner, term, total.span)
            _refuse_numbers_with_slash(scanner, term)
            _refuse_times(scanner, term, total.span)
    divisors = [_divisor(term) for _, term in terms]
    if sum(each > 1 for each in divisors) > 1 and not _ROUNDS.search(scanner.text):
        common = lcm(*divisors)
        dividends = (
            f"{sign} {scanner.typed(*(term.first if isinstance(term, Chain) and own > 1 else term).span)}"
            + f"*{common // own}" * (own != common)
            for (sign, term), own in zip(terms, divisors, strict=True)
        )
        _note_fractions(scanner, scanner.splice(*total.span, f"({' '.join(dividends)[2:]})/{common}", "divide last"))


def _divisor(term: Node) -> int:
    """The 2 of 1d6/2, or 1."""
    match term:
        case Chain(_, [("/", Number(divisor))]):
            return divisor or 1
    return 1


def _note_fractions(scanner: Scanner, rewrite: str) -> None:
    scanner.note("Each / rounds down at once. Roll20, Foundry, Avrae and rpg-dice-roller keep the fraction.", rewrite)


def _refuse_slash(scanner: Scanner, product: Chain, side: Span) -> None:
    """In books a slash before bare dice stands between choices: 1d8/1d10, 0/1D6, 1d6+1/1d8+1."""
    bare = [
        x for sign, x in product.rest if sign == "/" and isinstance(x, Dice) and scanner.text[x.span[0]] not in "(["
    ]
    if not bare or _ROUNDS.search(scanner.text):
        return
    # In 1d8/1d10+3 the bonus goes with both.
    start, stop = side if isinstance(product.first, Number) and side[0] < product.span[0] else product.span
    offers = [
        scanner.set_aside(start, stop, "that one alone", each.strip())
        for each in scanner.typed(start, stop).split("/")[:4]
    ]
    divided = scanner.splice(*bare[0].span, f"({scanner.typed(*bare[0].span)})", "divide")
    at = scanner.text.rindex("/", 0, bare[0].span[0])
    raise scanner.refusal("The / may stand between two rolls, or divide.", at, *offers, divided, stop=at + 1)


def _refuse_numbers_with_slash(scanner: Scanner, product: Chain) -> None:
    """Neither d20+11/+6 nor 1d4+1/2 levels is a division."""
    if not (match := _SLASHED_NUMBERS.match(scanner.text, len(scanner.text[: product.span[0]].rstrip()) - 1)):
        return
    start, numbers = match.start(), match[0].replace(" ", "").split("/")
    if numbers[1][0] in "+-":
        offers = [scanner.set_aside(*match.span(), "that bonus", bonus) for bonus in numbers[:4]]
        raise scanner.refusal("Those may be the bonuses of several attacks.", start, *offers, stop=match.end())
    if int(numbers[0]) < int(numbers[1]):
        message = "That fraction would round down to 0. Put a whole number in its place."
        raise scanner.refusal(message, start, scanner.set_aside(*match.span(), "without it"), stop=match.end())


def _refuse_times(scanner: Scanner, product: Chain, side: Span) -> None:
    """An x may repeat a roll, as in 6x4d6kh3 and 1d8+4 x2, or give a weapon's multiplier."""
    left, (_, right) = product.first, product.rest[0]
    sign = scanner.original[left.span[1] : right.span[0]]
    if sign.strip() not in {"x", "X", "×"}:
        return
    at = left.span[1] + sign.index(sign.strip())
    if isinstance(left, Number) and isinstance(right, Dice):
        times, span, roll = left.value, (left.span[0], side[1]), scanner.typed(right.span[0], side[1])
        is_unclear = times <= _MOST_REPEATS or not sign.startswith(" ")
    elif isinstance(right, Number) and re.search("[0-9] ?[dwt]|d[0-9]", scanner.text[side[0] : at]):
        times, span, roll = right.value, (side[0], right.span[1]), scanner.typed(side[0], at)
        is_apart = sign.startswith(" ") and (
            not sign.endswith(" ") or (isinstance(left, Dice) and bool(left.modifiers))
        )
        is_unclear = isinstance(left, Number) or (is_apart and times <= _MOST_REPEATS)
    else:
        return
    if is_unclear:
        offers = (
            scanner.splice(*span, f"repeat({times}, {roll})", "separate rolls, added"),
            scanner.splice(*span, f"({roll}) * {times}", "multiply the total"),
            scanner.splice(at, at + 1, "*", "multiply the nearest term") if re.search("[-+]", roll) else "",
            Rewrite(commented(scanner.splice(*span, roll, ""), f"x{times}"), "one roll"),
        )
        message = "The x may repeat the roll, multiply it, or apply only to critical hits."
        raise scanner.refusal(
            message, at, *(offers if times <= _MOST_REPEATS else (*offers[1:], offers[0])), stop=at + 1
        )


def remark_on_comparison(scanner: Scanner, test: Compare, sign: int) -> None:
    """`sign` is where the relation stands."""
    left = scanner.typed(test.left.span[0], sign)
    if (ends := _RANGE.match(scanner.text, sign)) and int(ends[1]) < int(ends[2]):
        between = scanner.splice(*test.span, f"{ends[1]} <= {left} <= {ends[2]}", "within the range")
        raise scanner.refusal("That looks like a range, and would be read as a subtraction.", ends.start(1), between)
    right = scanner.typed(*test.right.span)
    if test.relation in {"<", ">"} and isinstance(test.right, Number) and _FOR_A_TABLETOP.search(scanner.text):
        note_strict(scanner, Written(test.relation, test.right.value, sign, test.right.span[1]))
    if scanner.is_formula or scanner.text[sign - 1] == " " or (isinstance(test.right, Number) and right[0] != "["):
        return
    is_inline = right[0] == "[" and isinstance(test.left, Dice) and test.left.number != Number(1)
    if is_inline or (left[0], left[-1]) == ("{", "}"):
        relation = test.relation + "=" * (is_inline and test.relation in {"<", ">"})
        counted = scanner.splice(*test.span, f"count({left} {relation} {right})", "count those that pass")
        scanner.note("This tests the total. Roll20 would count the dice or rolls that pass.", counted)
