"""AnyDice programs, run exactly. `run` and `Output` are the public names."""

from oddsmith.anydice.running import Output, run

__all__ = ["Output", "run"]
