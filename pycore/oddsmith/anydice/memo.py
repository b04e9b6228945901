"""Remembered results, within a bound on the memory that they hold."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from oddsmith.anydice.values import Pool

T = TypeVar("T")

_MOST_BYTES = 60_000_000
_ENTRY_BYTES, _NUMBER_BYTES = 300, 40


class Memo(dict[Hashable, T]):
    """Forgets everything when it is full."""

    held = 0

    def keep(self, key: Hashable, result: T, values: Iterable[object]) -> T:
        """`values` are all that the key and the result keep alive."""
        size = _ENTRY_BYTES
        for value in values:
            if type(value) is tuple:
                size += _NUMBER_BYTES * len(value)
            elif type(value) is Pool:
                size += len(value.die.weights) * (_NUMBER_BYTES + value.die.bits // 8)
        self.held += size
        if self.held > _MOST_BYTES:
            self.clear()
            self.held = size
        self[key] = result
        return result
