"""Distributions and their kernels. Knows no game and no syntax."""
