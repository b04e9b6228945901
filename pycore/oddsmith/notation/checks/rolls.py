"""Refusing dice and divisions that cannot be rolled.

Ranges settle nearly every question. The odds of a part are worked out only where its range leaves room for doubt.
"""

import re
from dataclasses import replace
from fractions import Fraction

from oddsmith.errors import Rewrite, Span, quoted
from oddsmith.exact.arithmetic import ZERO_DIVISOR, can_be_zero, reaches
from oddsmith.exact.bounds import ends
from oddsmith.exact.finite import Finite
from oddsmith.notation.odds.plain import odds_of
from oddsmith.notation.ranges import Runs, faces_of, range_of, verdicts
from oddsmith.notation.syntax.ambiguities import refuse_phrase_as_label
from oddsmith.notation.syntax.brackets import PrintedAverage
from oddsmith.notation.syntax.comments import commented
from oddsmith.notation.syntax.grammar import Parsed
from oddsmith.notation.syntax.source import Source
from oddsmith.notation.tree import (
    Call,
    Chain,
    Compare,
    Count,
    Dice,
    Explode,
    Faces,
    Group,
    Keep,
    Kind,
    Negate,
    Node,
    Number,
    Repeat,
    Reroll,
    fixed,
    is_everyday_sum,
    is_plain_sum,
    unsafe_divisors,
)
from oddsmith.notation.walking import descendants, has_formula

_SURE = Fraction(1, 20)
_MAY_FAIL = frozenset([Dice, Chain, Call])


def check(parsed: Parsed) -> None:
    tree, source = parsed.tree, parsed.source
    if parsed.labels:
        refuse_phrase_as_label(source)
    check_tree(tree, source)
    if isinstance(tree, Dice) and tree.count and parsed.bare_count and not has_formula(tree):
        _check_bare_count(tree, tree.count, parsed.bare_count, source)
    for printed in parsed.printed_averages:
        _check_printed_average(printed, source)


def check_tree(tree: Node, source: Source) -> None:
    """Inner parts come first, since the odds of a part may be asked for only once all within it has passed.

    A node with a name or a branch inside is checked later, for each value that reaches it.
    """
    if is_everyday_sum(tree):
        return
    for node in reversed([node for node in descendants(tree) if type(node) in _MAY_FAIL]):
        if (not is_everyday_sum(node) if isinstance(node, Dice) else unsafe_divisors(node)) and not has_formula(node):
            check_node(node, source)


def _check_bare_count(dice: Dice, count: Count, span: Span, source: Source) -> None:
    """2d6>=6 is as likely to mean the total as a count, where the total might pass or fail."""
    (start, stop), total, (relation, number) = span, replace(dice, count=None), count.successes[0]
    if stop != dice.span[1] or count.failures or fixed(number) < (range_of(total).min or 0):
        return
    passes = odds_of(Compare(relation, total, Number(fixed(number)))).statistics()[0]
    if _SURE <= ends(passes)[0] <= 1 - _SURE:
        tested = source.splice(dice.span[0], start, f"({source.typed(dice.span[0], start)})", "test the total")
        counted = source.splice(start, start, "cs", "count the dice")
        message = f"{quoted(source.typed(start, stop))} could test the total or count the dice. Say which you mean."
        raise source.refusal(message, start, tested, counted, stop=stop)


def check_node(node: Node, source: Source) -> None:
    if is_everyday_sum(node):
        return
    if isinstance(node, Dice | Repeat):
        _check_number(node, source)
    if isinstance(node, Dice):
        _check_dice(node, source)
    for divisor in unsafe_divisors(node):
        _check_divisor(divisor, source)
    _check_keeps(node, source)


def _check_printed_average(printed: PrintedAverage, source: Source) -> None:
    """Refuse a number before brackets, unless it is their average."""
    low, high = _mean(printed.roll)
    if not low - 1 <= printed.number <= high + 1:
        start, (opening, stop) = printed.start, printed.roll.span
        brackets = source.typed(opening, stop)
        whole = source.typed(start, stop) == source.original.strip()
        dice = source.splice(start, stop, brackets[1:-1] if whole else brackets, "")
        bare = Rewrite(commented(dice, f"printed as {printed.number}"), "the dice alone")
        message = f"{printed.number} is not the average of {quoted(brackets)}, as in a stat block. Say which you mean."
        raise source.refusal(message, start, printed.as_product(source), bare, stop=stop)


def _check_divisor(divisor: Node, source: Source) -> None:
    if reaches(range_of(divisor), 0, 0) and (_fills_its_range(divisor) or can_be_zero(odds_of(divisor))):
        raise source.refusal(ZERO_DIVISOR, divisor.span[0], stop=divisor.span[1])


def _check_number(pool: Dice | Repeat, source: Source) -> None:
    if _can_be_below(pool.number, 0):
        start, stop = pool.number.span
        mended = source.splice(start, stop, f"(max(0, {source.typed(start, stop)}))", "never below 0")
        message = (
            f"The number of {'dice' if isinstance(pool, Dice) else 'repeats'} can be below 0. Keep it at 0 or more."
        )
        raise source.refusal(message, start, mended, stop=stop)


def _check_keeps(node: Node, source: Source) -> None:
    keeps = node.modifiers if isinstance(node, Dice) else node.keeps if isinstance(node, Group | Repeat) else ()
    if any(isinstance(each, Keep) and fixed(each.count) < 0 for each in keeps):
        message = "The number to keep or drop can be below 0. Keep it at 0 or more, with max(0, ...)."
        raise source.refusal(message, node.span[0], stop=node.span[1])


def _check_dice(dice: Dice, source: Source) -> None:
    sides = dice.sides
    if isinstance(sides, Kind) and not isinstance(odds_of(sides.roll), Finite):
        return  # Only keeps can follow.
    if not isinstance(sides, Faces | Kind) and not (isinstance(sides, Number) and sides.value > 0):
        start, stop = sides.span
        if range_of(sides).max is None and odds_of(sides).max is None:
            message = "We cannot compute a die whose number of sides explodes. Cap it with min()."
            raise source.refusal(message, start, stop=stop)
        if _can_be_below(sides, 1):
            message = "A die needs at least 1 side, and this can be less. Use max(1, ...)."
            raise source.refusal(message, start, stop=stop)
    for modifier in dice.modifiers:
        if isinstance(modifier, Reroll) and not modifier.once:
            _check_reroll(modifier, sides, source)
        elif isinstance(modifier, Explode) and modifier.style != "once":
            _check_explosion(modifier, sides, source)


def _check_reroll(reroll: Reroll, sides: Node | Faces, source: Source) -> None:
    if any(False not in verdicts(reroll.when, faces) for faces in _smallest_and_largest(sides)):
        start, stop = reroll.span
        once = source.splice(start, stop, re.sub("^r+", "ro", source.text[start:stop]), "reroll only once")
        message = "Every face would be rerolled, so the roll would never end. Reroll fewer faces, or only once."
        raise source.refusal(message, start, once, stop=stop)


def _check_explosion(explosion: Explode, sides: Node | Faces, source: Source) -> None:
    for faces in _smallest_and_largest(sides):
        if False not in verdicts(explosion.trigger(max(last or 0 for _, last in faces)), faces):
            message = "Every face would explode, so the roll would never end. Explode on fewer faces."
            raise source.refusal(message, explosion.span[0], stop=explosion.span[1])


def _smallest_and_largest(sides: Node | Faces) -> list[Runs]:
    """The faces of those dice, which settle whether any die that these sides can make would never stop."""
    if isinstance(sides, Number | Faces):
        return [faces_of(sides)]
    if isinstance(sides, Kind):
        return [[(face, face) for face in odds_of(sides.roll).finite_approximation()[0].outcomes]]
    odds = odds_of(sides)
    return [((1, odds.min),), ((1, odds.max),)]


def _can_be_below(node: Node, least: int) -> bool:
    if isinstance(node, Number):
        return node.value < least
    return reaches(range_of(node), None, least - 1) and (
        _fills_its_range(node) or reaches(odds_of(node), None, least - 1)
    )


def _mean(roll: Node) -> tuple[Fraction, Fraction]:
    """The lowest and highest that it can be."""
    low, high = range_of(roll)
    if low is not None and high is not None and _fills_its_range(roll):
        return ends(Fraction(low + high, 2))
    return ends(odds_of(roll).statistics()[0])


def _fills_its_range(roll: Node) -> bool:
    """If so it is symmetric, and can come to any number in its range."""
    return all(map(_is_plain_term, descendants(roll)))


def _is_plain_term(node: Node) -> bool:
    return is_plain_sum(node) or isinstance(node, Negate) or (isinstance(node, Chain) and node.is_sum)
