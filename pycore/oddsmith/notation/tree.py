"""What a roll means, as a tree. It is walked once for the odds and once for a sample roll."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import ClassVar, Literal, NamedTuple, TypeAlias, TypeVar

from oddsmith.errors import Span
from oddsmith.exact.lazy import AnyDistribution, End

T = TypeVar("T")

ROUNDINGS: dict[str, Callable[[int, int], int]] = {
    "ceil": lambda a, b: -(-a // b),
    "round": lambda a, b: (2 * a + b) // (2 * b),
}
MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
"""The relation that holds with the two sides swapped."""


class Test(NamedTuple):
    relation: str
    """=, <= or >=. A strict test of a plain number is stored as the inclusive one that means the same."""
    number: "Amount"


def test_of(relation: str, number: "Amount") -> Test:
    if isinstance(number, int) and relation in {"<", ">"}:
        return Test(relation + "=", number + (1 if relation == ">" else -1))
    return Test(relation, number)


Condition = tuple[Test, ...]
"""Holds when any of its tests does."""


@dataclass(frozen=True)
class _Written:
    span: Span = field(default=(0, 0), compare=False, repr=False, kw_only=True)
    """Where it stands in the text, with any brackets around it."""


@dataclass(frozen=True)
class NodeBase(_Written):
    known_children: ClassVar["tuple[Node, ...] | None"] = None
    """`walking.children` sets it on each node. It is no field, so trees compare and copy without it."""


@dataclass(frozen=True)
class Keep:
    kind: str
    """kh, kl, dh or dl."""
    count: "Amount"


@dataclass(frozen=True)
class Reroll(_Written):
    once: bool
    when: Condition


@dataclass(frozen=True)
class Clamp:
    kind: str
    """min or max."""
    bound: "Amount"


@dataclass(frozen=True)
class Explode(_Written):
    style: Literal["add", "compound", "penetrate", "once"]
    when: Condition
    """Empty for the top face."""

    def trigger(self, top: int) -> Condition:
        return self.when or (Test("=", top),)


Modifier = Keep | Reroll | Clamp | Explode


@dataclass(frozen=True)
class Count:
    successes: Condition
    failures: Condition = ()


@dataclass(frozen=True)
class Faces:
    runs: tuple[tuple[int, int], ...]
    """Each run's first and last face. They stay runs, so that reading d{1..99999999999} takes no memory."""


@dataclass(frozen=True)
class Number(NodeBase):
    value: int
    known_children = ()


@dataclass(frozen=True)
class Dice(NodeBase):
    number: "Node"
    sides: "Node | Faces"
    """A Kind or Symbols is the die itself. Any other node is rolled once, for the number of sides."""
    modifiers: tuple[Modifier, ...] = ()
    count: Count | None = None
    order: str = ""
    """sa or sd, if a sample roll is to be sorted."""


@dataclass(frozen=True)
class Group(NodeBase):
    """Keeps or counts among the totals of its members, or if `pooled`, among all their dice."""

    members: tuple["Node", ...]
    pooled: bool
    keeps: tuple[Keep, ...]
    count: Count | None


@dataclass(frozen=True)
class Negate(NodeBase):
    operand: "Node"


@dataclass(frozen=True)
class Chain(NodeBase):
    """Operations of one precedence, left to right: + and -, or *, / and %."""

    first: "Node"
    rest: tuple[tuple[str, "Node"], ...]

    @property
    def is_sum(self) -> bool:
        return self.rest[0][0] in "+-"


@dataclass(frozen=True)
class Call(NodeBase):
    """abs, min or max of the arguments; or ceil or round of the first divided by the second."""

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Compare(NodeBase):
    relation: str
    left: "Node"
    right: "Node"


@dataclass(frozen=True)
class Name(NodeBase):
    text: str
    """As it was spelled where it was defined. What follows a # only tells it from others with that spelling."""
    ends: tuple[End, End] = field(default=(None, None), compare=False)
    is_test: bool = field(default=False, compare=False)
    pool: tuple[tuple[End, End], tuple[End, End]] | None = field(default=None, compare=False)
    """If it names a pool, the ends of its number of dice and of one die."""
    meaning: "Node | None" = field(default=None, compare=False, repr=False)
    """What it was defined as. A parameter or a sweep's name has none."""
    is_parameter: bool = field(default=False, compare=False)
    known_children = ()


@dataclass(frozen=True)
class Let(NodeBase):
    """Definitions, each rolled once and in turn, and the result that uses them."""

    definitions: tuple[tuple[str, "Node"], ...]
    body: "Node"


@dataclass(frozen=True)
class Cases(NodeBase):
    """An "if" with its "else if"s: each test and its result. With no "else" the other result is 0."""

    branches: tuple[tuple["Node", "Node"], ...]
    otherwise: "Node | None"


@dataclass(frozen=True)
class Logic(NodeBase):
    operator: str
    """and, or, or not."""
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Between(NodeBase):
    """Two comparisons that share one roll of their middle."""

    left: "Node"
    middle: "Node"
    right: "Node"
    relations: tuple[str, str]


@dataclass(frozen=True)
class Member(NodeBase):
    """Whether one roll of a value is in a list."""

    value: "Node"
    listed: tuple["Node", ...]
    relations: tuple[str, ...]
    """What stands before each: "in" or "not in" before the first, and then "," or ".."."""


@dataclass(frozen=True)
class Word(NodeBase):
    text: str


@dataclass(frozen=True)
class Symbols(NodeBase):
    """The faces of a die, each a word that holds its symbols."""

    faces: tuple[str, ...]
    known_children = ()


@dataclass(frozen=True)
class Kind(NodeBase):
    """A kind of die. It stands in its definition, and as the sides of each use."""

    name: str
    roll: "Node"


@dataclass(frozen=True)
class Rule(NodeBase):
    """A definition with parameters. It stands in its definition, and in each call."""

    name: str
    parameters: tuple[str, ...]
    body: "Node"
    pools: tuple[bool, ...] = field(default=(), compare=False)
    """Whether the body uses each parameter as a pool."""
    tests: tuple[bool, ...] = field(default=(), compare=False)
    """Whether it uses each as a test."""
    is_test: bool = field(default=False, compare=False)
    calls_itself: bool = field(default=False, compare=False)


@dataclass(frozen=True)
class Apply(NodeBase):
    """A call of a rule that is defined already."""

    rule: Rule
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Again(NodeBase):
    """A rule's call of itself."""

    name: str
    arguments: tuple["Node", ...]


@dataclass(frozen=True)
class Tries(NodeBase):
    """How many separate rolls it takes for their sum to reach a total."""

    roll: "Node"
    total: "Node"


@dataclass(frozen=True)
class Repeat(NodeBase):
    """A pool of separate results of a roll."""

    number: "Node"
    roll: "Node"
    keeps: tuple[Keep, ...] = ()
    count: Count | None = None


@dataclass(frozen=True)
class PoolCall(NodeBase):
    """A row of `FUNCTIONS`. Where that has a test, its arguments come first, each with its relation, as in a Member."""

    function: str
    pool: "Node"
    arguments: tuple["Node", ...] = ()
    relations: tuple[str, ...] = ()
    is_bracketed: bool = field(default=False, compare=False)
    """Whether its argument must be written in brackets, so as not to be taken for a second pool."""
    fresh: "Node | None" = None
    """One new die for a reroll. Like `scores`, it is filled in just before the odds are worked out."""
    scores: tuple[int, ...] = ()
    """What each word is worth to a count of symbols."""

    @property
    def gives_pool(self) -> bool:
        return self.function in {"only", "reroll"}

    @property
    def amount(self) -> "Node | None":
        """The argument that is no part of a test."""
        return self.arguments[-1] if len(self.arguments) > len(self.relations) else None


@dataclass(frozen=True)
class Given(NodeBase):
    """A roll that has no text, and is known by its odds."""

    odds: AnyDistribution


PlainNode: TypeAlias = Number | Dice | Group | Negate | Chain | Call | Compare
FormulaNode: TypeAlias = (
    Name
    | Let
    | Cases
    | Logic
    | Between
    | Member
    | Repeat
    | PoolCall
    | Tries
    | Word
    | Symbols
    | Kind
    | Rule
    | Apply
    | Again
)
Node: TypeAlias = PlainNode | FormulaNode | Given
Amount: TypeAlias = int | Node
"""The number in a modifier. In a formula it may be a name or a roll, which is rolled once before the dice are."""

ONE = Number(1)
FUDGE = Faces(((-1, 1),))
NO_FRESH_DIE = (
    "reroll needs dice of one known kind. Reroll each kind in a pool of its own, and outside any rule that calls "
    "itself. For dice that explode or are clamped, name their kind, as in: die E = d6!; reroll(3E = 1)."
)


def fixed(amount: Amount) -> int:
    assert isinstance(amount, int), "an amount is rolled before its dice are"
    return amount


def spelled(name: str) -> str:
    return name.partition("#")[0]


def words_in(node: Node) -> tuple[str, ...]:
    """Those that the node itself holds."""
    return (node.text,) if isinstance(node, Word) else node.faces if isinstance(node, Symbols) else ()


@lru_cache(maxsize=256)
def symbols_of(face: str) -> Mapping[str, int]:
    """Those that a face holds, in lower case. A number repeats the symbol after it."""
    held, times = dict[str, int](), 1
    *earlier, last = face.casefold().split() or [""]
    for part in earlier:
        if part.isdecimal() and len(part) < 10:
            times = int(part)
        else:
            held[part], times = held.get(part, 0) + times, 1
    held[last] = held.get(last, 0) + times
    # So that a word of several parts, such as "full hit", can be counted as a whole.
    held[face.casefold()] = 1
    return held


def runs_of(relations: Sequence[str], listed: Sequence[T]) -> list[tuple[T, ...]]:
    """The list after an "in", as single values and pairs of ends."""
    runs: list[tuple[T, ...]] = []
    for relation, each in zip(relations, listed, strict=False):
        runs.append((*runs.pop(), each) if relation == ".." else (each,))
    return runs


def given_roll(kind: Kind) -> Given | None:
    """In "die R = X", where X is given by its odds, those are the odds of each die."""
    return kind.roll.meaning if isinstance(kind.roll, Name) and isinstance(kind.roll.meaning, Given) else None


def lone_kind(node: Node) -> Kind | None:
    """The kind of a single die with no modifiers."""
    match node:
        case Dice(Number(1), Kind() as kind, (), None):
            return kind
    return None


def fresh_die(pool: Node) -> Node | None:
    """One more die for a pool, if all of its dice are of one known kind and show the faces that were thrown."""
    match pool:
        case Name(meaning=value) if value is not None:
            return fresh_die(value)
        case PoolCall(_, inner):
            return fresh_die(inner)
        case Repeat(_, roll):
            return roll
        case Dice(_, Number() | Faces() | Name() | Kind() | Symbols() as sides, modifiers):
            return Dice(ONE, sides, span=pool.span) if all(isinstance(x, Keep | Reroll) for x in modifiers) else None
        case Group(members, pooled):
            kinds = {fresh_die(member) if pooled else member for member in members}
            return kinds.pop() if len(kinds) == 1 else None
    return None


def is_pool(node: Node) -> bool:
    if isinstance(node, PoolCall):
        return node.gives_pool
    return bool(node.pool) if isinstance(node, Name) else isinstance(node, Dice | Group | Repeat) and not node.count


def is_plain_sum(node: Node) -> bool:
    """Numbered dice and numbers, such as 4d6 or 2d6 + 3."""
    if isinstance(node, Dice):
        return not node.modifiers and not node.count and _is_numbered(node)
    if isinstance(node, Chain):
        return node.is_sum and is_plain_sum(node.first) and False not in [is_plain_sum(x) for _, x in node.rest]
    return isinstance(node, Number)


def is_everyday_sum(node: Node) -> bool:
    """A plain sum, or one whose dice are kept, rerolled once or counted by plain numbers, such as 4d6kh3 + 2.

    It is no formula, and it can always be rolled.
    """
    if isinstance(node, Chain):
        return node.is_sum and is_everyday_sum(node.first) and False not in [is_everyday_sum(x) for _, x in node.rest]
    if not isinstance(node, Dice):
        return isinstance(node, Number)
    tests = node.count.successes + node.count.failures if node.count else ()
    for each in node.modifiers:
        if isinstance(each, Reroll) and each.once:
            tests += each.when
        elif not (isinstance(each, Keep) and isinstance(each.count, int) and each.count >= 0):
            return False
    return _is_numbered(node) and False not in [isinstance(test.number, int) for test in tests]


def _is_numbered(dice: Dice) -> bool:
    number, sides = dice.number, dice.sides
    return isinstance(number, Number) and isinstance(sides, Number) and number.value >= 0 and sides.value > 0


def divides(node: Node) -> bool:
    if isinstance(node, Chain):
        return not node.is_sum and any(sign == "/" for sign, _ in node.rest)
    return isinstance(node, Call) and node.name in ROUNDINGS


def unsafe_divisors(node: Node) -> list[Node]:
    """What it divides by, apart from plain numbers other than 0."""
    if isinstance(node, Chain):
        divisors = [operand for sign, operand in node.rest if sign in "/%"]
    elif isinstance(node, Call) and node.name in ROUNDINGS:
        divisors = [node.arguments[1]]
    else:
        return []
    return [each for each in divisors if not (isinstance(each, Number) and each.value)]


def is_test(node: Node) -> bool:
    if isinstance(node, Apply):
        return node.rule.is_test
    if kind := lone_kind(node):
        return is_test(kind.roll)
    if isinstance(node, Let):
        return is_test(node.body)
    if isinstance(node, Cases):
        return all(is_test(result) for _, result in node.branches) and (not node.otherwise or is_test(node.otherwise))
    return node.is_test if isinstance(node, Name) else isinstance(node, Compare | Between | Member | Logic)
