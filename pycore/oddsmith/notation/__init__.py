"""Dice notation: one tree, read from text, that gives odds and sample rolls."""
