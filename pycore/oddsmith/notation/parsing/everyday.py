"""A shortcut for the commonest rolls, such as 2d6+3, 4d6kh3 and 8d6cs>=5. It takes a third off a small roll's time.

It reads only text on which the grammar would make no remark and a check find no fault, and gives the same tree.
"""

import re

from oddsmith.notation.parsing.scanner import Scanner
from oddsmith.notation.tree import ONE, Chain, Count, Dice, Keep, Node, Number, PoolCall, Reroll, Test

_MOST_DIGITS = 6
# A number does not start with 0, since a name that has been found is overwritten with zeros.
_NUMBER = rf"[1-9][0-9]{{0,{_MOST_DIGITS - 1}}}"
_TERM = re.compile(
    rf" *((?:({_NUMBER})?d({_NUMBER})(?:(k[hl]|dl|cs>=|ro<=)({_NUMBER}))?|{_NUMBER}))"
    r" *(?:([-+])|(?=\Z|\)|, *[0-9a-z(]|(?<= )(?:then|else) ))"
)
_CALL = re.compile(
    rf"(?:(?:matches|straight|highest|lowest)(?=\([a-z]+\))|(?:matches|nth)(?=\([a-z]+,)|count(?=\([a-z]+ ))"
    rf"\(([a-z]+)(?:(?:, *| +([<>]=?|=) +)({_NUMBER}))?\)"
)


def read_everyday_sum(scanner: Scanner) -> Node | None:
    """If one stands here, with nothing after it that could change it."""
    at, sign, terms = scanner.at, "+", []
    while sign:
        match = _TERM.match(scanner.text, at)
        if not match or (scanner.names and match[4]) or (term := _term(match)) is None:
            return None
        terms.append((sign, term))
        at, sign = match.end(), match[6]
    first = terms[0][1]
    # The grammar remarks on 2-12, which may be a range.
    if scanner.limits.digits < _MOST_DIGITS or (len(terms) > 1 and type(first) is Number):
        return None
    scanner.at = at
    return Chain(first, tuple(terms[1:]), span=(first.span[0], terms[-1][1].span[1])) if len(terms) > 1 else first


def read_everyday_call(scanner: Scanner) -> PoolCall | None:
    """A function of a named pool, such as nth(pool, 2) or count(pool >= 5)."""
    match = _CALL.match(scanner.text, scanner.at)
    name = match and scanner.names.get(match[1])
    if not match or not name or not name.pool or scanner.limits.digits < _MOST_DIGITS:
        return None
    function, (start, stop) = scanner.text[match.start() : match.start(1) - 1], match.span(1)
    scanner.mark((start, stop), match[1])
    scanner.at, scanner.is_formula = match.end(), True
    arguments = (Number(int(match[3]), span=match.span(3)),) if match[3] else ()
    return PoolCall(function, scanner.marked[start], arguments, (match[2],) if match[2] else (), span=match.span())


def _term(match: re.Match[str]) -> Node | None:
    span = match.span(1)
    if not match[3]:
        return Number(int(match[1]), span=span)
    number, sides = Number(int(match[2]), span=match.span(2)) if match[2] else ONE, Number(int(match[3]))
    modifier, amount = match[4], int(match[5] or 0)
    if sides.value in {66, 666}:
        return None
    if not modifier:
        return Dice(number, sides, span=span)
    if modifier == "ro<=":
        reroll = Reroll(True, (Test("<=", amount),), span=(match.start(4), span[1]))
        return Dice(number, sides, (reroll,), span=span)
    if modifier == "cs>=":
        is_pool = number.value > 1 and amount <= sides.value
        return Dice(number, sides, (), Count((Test(">=", amount),)), span=span) if is_pool else None
    return Dice(number, sides, (Keep(modifier, amount),), span=span) if amount < number.value else None
