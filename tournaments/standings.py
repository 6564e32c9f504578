"""The ranking, and how each two bots did against each other."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from tournaments.gaps import Gap
from tournaments.ratings import CENTRE, PRIOR, Pool, bound_of, half_width, rate
from tournaments.results import Results
from tournaments.rounds import LEVEL_DIGITS


@dataclass(frozen=True)
class Points:
    """A bot's margin or score in game points a match, with its 95% interval."""

    value: float | None
    low: float | None
    high: float | None
    forfeits: int


@dataclass(frozen=True, kw_only=True)
class Standing:
    """A bot with no result against another is unrated: it has no rank, rating or pool.

    So is one whose rating is infinite for want of a prior, but it may have a `bound`.
    """

    rank: int | None = None
    bot: str
    rating: float | None = None
    low: float | None = None
    high: float | None = None
    matches: int
    wins: int
    draws: int
    losses: int
    mean_score: float | None
    faults: Mapping[str, int] = field(default_factory=dict)
    bound: str | None = None
    pool: int | None = None
    separated: bool | None = None
    """From the next bot of its pool; None for the last."""
    more_sets: int | None = None
    """At each of their tables, to separate the two if their gap stays as it is."""
    points: Points | None = field(default=None, metadata={"if_set": True})
    """Only in a ranking by margin or score. `rating` is an Elo even then."""
    in_centre: bool | None = field(default=None, repr=False)
    """Whether it is among the bots whose ratings average 1500."""


@dataclass(frozen=True)
class Meeting:
    """How often a bot finished above, level with and below an opponent."""

    bot: str
    opponent: str
    wins: int
    draws: int
    losses: int
    chance_stronger: float | None


class Ranking:
    """`rows` is by pool, then best first, then by name.

    The unrated come last, but for those infinitely far ahead. If `anchor` is rated, it is fixed
    at 1500, and the intervals in its pool are of the gap to it.
    """

    def __init__(self, results: Results, prior: float = PRIOR, anchor: str | None = None) -> None:
        self._names, self._pairs = results.names, results.pairs()
        self._numbers = {name: bot for bot, name in enumerate(results.names)}
        broken = 2 * results.per_bot(results.forfeit) > results.per_bot()
        pools = self._take(rate(self._pairs, broken, prior))
        self._tables = results.tables_per_bot()
        counts = {row.bot: row for row in tallies(results)}
        self.rows: list[Standing] = []
        for number, pool in enumerate(pools, 1):
            rows = sorted(self._rated(pool, counts, anchor), key=lambda row: (row.rank, row.bot))
            rows[:-1] = [self._beside(row, below) for row, below in pairwise(rows)]
            self.rows += [replace(row, pool=number) for row in rows]
        points = self._pairs.points()
        for name in sorted(counts.keys() - self._places.keys()):
            scored, conceded = points[self._numbers[name]], points[:, self._numbers[name]]
            bound = bound_of(scored.sum(), conceded.sum()) if (scored + conceded).any() else None
            self.rows.append(replace(counts[name], bound=bound))
        self.rows.sort(key=lambda row: not (row.rating is None and row.bound == "at least"))

    def gap(self, bot: str, other: str) -> Gap | None:
        """How far `bot` leads `other`. None unless they are in one pool."""
        if bot not in self._places or other not in self._places:
            return None
        (pool, a), (other_pool, b) = self._places[bot], self._places[other]
        if pool is not other_pool:
            return None
        lead = pool.ratings[a].rating - pool.ratings[b].rating
        return Gap(lead, float(pool.gap_variance[a, b]), int(min(pool.sets[a], pool.sets[b])))

    def meetings(self) -> Iterator[Meeting]:
        """Each bot against each that it has met or shares a pool with, in the order of `rows`."""
        pairs = self._pairs
        wins = pairs.tally(pairs.score == 1, pairs.score == 0).astype(int).tolist()
        draws = pairs.tally(pairs.score == 0.5, pairs.score == 0.5).astype(int).tolist()
        order = [(self._numbers[row.bot], row.bot) for row in self.rows]
        # A chance is slow to work out, and the lower row's is the rest of the upper row's.
        chances: list[list[float | None]] = [[] for _ in order]
        pools = [self._places.get(bot, (None,))[0] for _, bot in order]
        for row, (a, bot) in enumerate(order):
            for column, (b, opponent) in enumerate(order):
                pooled = a != b and pools[row] is not None and pools[row] is pools[column]
                chance = chances[row][column] if column < row else None
                if column > row:
                    chance = gap.chance() if (gap := self.gap(bot, opponent)) else None
                    chances[column].append(None if chance is None else round(1 - chance, 4))
                if pooled or wins[a][b] or draws[a][b] or wins[b][a]:
                    yield Meeting(bot, opponent, wins[a][b], draws[a][b], wins[b][a], chance)

    def _take(self, pools: list[Pool]) -> list[Pool]:
        """Gaps are then those of these pools. Gives them in the table's order."""
        pools.sort(key=lambda pool: (-len(pool.bots), min(self._names[bot] for bot in pool.bots)))
        self._places = {
            self._names[bot]: (pool, place) for pool in pools for place, bot in enumerate(pool.bots)
        }
        return pools

    def _rated(
        self, pool: Pool, counts: dict[str, Standing], anchor: str | None
    ) -> Iterator[Standing]:
        levels = [round(rating.rating, LEVEL_DIGITS) for rating in pool.ratings]
        for bot, rating, level in zip(pool.bots, pool.ratings, levels, strict=True):
            value, margin = rating.rating, rating.margin
            gap = None if anchor is None else self.gap(self._names[bot], anchor)
            if gap:
                value, margin = CENTRE + gap.lead, half_width(gap.variance, gap.sets)
            yield replace(
                counts[self._names[bot]],
                rank=1 + sum(other > level for other in levels),
                rating=round(value, 1),
                low=None if margin is None else round(value - margin, 1),
                high=None if margin is None else round(value + margin, 1),
                bound=rating.bound,
                in_centre=None if gap else rating.in_centre,
            )

    def _beside(self, row: Standing, below: Standing) -> Standing:
        if (gap := self.gap(row.bot, below.bot)) is None:
            return row
        pool, _ = self._places[row.bot]
        _, tables = min(
            (pool.sets[self._places[name][1]], self._tables[self._numbers[name]])
            for name in (row.bot, below.bot)
        )
        return replace(row, separated=gap.is_clear(), more_sets=gap.more_sets(int(tables)))


def standings(results: Results, prior: float = PRIOR, anchor: str | None = None) -> list[Standing]:
    return Ranking(results, prior, anchor).rows


def tallies(results: Results) -> Iterator[Standing]:
    """A win is sole first place, a draw is shared first place, and all else is a loss."""
    first = (results.rank == 1) & ~results.forfeit
    shared = np.bincount(results.match, first)[results.match] > 1
    columns = (results.per_bot(), results.per_bot(first & ~shared), results.per_bot(first & shared))
    counts = (column.astype(int).tolist() for column in columns)
    for bot, mean, played, wins, draws in zip(
        results.names, results.mean_scores(), *counts, strict=True
    ):
        yield Standing(
            bot=bot,
            matches=played,
            wins=wins,
            draws=draws,
            losses=played - wins - draws,
            mean_score=mean and round(mean, 2),
        )
