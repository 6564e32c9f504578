"""Results as columns of numbers, and the results between pairs of bots that they imply."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tournaments.outcomes import MatchKey
from tournaments.store import Store

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

MOST_DENSE_CELLS = 2_000_000


@dataclass(frozen=True)
class Results:
    """A row for each side of each match. A match's rows are together.

    `bot` is a position in `names`; `match` and `set` are numbers from 0. The matches of a set have
    the same cards, so a set is one observation, at however many tables it was played.
    """

    names: Sequence[str]
    match: Integers
    set: Integers
    bot: Integers
    rank: Integers
    forfeit: Flags
    score: Floats
    """NaN where there is none."""

    def per_bot(self, values: NDArray[Any] | None = None) -> Floats:
        """The sum of a column for each bot; by default, its number of matches."""
        return np.bincount(self.bot, values, len(self.names)).astype(float)

    @property
    def matches(self) -> int:
        return int(self.match.max(initial=-1)) + 1

    def mean_scores(self) -> list[float | None]:
        totals, counts = (
            self.per_bot(np.nan_to_num(self.score)),
            self.per_bot(~np.isnan(self.score)),
        )
        return [float(t / n) if n else None for t, n in zip(totals, counts, strict=True)]

    def lineups(self) -> Integers:
        """For each match, a hash of who was there."""
        keys = np.random.default_rng(0).integers(2**62, size=len(self.names))
        lineups = np.zeros(self.matches, np.int64)
        np.add.at(lineups, self.match, keys[self.bot])
        return lineups

    def only(self, rows: Flags) -> "Results":
        """Some whole matches."""
        match = _number(self.match[rows, None])
        sets, bot, rank = (column[rows] for column in (self.set, self.bot, self.rank))
        return Results(self.names, match, sets, bot, rank, self.forfeit[rows], self.score[rows])

    def tables_per_bot(self) -> Floats:
        """How many sets each bot would gain from one more at every table."""
        tables = self.lineups()
        first = np.zeros(len(tables), bool)
        first[np.unique(tables, return_index=True)[1]] = True
        table_of_set = np.zeros(self.set.max(initial=-1) + 1, np.int64)
        table_of_set[self.set] = tables[self.match]
        if (table_of_set[self.set] != tables[self.match]).any():  # the tables share their sets
            return np.ones(len(self.names))
        return self.per_bot(first[self.match])

    def pairs(self) -> "Pairs":
        """Every two sides of a match give a result, unless both forfeited."""
        none = np.zeros(0, np.int64)
        rows = list(rows_together(self.match)) or [(none, none)]
        one, other = (np.concatenate(column) for column in zip(*rows, strict=True))
        counted = ~(self.forfeit[one] & self.forfeit[other])
        one, other = one[counted], other[counted]
        place = np.where(self.forfeit, np.iinfo(np.int64).max, self.rank)
        score = (place[one] < place[other]) + 0.5 * (place[one] == place[other])
        weight = 2 / np.bincount(self.match)[self.match[one]]
        return Pairs(len(self.names), self.bot[one], self.bot[other], score, weight, self.set[one])


@dataclass(frozen=True)
class StoredResults(Results):
    """A run's results, with each match's key and each side's timing."""

    table: Floats
    set_number: Floats
    rotation: Floats
    side: Floats
    moves: Floats
    time_us: Floats
    slowest_us: Floats

    def key(self, row: int) -> MatchKey:
        return MatchKey(int(self.table[row]), int(self.set_number[row]), int(self.rotation[row]))

    def part(self, rows: Flags, names: Sequence[str]) -> "StoredResults":
        """Some whole sets, as the results of the bots in `names` alone."""
        own = replace(self, **{key: c[rows] for key, c in vars(self).items() if key != "names"})
        place = {name: number for number, name in enumerate(names)}
        bot = np.array([place.get(name, -1) for name in self.names], np.int64)[own.bot]
        match, sets = _renumbered(own.match), _renumbered(own.set)
        return replace(own, names=names, match=match, set=sets, bot=bot)


@dataclass(frozen=True)
class Pairs:
    """Results between two bots: `score` is what `one` got, 1, 1/2 or 0."""

    bots: int
    one: Integers
    other: Integers
    score: Floats
    weight: Floats
    set: Integers

    def tally(self, of_one: NDArray[Any], of_other: NDArray[Any]) -> Floats:
        """A matrix: at [a, b], the sum of what a got in its results against b."""
        size = self.bots
        forward = np.bincount(self.one * size + self.other, of_one, size * size)
        backward = np.bincount(self.other * size + self.one, of_other, size * size)
        return (forward + backward).astype(float).reshape(size, size)

    def without(self, bots: Flags) -> "Pairs":
        return self.only(~(bots[self.one] | bots[self.other]))

    def only(self, kept: Flags) -> "Pairs":
        one, other = self.one[kept], self.other[kept]
        return Pairs(self.bots, one, other, self.score[kept], self.weight[kept], self.set[kept])

    def points(self) -> Floats:
        return self.tally(self.weight * self.score, self.weight * (1 - self.score))


def rows_together(groups: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Each two positions that are in one group, once. Equal values must be adjacent."""
    for distance in range(1, len(groups)):
        earlier = np.flatnonzero(groups[:-distance] == groups[distance:])
        if not len(earlier):
            return
        yield earlier, earlier + distance


def scatter_by_set(
    sets: Integers, parts: Integers, values: Floats, size: int
) -> tuple[Floats, Floats]:
    """The sum over sets of g g', where g has a set's total for each part; and each part's sets."""
    cells, position = np.unique(sets * size + parts, return_inverse=True)
    totals = np.bincount(position, values)
    sets, parts = np.divmod(cells, size)
    counts = np.bincount(parts, minlength=size).astype(float)
    if (rows := int(sets.max(initial=0)) + 1) * size <= MOST_DENSE_CELLS:  # as with common cards
        dense = np.bincount(cells, totals, rows * size).reshape(rows, size).astype(float)
        return dense.T @ dense, counts
    crossed = np.zeros(size * size)
    for one, other in rows_together(sets):
        products = totals[one] * totals[other]
        crossed += np.bincount(parts[one] * size + parts[other], products, size**2)
    half = crossed.reshape(size, size)
    return half + half.T + np.diag(np.bincount(parts, totals**2, size)), counts


def load_results(store: Store) -> StoredResults:
    """The complete sets of a run's active bots."""
    rows: NDArray[Any] = np.fromiter(store.result_rows(), (float, 11))  # a missing score is NaN
    sets, matches = _number(rows[:, :2]), _number(rows[:, :3])
    complete = np.bincount(sets)[sets] == np.bincount(matches)[matches] ** 2
    if not complete.all():
        rows = rows[complete]
        sets, matches = _number(rows[:, :2]), _number(rows[:, :3])
    table, number, rotation, side, bot, rank, forfeit, score, moves, time_us, slowest_us = rows.T
    if (plan := store.plan()).has_common_cards:
        cards = {t.id: plan.common_cards(t.stage, t.round) for t in store.tables()}
        sets = _renumbered(_looked_up(cards, table) * 2**32 + number.astype(np.int64))
    active = sorted(store.active_bots().items())
    position = _looked_up({each.id: place for place, (_, each) in enumerate(active)}, bot)
    return StoredResults(
        names=[name for name, _ in active],
        match=matches,
        set=sets,
        bot=position,
        rank=rank.astype(np.int64),
        forfeit=forfeit > 0,
        score=score,
        table=table,
        set_number=number,
        rotation=rotation,
        side=side,
        moves=moves,
        time_us=time_us,
        slowest_us=slowest_us,
    )


def _looked_up(values: dict[int, int], keys: Floats) -> Integers:
    lookup = np.zeros(int(max([*values, keys.max(initial=0)])) + 1, np.int64)
    lookup[list(values)] = list(values.values())
    return lookup[keys.astype(np.int64)]


def _renumbered(labels: Integers) -> Integers:
    return np.unique(labels, return_inverse=True)[1]


def _number(keys: Floats | Integers) -> Integers:
    """Number the runs of equal rows from 0."""
    changes = np.zeros(len(keys), np.int64)
    changes[1:] = (keys[1:] != keys[:-1]).any(axis=1)
    return np.cumsum(changes)
