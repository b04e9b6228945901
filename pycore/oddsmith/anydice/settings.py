"""What a program can set."""

from oddsmith.anydice.values import EXPLODE_DEPTH, FUNCTION_DEPTH, Value
from oddsmith.errors import OddsmithError, quoted

_ORDER = "position order"


class Settings:
    __slots__ = ("explode_depth", "function_depth", "highest_first")

    def __init__(self) -> None:
        self.highest_first = True
        self.explode_depth = 2
        self.function_depth = 10

    def change(self, name: str, value: Value | str) -> None:
        if name == _ORDER:
            if value not in {"highest first", "lowest first"}:
                raise OddsmithError(f'Set "{name}" to "highest first" or "lowest first".')
            self.highest_first = value == "highest first"
        elif name not in {EXPLODE_DEPTH, FUNCTION_DEPTH}:
            raise OddsmithError(
                f'There is no setting {quoted(name)}. Use "{_ORDER}", "{EXPLODE_DEPTH}" or "{FUNCTION_DEPTH}".'
            )
        elif not isinstance(value, int) or value < 1:
            raise OddsmithError(f'Set "{name}" to a number, 1 or more.')
        elif name == EXPLODE_DEPTH:
            self.explode_depth = value
        else:
            self.function_depth = value
