"""Comparing answers made in different processes and by different libraries."""

from collections.abc import Iterable
from fractions import Fraction
from hashlib import sha256


def digest(chances: Iterable[tuple[int, Fraction]], last: int | None) -> str:
    """A fingerprint of every exact chance, up to the outcome `last` if there is one."""
    rows = sorted((int(outcome), chance) for outcome, chance in chances if chance and (last is None or outcome <= last))
    text = " ".join(f"{outcome}:{chance.numerator:x}/{chance.denominator:x}" for outcome, chance in rows)
    return sha256(text.encode()).hexdigest()


def digest_of_weights(weights: Iterable[tuple[int, int]], last: int | None) -> str:
    rows = list(weights)
    total = sum(weight for _, weight in rows)
    return digest(((outcome, Fraction(weight, total)) for outcome, weight in rows), last)
