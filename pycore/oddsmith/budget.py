"""Every limit, and the work budget.

Work is counted in steps and never by the clock, so an input is answered or refused alike on every machine. A step is
about one pass of a simple Python loop. Each kernel knows its sizes beforehand, and charges before it allocates.
"""

from contextvars import ContextVar, Token
from dataclasses import dataclass, fields
from math import isqrt

from oddsmith.errors import LimitError, OddsmithError


@dataclass(frozen=True, kw_only=True)
class Limits:
    """How much one call may ask for. Past any of these it raises LimitError."""

    length: int = 2_000
    """Characters in one roll."""
    nesting: int = 40
    """Brackets and operations inside one another."""
    digits: int = 30
    """Digits in one number of a roll."""
    work: int = 25_000_000
    """Steps of computing."""
    memory: int = 200_000_000
    """Bytes in one table of weights."""
    throws: int = 100_000
    """Dice thrown in one sample roll."""
    program_length: int = 100_000
    """Characters in an AnyDice program."""
    program_nesting: int = 100
    """Brackets, blocks and operations inside one another in an AnyDice program."""
    program_depth: int = 1_000
    """Calls inside one another in an AnyDice program, whatever its "maximum function depth"."""
    program_digits: int = 5_000
    """Digits in a number of an AnyDice program."""
    program_work: int = 150_000_000
    """Steps of computing for an AnyDice program."""
    program_outputs: int = 1_000
    """Outputs of an AnyDice program."""
    program_weight_bits: int = 8_192
    """Size of the weights past which an AnyDice program carries on with rounded ones."""

    def __post_init__(self) -> None:
        for limit in fields(self):
            value = getattr(self, limit.name)
            if not isinstance(value, int) or value < 1:
                raise OddsmithError("A limit is a whole number, 1 or more.", field=limit.name)


DEFAULT_LIMITS = Limits()
MOST_ROLLS = 12
"""Rolls in one report of the dice calculator."""
SAFE_DIGITS = 640
"""A host may set Python's limit on converting between int and str as low as this."""
SHRINK_DICE = "Use fewer dice, dice with fewer sides, or fewer rolls inside one another."


class Budget:
    """`with Budget(limits):` meters all the work inside it. An inner Budget draws on the outer one."""

    __slots__ = ("_token", "cure", "left", "limits")

    def __init__(self, limits: Limits | None = None, *, work: int | None = None, cure: str = SHRINK_DICE) -> None:
        if limits is not None and not isinstance(limits, Limits):
            raise OddsmithError("Give an oddsmith.Limits, or None.", field="limits")
        self.limits = limits or DEFAULT_LIMITS
        self.left = work or self.limits.work
        self.cure = cure
        self._token: Token[Budget | None] | None = None

    def __enter__(self) -> "Budget":
        outer = _active.get()
        if outer is not None:
            return outer
        self._token = _active.set(self)
        return self

    def __exit__(self, *_: object) -> None:
        if self._token is not None:
            _active.reset(self._token)

    def exhausted(self) -> LimitError:
        return LimitError(f"That is past the limit on work. {self.cure}")


_active: ContextVar[Budget | None] = ContextVar("budget", default=None)


def active_limits() -> Limits:
    budget = _active.get()
    return budget.limits if budget else DEFAULT_LIMITS


def charge(steps: int, rows: int = 0, bits: int = 0) -> None:
    """Pay for `steps` of work that make a table of `rows` numbers of `bits` bits each."""
    budget = _active.get() or Budget()
    size = rows * (40 + bits // 7)
    if size > budget.limits.memory:
        raise LimitError(f"That is past the limit on memory. {budget.cure}")
    # Filling memory takes time too, and paying for it bounds the sum of all the tables.
    budget.left -= steps + size // 100
    if budget.left < 0:
        raise budget.exhausted()


def foresee(steps: int, rows: int = 0, bits: int = 0) -> None:
    """Refuse now, without paying, work that will pay in instalments and so would find out too late."""
    budget = _active.get() or Budget()
    left = budget.left
    charge(steps, rows, bits)
    budget.left = left


def power_bits(base: int, exponent: int) -> int:
    """About the size of base^exponent. The fourth power gives a small base's logarithm to a quarter of a bit."""
    return exponent * (base**4).bit_length() // 4 if base < 1000 else exponent * base.bit_length()


def pass_cost(bits: int) -> int:
    """Steps to add a number of this size, or to multiply it by a small one."""
    return 1 + bits // 1200


def product_cost(bits: int, other_bits: int) -> int:
    """Steps to multiply two numbers. Python works on 30-bit digits, and by Karatsuba's method on long ones."""
    short, long = bits // 30 + 1, other_bits // 30 + 1
    if short > long:
        short, long = long, short
    return 1 + long * (short if short < 144 else 12 * isqrt(short)) // 40


def division_cost(bits: int, divisor_bits: int) -> int:
    """Steps to divide, which Python does the long way at any size."""
    return 1 + (max(0, bits - divisor_bits) // 30 + 1) * (divisor_bits // 30 + 1) // 30


def quadratic_cost(bits: int) -> int:
    """Steps to reduce a fraction of this size, or to write such a number in decimal."""
    return 4 + bits // 60 + bits * bits // 30_000
