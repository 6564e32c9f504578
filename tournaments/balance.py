"""Tables of three or more at which every two bots meet about equally often.

The bots stand in a ring. A pattern is a set of places in it, and turning the pattern once round
the ring gives as many tables as bots, with each bot at the same number of them. How often two bots
meet then depends only on their distance, so it is enough to even out the patterns' distances.
"""

from collections.abc import Iterator, Sequence
from itertools import permutations
from random import Random

TRIES_PER_BOT = 100
LEAST_TRIES = 2000
NEARLY = 0.9


def ring_tables(bots: int, size: int, patterns: int) -> Iterator[tuple[int, ...]]:
    """No table comes twice, provided that there are enough to choose from."""
    for pattern in _Patterns(bots, size, patterns).evened():
        for turn in range(bots):
            yield tuple(sorted((place + turn) % bots for place in pattern))


def topping_up(
    bots: int, size: int, kept: Sequence[Sequence[int]], due: int
) -> Iterator[tuple[int, ...]]:
    """New tables, until every bot has as many as any other, and at least `due`."""
    has, met = [0] * bots, [[0] * bots for _ in range(bots)]
    taken = {frozenset(table) for table in kept}

    def count(table: Sequence[int]) -> None:
        for bot in table:
            has[bot] += 1
        for one, other in permutations(table, 2):
            met[one][other] += 1

    for table in kept:
        count(table)
    due = max(due, *has)
    if min(has) >= NEARLY * due:
        return
    while min(has) < max(due, *has):
        table = list[int]()
        while len(table) < size:  # those with fewest tables, and of them those who have met least
            free = (bot for bot in range(bots) if bot not in table)
            if len(table) == size - 1:
                free = (bot for bot in free if frozenset([*table, bot]) not in taken)
            costs = [(has[bot], sum(met[bot][other] for other in table), bot) for bot in free]
            if not costs:
                return
            table.append(min(costs)[-1])
        taken.add(frozenset(table))
        count(table)
        yield tuple(sorted(table))


class _Patterns:
    def __init__(self, bots: int, size: int, number: int) -> None:
        self._bots = bots
        self._random = Random(0)
        self._distances = [0] * bots
        self._patterns: list[list[int]] = []
        self._shapes: set[tuple[int, ...] | None] = {None}
        while len(self._patterns) < number:
            pattern = sorted(range(bots), key=lambda _: self._random.random())[:size]
            if (shape := self._shape(pattern)) not in self._shapes:
                self._shapes.add(shape)
                self._patterns.append(pattern)
                for length, place in enumerate(pattern):
                    self._count(place, pattern[:length], +1)

    def evened(self) -> list[list[int]]:
        for _ in range(LEAST_TRIES + TRIES_PER_BOT * self._bots):
            pattern = self._patterns[self._below(len(self._patterns))]
            self._try_move(pattern, self._below(len(pattern)), self._below(self._bots))
        return self._patterns

    def _try_move(self, pattern: list[int], position: int, new: int) -> None:
        if new in pattern:
            return
        old, others = pattern[position], pattern[:position] + pattern[position + 1 :]
        change = self._count(old, others, -1) + self._count(new, others, +1)
        if change <= 0 and (shape := self._shape([*others, new])) not in self._shapes:
            self._shapes ^= {self._shape(pattern), shape}
            pattern[position] = new
        else:
            self._count(new, others, -1)
            self._count(old, others, +1)

    def _count(self, place: int, others: list[int], step: int) -> int:
        """Count a place's distances in or out. Returns the change in their sum of squares."""
        change = 0
        for other in others:
            for distance in (place - other, other - place):
                change += 2 * step * self._distances[distance] + 1
                self._distances[distance] += step
        return change

    def _shape(self, pattern: list[int]) -> tuple[int, ...] | None:
        """The same for every turn of a pattern. None if some turn repeats the pattern."""
        turns = {tuple(sorted((p - start) % self._bots for p in pattern)) for start in pattern}
        return min(turns) if len(turns) == len(pattern) else None

    def _below(self, limit: int) -> int:
        return int(self._random.random() * limit)  # only random() is alike in every Python
