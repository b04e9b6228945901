"""Markdown output."""

from collections.abc import Iterable, Sequence


def print_text(text: str) -> None:
    print(f"\n{text}", flush=True)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as soon as it is made, so a generator shows its progress."""
    print()
    _print_row(header)
    _print_row(["---"] * len(header))
    for row in rows:
        _print_row(row)


def _print_row(cells: Sequence[object]) -> None:
    print("| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |", flush=True)


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{_rounded(seconds * 1e6)} µs"
    return f"{_rounded(seconds * 1e3)} ms" if seconds < 1 else f"{_rounded(seconds)} s"


def size(octets: float) -> str:
    return f"{_rounded(octets / 1e3)} kB" if octets < 1e6 else f"{_rounded(octets / 1e6)} MB"


def ratio(times: float) -> str:
    return f"{_rounded(times)}×"


def _rounded(number: float) -> str:
    return f"{number:,.0f}" if number >= 10 else f"{number:.1f}"
