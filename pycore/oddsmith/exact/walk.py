"""Any pool, walked face by face from the highest down.

The state is how many dice of each family have been placed, and holds the weights of the sum so far. Once the last
rank that matters is placed, the remaining dice are counted in closed form.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from math import comb, lcm, prod
from operator import eq
from typing import NamedTuple

from oddsmith.budget import charge, check_budget, pass_cost, product_cost
from oddsmith.exact.convolution import unpacked
from oddsmith.exact.finite import Finite, from_dense, from_tally
from oddsmith.exact.sums import repeat

Tally = dict[int, int]
States = dict[tuple[int, ...], Tally]

# What a dictionary takes for each sum beside its weight, and for each state, in the budget's unit of size.
_ROW_BITS = 700
_STATE_BITS = 2_500
_MANY_FACES = 20
_MOST_PACKED_BITS = 500


class DiceGroup(NamedTuple):
    """A number of like dice."""

    die: Finite
    dice: int


class ExplodedDice(NamedTuple):
    """All the exploding dice of some chains. Each chain goes on with the weights of `die`, or stops with `stop`."""

    die: Finite
    chains: int
    stop: int


def families(pool: Iterable[DiceGroup]) -> list[list[DiceGroup]]:
    """Sorted into dice that are the lower faces of one die, as a d6 and a d8 are of a d10. That die comes first.

    The families that run out of faces soonest come first, since placing one at its last face leaves fewer states.
    """
    found: list[list[DiceGroup]] = []
    for group in sorted(pool, key=lambda group: (-group.die.min, -len(group.die.weights))):
        charge(20 + 8 * len(found) + 3 * len(group.die.weights))
        family = next((each for each in found if all(map(eq, group.die.items(), each[0].die.items()))), None)
        if family:
            family.append(group)
        else:
            found.append([group])
    return found


class _Fixed:
    """A family during the walk. Its dice are all alike from the top face of each down, so one count will do."""

    def __init__(self, family: Sequence[DiceGroup]) -> None:
        self.faces, self.below = dict(family[0].die.items()), family[0].die.total
        self.bits = sum([count * die.bits for die, count in family])
        charge(len(family) * product_cost(self.bits, self.bits), 1, self.bits)
        self.dice = 0
        """Those whose top face has been reached."""
        self.joining: dict[int, int] = {}
        """The others, by their top face."""
        for die, count in family:
            self.joining[die.max] = self.joining.get(die.max, 0) + count
        self.other_throws = prod([die.total**count for die, count in family])

    def rest(self, placed: int) -> int:
        """The weight of all the ways for the dice not yet placed."""
        return int(self.below ** (self.dice - placed) * self.other_throws)

    def pass_face(self, face: int) -> None:
        if count := self.joining.pop(face, 0):
            self.dice += count
            self.other_throws = self.other_throws // self.below**count if self.joining else 1
        self.weight = self.faces[face]
        self.below -= self.weight

    def showing(self, placed: int, room: int) -> Iterator[tuple[int, int]]:
        """The weight of each number of dice, under `room`, showing the face just passed."""
        left = self.dice - placed
        counts = range(0 if self.below else left, min(room, left + 1))
        _charge_for_moves(len(counts), self.bits)
        for dice in counts:
            yield dice, comb(left, dice) * self.weight**dice


class _Endless:
    """ExplodedDice during the walk. Given the dice placed, the number showing the next face is negative binomial."""

    def __init__(self, exploded: ExplodedDice, ranks: int) -> None:
        self.faces, self.chains, self.passed = dict(exploded.die.items()), exploded.chains, exploded.stop
        # Each face's chances are scaled to whole numbers by one fixed power of their denominator.
        self.power, self.dice = exploded.chains + ranks, ranks
        self.bits = self.power * len(self.faces) * (exploded.stop + exploded.die.total).bit_length()
        charge(len(self.faces) * product_cost(self.bits, self.bits), 1, self.bits)
        below = map(exploded.die.weight_below, exploded.die.outcomes)
        self.scale = prod(exploded.stop + exploded.die.total - weight for weight in below) ** self.power

    def rest(self, _: int) -> int:
        return int(self.scale)

    def pass_face(self, face: int) -> None:
        self.weight = self.faces[face]
        self.passed += self.weight
        self.scale //= self.passed**self.power

    def showing(self, placed: int, room: int) -> Iterator[tuple[int, int]]:
        ends = self.chains + placed
        _charge_for_moves(room, self.bits)
        for dice in range(room):
            chance = comb(ends + dice - 1, dice) * self.weight**dice * (self.passed - self.weight) ** ends
            yield dice, chance * self.passed ** (self.power - ends - dice)


def _charge_for_moves(moves: int, bits: int) -> None:
    charge(20 + moves * (10 + product_cost(bits // 2, bits // 2)))


def walk(
    pool: Sequence[DiceGroup | ExplodedDice],
    ranks: Sequence[int],
    score: Callable[[int], Finite] | None = None,
    ceiling: int | None = None,
) -> Finite:
    """The sum over the highest dice of a pool, the die at rank r counting `ranks[r]` times.

    With `score`, a die counts as a fresh roll of score(face). Sums from `ceiling` up may be lumped together there.
    """
    fixed = [part for part in pool if isinstance(part, DiceGroup) and part.dice]
    endless = [_Endless(part, len(ranks)) for part in pool if isinstance(part, ExplodedDice) and part.chains]
    walkers: list[_Fixed | _Endless] = [*map(_Fixed, families(fixed)), *endless]
    faces = sorted({face for walker in walkers for face in walker.faces}, reverse=True)
    fills_ranks = 0 < len(ranks) <= sum([group.dice for group in fixed])
    if score is None and ceiling is None and fills_ranks and _packs_well(walkers, faces):
        state: _Walk = _PackedWalk(walkers, ranks, faces[0])
    else:
        state = _Walk(walkers, ranks, {face: score(face) for face in faces} if score else None)
    if ceiling is not None:
        state.cap(ceiling, faces[-1])
    # Until some group runs out of faces no sum leaves its state, so each face to come must carry all of them.
    last_face = max((min(walker.faces) for walker in walkers if isinstance(walker, _Fixed)), default=0)
    to_come = sum(face > last_face for walker in walkers for face in walker.faces)
    for face in faces:
        for index, walker in enumerate(walkers):
            if face in walker.faces:
                if to_come > _MANY_FACES:
                    check_budget(to_come * state.carrying_cost())
                state.place(index, face)
                to_come -= 1
    return state.finish()


def _packs_well(walkers: Sequence[_Fixed | _Endless], faces: Sequence[int]) -> bool:
    """Packing gives the room of the largest weight to each sum, even to those in the gaps between faces."""
    return faces[0] - faces[-1] < 2 * len(faces) and sum([walker.bits for walker in walkers]) <= _MOST_PACKED_BITS


class _Walk:
    def __init__(
        self, walkers: Sequence[_Fixed | _Endless], ranks: Sequence[int], scores: dict[int, Finite] | None
    ) -> None:
        self.walkers, self.scores = walkers, scores
        self.counted = list(accumulate(ranks, initial=0))
        self.room = len(ranks)
        # Each counted die brings the same factor `unit` to the total, whatever its own score's total.
        self.unit = lcm(*(score.total for score in scores.values())) if scores else 1
        self.bits = sum(walker.bits for walker in walkers) + self.counted[-1] * self.unit.bit_length()
        charge(len(walkers) * product_cost(self.bits, self.bits), 1, self.bits)
        self.total = prod(walker.rest(0) for walker in walkers) * self.unit ** self.counted[-1]
        self.states: States = {(0,) * len(walkers): {0: 1}}
        self.done: Tally = {}
        self.repeated: dict[tuple[int, int], Finite] = {}
        self.ceiling: int | None = None
        self.least = 0
        self.held_bits = self.done_bits = 0

    def cap(self, ceiling: int, lowest_face: int) -> None:
        self.ceiling = ceiling
        self.least = min(0, min(score.min for score in self.scores.values()) if self.scores else lowest_face)

    def carrying_cost(self) -> int:
        """The least that one face is charged: for the case that no die shows it."""
        return 80 * len(self.states) + sum(map(len, self.states.values())) * (3 + pass_cost(self.bits))

    def place(self, index: int, face: int) -> None:
        """Decide how many dice of one walker show this face."""
        walker = self.walkers[index]
        before = {placed: walker.rest(placed) for placed in {state[index] for state in self.states}}
        walker.pass_face(face)
        after = {placed: walker.rest(placed) for placed in range(self.room) if placed <= walker.dice}
        charge(100 + self.room * (4 + product_cost(walker.bits, walker.bits) // 2))
        # Each state is copied, and may multiply together what is left of every other walker.
        charge(
            len(self.states) * len(self.walkers) * (3 + product_cost(self.bits // 2, self.bits // len(self.walkers)))
        )
        states: States = {}
        old_bits, self.held_bits = self.held_bits, 0
        for state, sums in self.states.items():
            placed, rank = state[index], sum(state)
            filling = before[placed]
            for dice, weight in walker.showing(placed, self.room - rank):
                filling -= weight * after[placed + dice]
                target = states.setdefault((*state[:index], placed + dice, *state[index + 1 :]), {})
                self.held_bits += 0 if target else _STATE_BITS + 56 * len(state)
                self.held_bits += self._add(target, sums, weight, face, rank, rank + dice)
            if filling:
                others = prod(other.rest(state[i]) for i, other in enumerate(self.walkers) if i != index)
                self.done_bits += self._add(self.done, sums, filling * others, face, rank, self.room)
            check_budget(0, 1, old_bits + self.held_bits + self.done_bits)
        self.states = {state: sums for state, sums in states.items() if sums}

    def _add(self, target: Tally, sums: Tally, weight: int, face: int, start: int, stop: int) -> int:
        """Carry `sums` into `target`, the ranks from `start` to `stop` showing this face. Gives the growth in bits."""
        times = self.counted[stop] - self.counted[start]
        gains = [(times * face, weight)]
        if self.scores:
            if (face, times) not in self.repeated:
                self.repeated[face, times] = repeat(self.scores[face], times)
            score = self.repeated[face, times]
            weight *= self.unit**times // score.total
            gains = [(gain, weight * share) for gain, share in score.items()]
        limit = None if self.ceiling is None else self.ceiling - self.least * (self.counted[-1] - self.counted[stop])
        bits, rows = weight.bit_length(), len(target)
        cost = 2 + pass_cost(self.bits) + product_cost(bits, min(self.bits - bits, self.bits // 2))
        for gain, factor in gains:
            wanted = sums.items() if limit is None else [row for row in sums.items() if row[0] + gain < limit]
            charge(70 + len(sums) // 2 + len(wanted) * cost)
            for old, share in wanted:
                if (new := old + gain) in target:
                    target[new] += share * factor
                else:
                    target[new] = share * factor
        return (len(target) - rows) * (_ROW_BITS + next(reversed(target.values()), 0).bit_length())

    def finish(self) -> Finite:
        # A pool may run out of dice before it runs out of ranks.
        for state, sums in self.states.items():
            missing = self.unit ** (self.counted[-1] - self.counted[sum(state)])
            for outcome, share in sums.items():
                self.done[outcome] = self.done.get(outcome, 0) + share * missing
        if self.ceiling is not None and (lumped := self.total - sum(self.done.values())):
            self.done[self.ceiling] = self.done.get(self.ceiling, 0) + lumped
        return from_tally(self.done, self.total)


class _PackedWalk(_Walk):
    """A tally has one entry, a long number that holds all its sums, so that a move is one product and one shift.

    The sums count down from the highest sum that its ranks could make, which keeps the early numbers short.
    """

    def __init__(self, walkers: Sequence[_Fixed | _Endless], ranks: Sequence[int], top_face: int) -> None:
        super().__init__(walkers, ranks, None)
        self.top, self.width = top_face, self.total.bit_length() // 8 + 1

    def _add(self, target: Tally, sums: Tally, weight: int, face: int, start: int, stop: int) -> int:
        shift = 8 * self.width * (self.counted[stop] - self.counted[start]) * (self.top - face)
        old, bits = target.get(0, 0), sums[0].bit_length()
        charge(70 + product_cost(bits, weight.bit_length()) + 2 * pass_cost(max(bits + shift, old.bit_length())))
        target[0] = old + (sums[0] * weight << shift)
        return target[0].bit_length() - old.bit_length()

    def finish(self) -> Finite:
        weights = unpacked(self.done[0], self.width)
        charge(5 * len(weights))
        return from_dense(self.top * self.counted[-1] - len(weights) + 1, weights[::-1], self.total)
