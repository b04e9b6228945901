"""A roll with each of its dice terms thrown twice, as on a critical hit in D&D 5e."""

from dataclasses import replace

from oddsmith.errors import OddsmithError
from oddsmith.notation.tree import Cases, Chain, Dice, Faces, Group, Let, Node, Number, PoolCall, Repeat, is_test
from oddsmith.notation.walking import children, descendants, with_children


def doubled_dice(node: Node) -> Node:
    """Flat numbers count once, and so do the dice of a test, which decide the damage and are no part of it."""
    if is_test(node) or not any(isinstance(each, Dice) for each in descendants(node)):
        return node
    match node:
        case Dice(Number(number), Number() | Faces(), (), None):
            return replace(node, number=Number(2 * number))
        case Cases(branches, otherwise):
            results = tuple((test, doubled_dice(result)) for test, result in branches)
            return Cases(results, otherwise and doubled_dice(otherwise), span=node.span)
        case Repeat(count=None):
            return replace(node, roll=doubled_dice(node.roll))
        case Group(members, pooled=False, count=None):
            return replace(node, members=tuple(map(doubled_dice, members)))
        case Dice() | Group() | Repeat() | PoolCall():
            return Chain(node, (("+", node),), span=node.span)
        case Let(definitions):
            _refuse_named_rolls(definitions)
    return with_children(node, list(map(doubled_dice, children(node))))


def _refuse_named_rolls(definitions: tuple[tuple[str, Node], ...]) -> None:
    for name, value in definitions:
        if not is_test(value) and any(isinstance(each, Dice) for each in descendants(value)):
            message = f'We cannot tell whether a critical hit throws "{name}" twice. Write the dice in its place.'
            raise OddsmithError(message, span=value.span)
