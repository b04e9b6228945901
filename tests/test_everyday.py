"""The shortcut for common rolls reads just as the grammar does."""

from dataclasses import fields, is_dataclass
from random import Random

import pytest

from oddsmith import Limits, OddsmithError, parse
from oddsmith.notation import stages
from oddsmith.notation.parsing import everyday, parser
from oddsmith.notation.reading import tree_of

NUMBERS = ["1", "1", "2", "3", "4", "6", "7", "12", "20", "66", "0", "01", "1234567"]
ENDINGS = [*[""] * 8, " ", ",", ".", " adv", " [fire]", " >= 4", ">=4", "/2", " fire", "!", "\n", ", #a", " else 1"]
FRAMES = [
    *["{}"] * 4,
    "({})*2",
    "max({}, 3)",
    "3d6>={}",
    "k = 2; h1 = d4; {}",
    "p = 3d6; n = 2; {}",
    "p = 3d6; n = 2; if {} > 1 then {} else {}",
    "p = Nd6; {} for N in 1..3",
]


def term(random):
    pick = random.choice
    if random.random() < 0.2:
        function, pool = pick(["count", "nth", "matches", "highest", "straight"]), pick("pppnq")
        return f"{function}({pool}{pick(['', '', ', ', ',', ' >= ', ' = ', ' < ', '>='])}{pick(['', *NUMBERS[:5]])})"
    modifier = pick(["", "", *(name + pick(NUMBERS) for name in ("kh", "kl", "dl", "cs>=", "ro<="))])
    return pick([pick(NUMBERS), *[f"{pick(['', *NUMBERS])}{pick('dddD')}{pick(NUMBERS)}{modifier}"] * 3])


def text(random):
    def total():
        terms = [term(random) for _ in range(random.choice([1, 1, 1, 2, 3]))]
        return random.choice(["+", "-", " + ", " - ", " -"]).join(terms) + random.choice(ENDINGS)

    return random.choice(FRAMES).format(total(), total(), total())


def in_full(value):
    """With the spans, which trees leave out when they are compared."""
    if is_dataclass(value):
        return type(value), [in_full(getattr(value, each.name)) for each in fields(value)]
    return [in_full(each) for each in value] if isinstance(value, tuple) else value


def outcome(written, limits):
    try:
        reading = parse(written, limits=limits)
    except OddsmithError as error:
        return error.message, error.span, error.rewrites
    return in_full(tree_of(reading)), reading.notes, reading.name


@pytest.mark.parametrize(("limits", "texts"), [(None, 2500), (Limits(digits=1, nesting=1), 300)])
def test_the_shortcut_changes_no_reading(monkeypatch, limits, texts):
    random = Random(1)
    written = [text(random) for _ in range(texts)]
    quick = [outcome(each, limits) for each in written]
    for module, name in ((stages, "read_everyday_sum"), (parser, "read_everyday_sum"), (parser, "read_everyday_call")):
        assert getattr(module, name) is getattr(everyday, name)
        monkeypatch.setattr(module, name, lambda _: None)
    for each, expected in zip(written, quick, strict=True):
        assert outcome(each, limits) == expected, each
