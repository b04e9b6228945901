"""The calculators. Each form is declared once, and drives its page, its link, its flags and its prompts."""

from oddsmith.calculators import anydice, attack, dice, hits, save, shadowrun
from oddsmith.calculators.form import Calculator

CALCULATORS: dict[str, Calculator] = {
    module.CALCULATOR.name: module.CALCULATOR for module in (save, attack, dice, anydice, shadowrun, hits)
}
