"""Keeps the results of slow build steps in .cache/, each under a hash of what went into it."""

import hashlib
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

CACHE = Path(__file__).resolve().parent.parent / ".cache"
ENTRIES_KEPT = 8  # Of each name. Every edit to the package makes a new entry.


def cached(name: str, inputs: Iterable[bytes], make: Callable[[], bytes]) -> bytes:
    """Return what `make` returns, calling it only if it has not yet run for these inputs."""
    folder = CACHE / name
    folder.mkdir(parents=True, exist_ok=True)
    entry = folder / _digest(inputs)
    # With the lock, a second process waits for the first one's result instead of repeating its work.
    with FileLock(CACHE / f"{name}.lock"):
        if not entry.exists():
            # Renaming is atomic, so an interrupted build leaves no half-written entry.
            partial = entry.with_suffix(".partial")
            partial.write_bytes(make())
            partial.replace(entry)
        entry.touch()
        _forget_oldest(folder)
        return entry.read_bytes()


def _digest(inputs: Iterable[bytes]) -> str:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in inputs)).hexdigest()


def _forget_oldest(folder: Path) -> None:
    for entry in sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime_ns)[:-ENTRIES_KEPT]:
        entry.unlink()
