"""Timing code in a new process, where no cache can help it."""

import json
import signal
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent
LAZY_IMPORTS = "import oddsmith.notation.odds.evaluator, oddsmith.notation.odds.recursion"
"""The package leaves these until a formula needs them. No side of a comparison is timed for its imports."""


class Timing(NamedTuple):
    seconds: float
    """CPU time, which other programs disturb less than they do the clock."""
    peak: int
    """The most memory that the process held, in bytes, with Python itself and the imports."""
    added: int
    """How far the timed code raised that peak."""
    value: Any
    """What `after` gave."""


def first_call(code: str, *, setup: str = "import oddsmith", after: str = "None", timeout: float = 60) -> Timing:
    """Run the statements `setup`, time the statements `code`, then evaluate `after`, which must give JSON data.

    All three share their variables. Raises TimeoutError once `code` has taken `timeout` seconds.
    """
    job = json.dumps({"setup": setup, "code": code, "after": after, "timeout": timeout})
    command = [sys.executable, "-m", "benchmarks.probe"]
    done = subprocess.run(command, input=job, stdout=subprocess.PIPE, text=True, cwd=ROOT, check=False)
    if done.returncode == -signal.SIGPROF:
        raise TimeoutError(f"over {timeout} s: {code}")
    if done.returncode:
        raise SystemExit(f"This failed: {code}")
    return Timing(*json.loads(done.stdout.splitlines()[-1]))


def typical(code: str, *, setup: str = "import oddsmith", after: str = "None", repeats: int = 5) -> Timing:
    """The median of several first calls."""
    return median([first_call(code, setup=setup, after=after) for _ in range(repeats)])


def median(timings: Sequence[Timing]) -> Timing:
    return sorted(timings, key=lambda timing: timing.seconds)[len(timings) // 2]
