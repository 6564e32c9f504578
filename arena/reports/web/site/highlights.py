"""Picks the matches that say most about each bot."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from tournaments.outcomes import MatchKey
from tournaments.results import Floats, Integers, StoredResults, rows_together

SLOWEST_MOVE = "Slowest move"


class Highlight(NamedTuple):
    title: str
    key: MatchKey
    fault: str | None = None
    """The kind of fault that it was picked for."""


class Matches:
    """The matches of complete sets, with a row for each side."""

    def __init__(self, results: StoredResults, turn: Callable[[int], int] = int) -> None:
        """`turn` orders the tables, and so settles which of equal matches is picked."""
        self.results = results
        tables, positions = np.unique(results.table, return_inverse=True)
        self.turns = np.array([turn(int(table)) for table in tables], np.int64)[positions]
        order = np.lexsort((self.turns, results.bot))
        ends = np.cumsum(results.per_bot()).astype(np.int64)
        self.rows_of = dict(zip(results.names, np.split(order, ends[:-1]), strict=True))

    def keys(self, withheld: list[int]) -> Iterator[MatchKey]:
        """Of every match but those of the `withheld` tables, in the tables' turn."""
        results = self.results
        rows = np.flatnonzero((results.side == 0) & ~np.isin(results.table, withheld))
        return map(results.key, rows[np.argsort(self.turns[rows], kind="stable")])

    def show_that_lowest_wins(self) -> bool:
        """For a game whose file is not run: whether the better place always has the lower score."""
        rank, score = self.results.rank, self.results.score
        agree = [
            (rank[one] - rank[other]) * (score[one] - score[other])
            for one, other in rows_together(self.results.match)
        ]
        return any((each > 0).any() for each in agree) and not any((e < 0).any() for e in agree)

    def best_of_others(self, values: Floats) -> Floats:
        best = np.full(len(values), np.nan)
        for one, other in rows_together(self.results.match):
            best[one] = np.fmax(best[one], values[other])
            best[other] = np.fmax(best[other], values[one])
        return best


class Picker:
    """It picks no match of the `withheld` tables."""

    def __init__(
        self,
        matches: Matches,
        ratings: Mapping[str, float | None],
        lowest_wins: bool,
        withheld: list[int],
    ) -> None:
        results = matches.results
        merit = results.score * (-1 if lowest_wins else 1)
        self._matches, self._withheld = matches, np.isin(results.table, withheld)
        self._margin = merit - matches.best_of_others(merit)
        self._rating = np.array([ratings[name] for name in results.names], float)[results.bot]
        self._strongest = matches.best_of_others(self._rating)
        self._winner = matches.best_of_others(np.where(results.rank == 1, self._rating, np.nan))

    def pick(self, bot: str, faults: Mapping[str, MatchKey], most: int) -> list[Highlight]:
        """Most telling first, each match once. `faults` has the bot's first of each kind."""
        faulty = [Highlight(f"First {kind} fault", key, kind) for kind, key in faults.items()]
        rows = self._matches.rows_of[bot]
        played = list(self._by_play(rows[~self._withheld[rows]]))
        picks: dict[MatchKey, Highlight] = {}
        for highlight in (*faulty[:1], *played[:2], *faulty[1:], *played[2:]):
            picks.setdefault(highlight.key, highlight)
        return list(picks.values())[:most]

    def _by_play(self, rows: Integers) -> Iterator[Highlight]:
        rank, margin = self._matches.results.rank, self._margin
        rows = rows[~np.isnan(margin[rows])]  # a forfeit says nothing about anyone's play
        lost = rows[rank[rows] > 1]
        won = rows[(rank[rows] == 1) & np.isnan(self._winner[rows])]
        upset = lost[self._winner[lost] < self._rating[lost]]
        slowest = self._matches.results.slowest_us
        for title, among, orders in (
            ("Heaviest defeat", lost, (-rank[lost], margin[lost])),
            ("Best win", won, (-self._strongest[won], -margin[won])),
            ("Upset by a weaker bot", upset, (self._winner[upset], margin[upset])),
            ("Closest match", rows, (np.abs(margin[rows]),)),
            (SLOWEST_MOVE, rows, (-slowest[rows],)),
        ):
            if len(among):
                yield Highlight(
                    title, self._matches.results.key(among[np.lexsort(orders[::-1])[0]])
                )
