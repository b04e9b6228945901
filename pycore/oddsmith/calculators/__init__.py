"""The calculators. Each form is declared once, and drives its page, its link, its flags and its prompts."""

from oddsmith.calculators import dice, hits, save, shadowrun

CALCULATORS = {module.CALCULATOR.name: module.CALCULATOR for module in (save, dice, shadowrun, hits)}
