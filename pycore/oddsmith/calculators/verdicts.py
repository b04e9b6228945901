"""Which side of a comparison is better, in words."""

from fractions import Fraction

from oddsmith.calculators.report import Chance
from oddsmith.exact.bounds import Value, ends


def lead(ours: Value | Chance, theirs: Value | Chance) -> int:
    """1 if ours is surely the greater, and -1 if theirs is. 0 if they are equal, or their bounds overlap."""
    (low, high, total), (other_low, other_high, other_total) = _weights(ours), _weights(theirs)
    if total != other_total:
        low, high, other_low, other_high = low * other_total, high * other_total, other_low * total, other_high * total
    return (low > other_high) - (high < other_low)


def _weights(value: Value | Chance) -> tuple[int | Fraction, int | Fraction, int]:
    return value if isinstance(value, Chance) else (*ends(value), 1)


def better_roll(first: str, second: str, wins: int, averages: int) -> str:
    """`wins` and `averages` are the first roll's lead in each."""
    winner, higher = (first if each > 0 else second for each in (wins, averages))
    if not wins:
        return f"Each wins as often, but {higher} averages more." if averages else "Even, in wins and on average."
    if not averages:
        return f"{winner} wins more often, with the same average."
    if wins == averages:
        return f"{winner} is better, in wins and on average."
    return f"{winner} wins more often, but {higher} averages more."
