"""Opposed tests, in every edition of Shadowrun."""

import operator
from fractions import Fraction
from typing import TypedDict

from oddsmith.exact import arithmetic
from oddsmith.exact.distribution import Distribution
from oddsmith.exact.finite import Finite
from oddsmith.exact.recipe import Law


class Contest(TypedDict, total=False):
    win: Fraction
    tie: Fraction
    lose: Fraction
    net: Distribution


def contest(ours: Law, theirs: Finite | None) -> Contest:
    """The fields that a result has only when there is an opponent."""
    if theirs is None:
        return {}
    win, tie = beats(ours, theirs), _chance(operator.eq, ours, theirs)
    return {"win": win, "tie": tie, "lose": 1 - win - tie, "net": Distribution(arithmetic.subtract(ours, theirs))}


def beats(ours: Law, theirs: Finite) -> Fraction:
    return _chance(operator.gt, ours, theirs)


def at_least(ours: Law, needed: int) -> Fraction:
    table = ours.window(0, needed)
    return table.chance(table.total - table.weight_below(needed))


def _chance(relation: arithmetic.Relation, ours: Law, theirs: Finite) -> Fraction:
    return at_least(arithmetic.compare(relation, ours, theirs), 1)
