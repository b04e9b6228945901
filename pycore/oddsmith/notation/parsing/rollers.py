"""Notes and refusals for arithmetic and tests that other rollers, or people, mean otherwise."""

import re
from collections.abc import Sequence

from oddsmith.notation.parsing.scanner import Scanner
from oddsmith.notation.tree import Compare, Dice, Node, Number

_RANGE = re.compile(r"= *([0-9]{1,9})-([0-9]{1,9})(?! *[-+*/0-9]| *d[0-9])")
_SLASHED = re.compile(r"/[0-9]*d")
_FROM_TO = re.compile(r"([0-9]{1,4})-([0-9]{1,4})")
_RANGES = re.compile(r"(?:[0-9]{1,2}-[0-9]{1,2}/)+[0-9]{1,2}-[0-9]{1,2}")
_PART_OF_A_DIE = re.compile(r"1/([2-8]) (d[0-9]+)")
_LAST_BONUS = re.compile(r" ?[-+] ?[0-9]+(?=\s*$)")
_TIMES = re.compile(r"x +")


def remark_on_product(scanner: Scanner, first: Node, rest: Sequence[tuple[str, Node]], side_start: int) -> None:
    """`side_start` is where the sum that holds it starts."""
    (start, _), stop = first.span, rest[-1][1].span[1]
    if part := _PART_OF_A_DIE.fullmatch(scanner.text, start, stop):
        divided = scanner.splice(start, stop, f"{part[2]}/{part[1]}", "one die, divided and rounded down")
        raise scanner.refusal("That looks like a fraction of a die. Put the division after it.", start, divided)
    if "/*" in "".join(sign for sign, _ in rest):
        factors = "".join(sign + scanner.typed(*term.span) for sign, term in sorted(rest, key=lambda x: x[0] == "/"))
        scanner.note(
            "Each / rounds down at once. Roll20, Foundry, Avrae and rpg-dice-roller keep the fraction.",
            scanner.splice(first.span[1], stop, factors, "divide last"),
        )
    elif isinstance(rest[0][1], Dice) and _SLASHED.match(scanner.text, first.span[1]) and not scanner.is_formula:
        parts = [scanner.typed(*term.span) for term in (first, *(term for _, term in rest))]
        choices = [scanner.splice(start, stop, each, "that one alone") for each in parts[:4]]
        scanner.note("The / divides. In some books it stands between alternatives.", *choices)
    elif (
        isinstance(first, Number)
        and scanner.typed(first.span[1], stop)[0] in "xX×"
        and side_start < start
        and isinstance(rest[0][1], Number)
    ):
        total = f"({scanner.typed(side_start, first.span[1])})"
        message = f"Only the {first.value} is multiplied."
        scanner.note(message, scanner.splice(side_start, first.span[1], total, "multiply the total"))
    elif isinstance(first, Number) and isinstance(rest[0][1], Dice) and _TIMES.match(scanner.text, first.span[1]):
        often = "once" if first.value == 1 else f"{first.value} times"
        # A bot repeats the bonus too.
        stop = bonus.end() if start == side_start and (bonus := _LAST_BONUS.match(scanner.text, stop)) else stop
        repeated = f"repeat({first.value}, {scanner.typed(rest[0][1].span[0], stop)})"
        scanner.note(
            f'"{first.value}x" multiplies one roll. Some bots roll it {often}.',
            scanner.splice(start, stop, repeated, "separate rolls, added"),
        )


def remark_on_range(scanner: Scanner, roll: Node) -> None:
    """Old books give damage as 2-12, and that of several attacks as 1-3/1-3/1-8."""
    is_one = _FROM_TO.fullmatch(scanner.text, *roll.span)
    if not is_one and not _RANGES.fullmatch(scanner.text, *roll.span):
        return
    ranges = [(int(low), int(high)) for low, high in _FROM_TO.findall(scanner.text, *roll.span)]
    if all(0 < low < high for low, high in ranges):
        dice = [f"{low}d{high // low}" if high % low == 0 else f"d{{{low}..{high}}}" for low, high in ranges]
        offers = [scanner.splice(*roll.span, each, "dice with that range") for each in dice[:4]]
        if not is_one:
            raise scanner.refusal("That looks like a range for each of several attacks.", roll.span[0], *offers)
        scanner.note("The - subtracts. In some books it gives a range.", *offers)


def remark_on_comparison(scanner: Scanner, test: Compare, sign: int) -> None:
    """`sign` is where the relation stands."""
    left = scanner.typed(test.left.span[0], sign)
    if (ends := _RANGE.match(scanner.text, sign)) and int(ends[1]) < int(ends[2]):
        between = scanner.splice(*test.span, f"{ends[1]} <= {left} <= {ends[2]}", "within the range")
        raise scanner.refusal("That looks like a range, and would be read as a subtraction.", ends.start(1), between)
    right = scanner.typed(*test.right.span)
    if scanner.is_formula or scanner.text[sign - 1] == " " or (isinstance(test.right, Number) and right[0] != "["):
        return
    is_inline = right[0] == "[" and isinstance(test.left, Dice) and test.left.number != Number(1)
    if is_inline or (left[0], left[-1]) == ("{", "}"):
        relation = test.relation + "=" * (is_inline and test.relation in {"<", ">"})
        counted = scanner.splice(*test.span, f"count({left} {relation} {right})", "count those that pass")
        scanner.note("This tests the total. Roll20 would count the dice or rolls that pass.", counted)
