"""Benchmarks, run by `make bench`. They print Markdown tables, and fail on a wrong answer but never on a slow one."""
