"""Sets and runs among fair dice. All faces are alike there, so counting is far quicker than a walk over them."""

from itertools import accumulate, chain, islice, pairwise, repeat
from math import comb
from operator import mul, sub

from oddsmith.budget import Reservation, charge, power_bits, product_cost

Sets = tuple[int, ...]
"""Their sizes, largest first."""


def largest_sets(dice: int, sides: int, wanted: int) -> dict[Sets, int]:
    """The throws that give each list of the `wanted` largest sets. A list is shorter if there are no more."""
    bits = power_bits(sides, dice)
    cost = 25 + 3 * product_cost(bits, bits // 2)
    charge(cost, dice, bits)
    tables: dict[int, tuple[list[list[int]], Reservation]] = {}
    crowded: dict[tuple[int, int], list[int]] = {}

    def at_most(rest: int, taken: int, most: int) -> int:
        """The throws of `rest` dice with no set over `most`, where `taken` faces have gone to larger sets."""
        faces = sides - taken
        if rest <= most:
            return int(faces**rest)
        if rest <= 2 * most + 1:
            # Only one face can show too often, with so many dice showing others.
            if (rest, faces) not in crowded:
                charge(rest * cost // 8, rest * (1 + len(crowded)), bits // 2)
                ways = [faces * comb(rest, others) * (faces - 1) ** others for others in range((rest + 1) // 2)]
                crowded[rest, faces] = list(accumulate(ways, sub, initial=faces**rest))
            return crowded[rest, faces][rest - most]
        if most not in tables:
            tables[most] = _throws_with_sets_up_to(dice, sides, most)
        by_faces_taken, _ = tables[most]
        return by_faces_taken[taken][rest]

    def throws(dice: int, taken: int, most: int, wanted: int) -> dict[Sets, int]:
        faces, found = sides - taken, dict[Sets, int]()
        sizes = range(-(-dice // faces), min(most, dice) + 1)
        charge(cost * (1 + len(sizes)))
        if wanted == 1:
            counts = [0, *[at_most(dice, taken, size) for size in sizes]]
            return {(size,): up_to - below for size, (below, up_to) in zip(sizes, pairwise(counts), strict=True)}
        for size in sizes:
            orders, rest = 1, dice
            charge(cost * min(faces, dice // size))
            for sets in range(1, min(faces, dice // size) + 1):
                orders, rest = orders * comb(rest, size), rest - size
                if rest > (faces - sets) * (size - 1):
                    continue
                first, ways = (size,) * min(sets, wanted), orders * comb(faces, sets)
                if sets >= wanted or not rest:
                    found[first] = found.get(first, 0) + ways * at_most(rest, taken + sets, size - 1)
                else:
                    smaller = throws(rest, taken + sets, size - 1, wanted - sets)
                    charge(cost * len(smaller), 4 * len(found), bits)
                    found |= {first + others: ways * count for others, count in smaller.items()}
        return found

    return throws(dice, 0, dice, wanted)


def _throws_with_sets_up_to(dice: int, sides: int, most: int) -> tuple[list[list[int]], Reservation]:
    """By the number of faces that have gone to larger sets, and then by the number of dice.

    One more die may show any face, unless `most` of the others show it already. Those leave a throw with a face less.
    """
    gone, bits = min(sides, dice // (most + 1)), power_bits(sides, dice)
    size = (gone + 1) * (dice + 1 - gone * (most + 1) // 2)
    charge(20 * gone + size * (3 + product_cost(bits, most * dice.bit_length())), size, bits // 2)
    chosen = [comb(others, most) for others in range(most, dice)]
    rows: list[list[int]] = [[]]
    for taken in range(gone, -1, -1):
        faces, count, length = sides - taken, 1, dice - taken * (most + 1)
        full = chain([0] * min(most, length), map(mul, chosen, rows[-1]), repeat(0))
        rows.append([1] + [count := faces * (count - each) for each in islice(full, length)])
    return rows[1:][::-1], Reservation(size * (40 + bits // 14))


def longest_runs(dice: int, sides: int) -> dict[int, int]:
    """The throws of one or more numbered dice whose longest run has each length."""
    most, bits = min(dice, sides), power_bits(sides, dice)
    charge(most * most * (8 + most.bit_length()) * (2 + product_cost(bits, most * sides.bit_length())), most, bits)
    onto, choices = [faces**dice for faces in range(most + 1)], [0] * (most + 1)
    for shown in range(1, most + 1):
        # After `shown` differences, the first is the number of throws that show just these faces.
        onto, gaps = list(map(sub, onto[1:], onto)), sides - shown
        # The faces not shown split the others into runs. By inclusion and exclusion, none is longer than `run`.
        for too_long in range(min(gaps + 1, shown // 2) + 1):
            factor = (-1) ** too_long * comb(gaps + 1, too_long) * onto[0]
            for run in range(1, shown // too_long if too_long else most + 1):
                choices[run] += factor * comb(sides - too_long * (run + 1), gaps)
    return {run: up_to - below for run, (below, up_to) in enumerate(pairwise(choices), 1) if up_to > below}
