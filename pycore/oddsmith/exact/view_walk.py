"""Several views of one pool at once, by a walk over its faces from the highest down.

A state is one integer, so that a move is one addition. From the low bits up it holds how many dice of each kind are not
yet placed, the number of the pattern so far, and each total. One small total is kept in the weight instead, as a
polynomial packed into one integer, so that a move shifts all its sums at once.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import accumulate, compress, pairwise
from math import comb, prod
from typing import NamedTuple, TypeVar, assert_never

from oddsmith.budget import charge, pass_cost, product_cost
from oddsmith.exact.convolution import unpacked
from oddsmith.exact.layouts import kept_ranks
from oddsmith.exact.modifiers import Keep
from oddsmith.exact.views import AllDice, Distinct, Faces, Matched, Matches, Straight, Tally, Total, View
from oddsmith.exact.walk import DiceGroup

T = TypeVar("T")

_PATTERN_BITS = 24
_PATTERN_MASK = (1 << _PATTERN_BITS) - 1
_MOST_PACKED_BITS = 20_000


class _Pattern(NamedTuple):
    """What the views that are not sums need to know of the dice so far."""

    sets: tuple[tuple[int, int], ...]
    """The size of each of the largest sets, and its face if that is wanted."""
    longest: int = 0
    run: int = 0
    faces: Faces = ()
    distinct: int = 0


class _Field(NamedTuple):
    """A total, and where a state holds it."""

    ranks: range
    worths: dict[int, int]
    """Of each face, as its distance from `base`."""
    base: int
    sign: int
    """-1 if `base` is the greatest worth, and 1 if it is the least."""
    shift: int
    width: int


class _Face(NamedTuple):
    value: int
    shown: list[int]
    """Each kind of die's weight of this face."""
    below: list[int]
    """Its weight of all lower ones."""
    run_goes_on: bool


_Placing = tuple[int, int, int]
"""The dice that stay for lower faces, as a state holds them; how many dice are then placed; and the weight of that."""
_Move = tuple[int, int, int, int]
"""The change to a state; how many kept dice it places; its weight; and the bits by which it shifts a polynomial."""


def walk_views(pool: Sequence[DiceGroup], keeps: Sequence[Keep], views: Sequence[View]) -> Tally:
    return _Walk(_merged([group for group in pool if group.dice], views), keeps, views).run()


def _merged(pool: list[DiceGroup], views: Sequence[View]) -> list[DiceGroup]:
    """With neighbouring faces that no view tells apart made one."""
    totals = [view for view in views if isinstance(view, Total) and (view.is_count or view.is_scored)]
    if len(totals) < len(views):
        return pool
    faces = sorted({face for die, _ in pool for face in die.outcomes})
    charge(10 * len(faces) * len(totals))
    verdicts = [[view.worth(face) for view in totals] for face in faces]
    merged = dict(zip(faces, faces, strict=True))
    for (before, old), (face, new) in pairwise(zip(faces, verdicts, strict=True)):
        merged[face] = merged[before] if old == new else face
    return [DiceGroup(die.mapped(merged.__getitem__), count) for die, count in pool]


class _Walk:
    def __init__(self, pool: Sequence[DiceGroup], keeps: Sequence[Keep], views: Sequence[View]) -> None:
        self.pool, self.views, self.size = pool, views, sum([count for _, count in pool])
        self.bits = sum([count * die.bits for die, count in pool])
        charge(200 + product_cost(self.bits, self.bits), self.size, self.bits)
        self.faces = sorted({face for die, _ in pool for face in die.outcomes}, reverse=True)
        spread = self.faces[0] - self.faces[-1] if pool else 0
        *shifts, self.pattern_shift = accumulate([count.bit_length() for _, count in pool], initial=0)
        self.kinds = [(shift, (1 << each.dice.bit_length()) - 1) for shift, each in zip(shifts, pool, strict=True)]
        """The shift and mask that give each kind's dice left."""
        self.fields, self.state_bits = list[_Field](), self.pattern_shift + _PATTERN_BITS
        for view in views:
            if isinstance(view, Total):
                self.fields.append(self._field(view, kept_ranks(self.size, [*keeps, *view.keeps])))
                self.state_bits += self.fields[-1].width
        kept, self.has_pattern = kept_ranks(self.size, keeps), len(self.fields) < len(views)
        self.kept_above = [0] * kept.start + list(range(len(kept))) + [len(kept)] * (self.size + 1 - kept.stop)
        """How many of the first so many ranks are kept."""
        self.depth = kept.stop if self.has_pattern else max([field.ranks.stop for field in self.fields])
        """Dice below this rank matter to no view."""
        may_pack = len(views) > 1 and spread < 2 * len(self.faces)
        small = [field for field in self.fields if may_pack and self._packs_well(field)]
        self.packed = max(small, key=lambda field: (field.width - field.ranks.start, field.width), default=None)
        """The total that is kept in the weights. One that is wide and starts early would make the most states."""
        self.packed_bytes = self.bits // 8 + 1
        """The size of each weight in a polynomial."""
        self.weight_bits = self.bits
        """The most that a weight or a polynomial may take so far."""
        self.sets = max([view.nth for view in views if isinstance(view, Matches | Matched)], default=0)
        self.wants_runs, self.wants_faces = Straight in map(type, views), AllDice in map(type, views)
        self.wants_matched, self.wants_distinct = Matched in map(type, views), Distinct in map(type, views)
        self.patterns = [_Pattern(((0, 0),) * min(self.sets, self.size))]
        self.numbers = {self.patterns[0]: 0}
        self.steps: dict[tuple[int, bool], _Memo[_Memo[int]]] = {}
        self.placings: dict[int, tuple[int, list[_Placing]]] = {}
        self.placed_like: object = None

    def _field(self, view: Total, ranks: range) -> _Field:
        """Counting from the end that the walk starts at keeps a polynomial short for as long as can be."""
        worths = list(map(view.worth, self.faces)) or [0]
        base, sign = (worths[0], -1) if worths[0] == max(worths) else (min(worths), 1)
        distances = dict(zip(self.faces, [sign * (worth - base) for worth in worths], strict=False))
        width = (len(ranks) * (max(worths) - min(worths))).bit_length()
        return _Field(ranks, distances, base, sign, self.state_bits, width)

    def _packs_well(self, field: _Field) -> bool:
        """A total that shares most of its dice with another follows from it, so its polynomials would be mostly 0."""
        like = [other.ranks for other in self.fields if other is not field and other.worths == field.worths]
        shared = [min(ranks.stop, field.ranks.stop) - max(ranks.start, field.ranks.start) for ranks in like]
        return (self.bits + 8) << field.width <= _MOST_PACKED_BITS and 2 * max(shared, default=0) < len(field.ranks)

    def run(self) -> Tally:
        weights = [dict(die.items()) for die, _ in self.pool]
        below = [die.total for die, _ in self.pool]
        states = {sum([each.dice << shift for each, (shift, _) in zip(self.pool, self.kinds, strict=True)]): 1}
        for face, lower in zip(self.faces, [*self.faces[1:], None], strict=False):
            shown = [each.get(face, 0) for each in weights]
            below = [rest - weight for rest, weight in zip(below, shown, strict=True)]
            states = self._past(states, _Face(face, shown, below, run_goes_on=lower == face - 1))
        return self._tally(self._without_polynomials(states, self.packed) if self.packed else states)

    def _past(self, states: dict[int, int], face: _Face) -> dict[int, int]:
        mask = (1 << self.pattern_shift) - 1
        moves, later = self._moves(list(map(mask.__and__, states)), face), dict[int, int]()
        if not self.has_pattern:
            for old, share in states.items():
                for change, _, weight, shift in moves[old & mask]:
                    new = old + change
                    later[new] = later.get(new, 0) + (share * weight << shift if shift else share * weight)
            return later
        charge(0, 4 * len(self.patterns), 50 * self.size * self.wants_faces)
        kind_of_face = face.value if self.wants_faces or self.wants_matched else 0, face.run_goes_on and self.wants_runs
        if (steps := self.steps.get(kind_of_face)) is None:
            steps = self.steps[kind_of_face] = _Memo(lambda number: _Memo(partial(self._step, number, *kind_of_face)))
        for old, share in states.items():
            step = steps[old >> self.pattern_shift & _PATTERN_MASK]
            for change, dice, weight, shift in moves[old & mask]:
                new = old + change + step[dice]
                later[new] = later.get(new, 0) + (share * weight << shift if shift else share * weight)
        return later

    def _moves(self, lefts: list[int], face: _Face) -> dict[int, list[_Move]]:
        """By the dice left."""
        # All but the last face of a fair die are placed alike.
        alike = face.shown, list(map(bool, face.below))
        if alike != self.placed_like:
            self.placed_like, self.placings = alike, {0: (self.size, [(0, self.size, 1)])}
        (gains, shifts), kept_above, moves, made = self._gains(face.value), self.kept_above, {}, 0
        lower = _Memo(lambda left: prod(map(pow, face.below, self._counts(left))))
        for left in dict.fromkeys(lefts):
            placed, ways = self.placings.get(left) or self.placings.setdefault(left, self._placings(left, face))
            if left and self.depth < self.size and (done := self._finishing(left, ways, face, lower)):
                ways = [*ways, (0, self.size, done)]
            undone, first, shifted, made = left + gains[placed], kept_above[placed], shifts[placed], made + len(ways)
            moves[left] = [
                (stay + gains[now] - undone, kept_above[now] - first, weight, shifts[now] - shifted)
                for stay, now, weight in ways
            ]
        made += sum(map(len, map(moves.__getitem__, lefts)))
        bits = self.weight_bits = max(self.weight_bits, self.bits + shifts[-1])
        cost = 4 + 2 * self.has_pattern + pass_cost(bits + self.state_bits) + product_cost(bits // 3, self.bits // 2)
        charge(20 * len(moves) + cost * made, 3 * len(lefts) + 4 * len(moves), bits)
        return moves

    def _gains(self, face: int) -> tuple[list[int], list[int]]:
        """What the first so many ranks would add to a state, and shift its polynomial by, if all showed this face."""
        charge(4 * self.size * (1 + len(self.fields)))
        added, shifted = [0] * self.size, [0] * self.size
        for field in self.fields:
            is_packed, worth = field is self.packed, field.worths[face]
            each, worth = (shifted, worth * 8 * self.packed_bytes) if is_packed else (added, worth << field.shift)
            ranks = slice(field.ranks.start, field.ranks.stop)
            each[ranks] = map(worth.__add__, each[ranks])
        return list(accumulate(added, initial=0)), list(accumulate(shifted, initial=0))

    def _placings(self, left: int, face: _Face) -> tuple[int, list[_Placing]]:
        """How many dice are placed so far, and each way but `_finishing` for the others to show this face or stay."""
        counts = self._counts(left)
        placed = self.size - sum(counts)
        most = self.depth - placed - (self.depth < self.size)
        ways = [(left, placed, 1)]
        for count, (shift, _), shown, below in zip(counts, self.kinds, face.shown, face.below, strict=True):
            numbers = range(0 if below else count, min(count if shown else 0, most) + 1)
            size = len(ways) * len(numbers)
            charge(20 + size * (6 + product_cost(count, self.bits)), 3 * size * len(self.placings), self.bits // 4)
            own = [(left - (more << shift), placed + more, comb(count, more) * shown**more) for more in numbers]
            if ways == [(left, placed, 1)]:
                ways = own
            else:
                ways = [(a + b - left, m + n - placed, v * w) for a, m, v in ways for b, n, w in own]
        return placed, ways if self.depth == self.size else [way for way in ways if way[1] < self.depth]

    def _finishing(self, left: int, others: list[_Placing], face: _Face, lower: dict[int, int]) -> int:
        """The weight of placing every rank that matters. The dice that are then left may show anything lower."""
        charge(40 + (2 + len(others)) * (2 + product_cost(self.bits, self.bits)))
        every = prod(map(pow, map(int.__add__, face.shown, face.below), self._counts(left)))
        return int(every - sum([weight * lower[stay] for stay, _, weight in others]))

    def _counts(self, left: int) -> list[int]:
        return [left >> shift & mask for shift, mask in self.kinds]

    def _step(self, number: int, face: int, run_goes_on: bool, dice: int) -> int:
        """What some dice showing one face add to a state with this pattern."""
        sets, longest, run, faces, distinct = self.patterns[number]
        if not (self.wants_runs or self.wants_faces or self.wants_distinct) and (not sets or dice <= sets[-1][0]):
            return 0
        charge(60 + len(sets) + 2 * len(faces))
        run = run + 1 if dice and self.wants_runs else 0
        if dice:
            sets = tuple(sorted((*sets, (dice, face * self.wants_matched)), reverse=True)[:-1])
            faces, distinct = faces + (face,) * dice * self.wants_faces, distinct + self.wants_distinct
        after = _Pattern(sets, max(longest, run), run * run_goes_on, faces, distinct)
        if self.numbers.setdefault(after, len(self.patterns)) == len(self.patterns):
            self.patterns.append(after)
        return (self.numbers[after] - number) << self.pattern_shift

    def _without_polynomials(self, states: dict[int, int], packed: _Field) -> dict[int, int]:
        shift, slots = packed.shift, len(states) + sum(map(int.bit_length, states.values())) // (8 * self.packed_bytes)
        charge(20 * len(states) + 3 * slots, slots, self.bits)
        plain: dict[int, int] = {}
        for state, polynomial in states.items():
            weights = unpacked(polynomial, self.packed_bytes)
            totals = range(state, state + (len(weights) << shift), 1 << shift)
            plain.update(compress(zip(totals, weights, strict=True), weights))
        return plain

    def _tally(self, states: dict[int, int]) -> Tally:
        charge((len(states) + 3 * len(self.patterns)) * (10 + 4 * len(self.views)))
        columns: list[Iterable[int | Faces]] = []
        fields = iter(self.fields)
        for view in self.views:
            if isinstance(view, Total):
                ranks, _, base, sign, shift, width = next(fields)
                start, mask = len(ranks) * base, (1 << width) - 1
                columns.append([start + sign * (state >> shift & mask) for state in states])
            else:
                values = [_read(pattern, view) for pattern in self.patterns]
                columns.append([values[state >> self.pattern_shift & _PATTERN_MASK] for state in states])
        rows = list(zip(*columns, strict=True))
        tally = dict(zip(rows, states.values(), strict=True))
        if len(tally) < len(rows):
            # Some patterns differ only in what no view shows.
            tally = dict.fromkeys(tally, 0)
            for row, weight in zip(rows, states.values(), strict=True):
                tally[row] += weight
        return tally


class _Memo(dict[int, T]):
    def __init__(self, compute: Callable[[int], T]) -> None:
        self.compute = compute

    def __missing__(self, key: int) -> T:
        value = self[key] = self.compute(key)
        return value


def _read(pattern: _Pattern, view: Matches | Matched | Distinct | Straight | AllDice) -> int | Faces:
    match view:
        case Matches(nth) | Matched(nth):
            size, face = pattern.sets[nth - 1] if nth <= len(pattern.sets) else (0, 0)
            return size if isinstance(view, Matches) else face
        case Distinct():
            return pattern.distinct
        case Straight():
            return pattern.longest
        case AllDice():
            return pattern.faces
    assert_never(view)
