"""The ranking by margin or by score."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from tournaments.game_points import LEVEL, bots_above, forfeit_shares, rate_points
from tournaments.gaps import Gap
from tournaments.measure import Measure
from tournaments.ratings import PRIOR, Pool, half_width
from tournaments.results import Results
from tournaments.standings import Points, Ranking, Standing

DIGITS = 3


class PointsRanking(Ranking):
    """Places, leads and chances go by `points`. Each row keeps its Elo, which is still of wins.

    If `anchor` is rated, the points in its pool are the difference from it.
    """

    def __init__(self, results: Results, measure: Measure, anchor: str | None = None) -> None:
        self._shares: dict[str, float] = {}
        super().__init__(results, PRIOR, anchor)
        self._shares = dict(zip(self._names, forfeit_shares(results).tolist(), strict=True))
        self._forfeits = results.per_bot(results.forfeit).astype(int).tolist()
        self._sign = measure.sign if measure.by == "score" else 1
        self._has_scores = not np.isnan(results.score).all()
        pools = self._take(rate_points(results, measure))
        by_wins = {row.bot: replace(row, separated=None, more_sets=None) for row in self.rows}
        self.rows = []
        for pool in pools:
            rows = sorted(self._placed(pool, by_wins, anchor), key=lambda row: (row.rank, row.bot))
            rows[:-1] = [self._beside(row, below) for row, below in pairwise(rows)]
            self.rows += rows
        for name in sorted(by_wins.keys() - self._places.keys()):
            forfeits = self._forfeits[self._numbers[name]]
            self.rows.append(replace(by_wins[name], points=Points(None, None, None, forfeits)))

    def gap(self, bot: str, other: str) -> Gap | None:
        """None, too, if forfeits decide which is above."""
        gap = super().gap(bot, other) if self._shares.get(bot) == self._shares.get(other) else None
        return gap._replace(lead=0.0) if gap and abs(gap.lead) <= LEVEL else gap

    def _placed(
        self, pool: Pool, by_wins: dict[str, Standing], anchor: str | None
    ) -> Iterator[Standing]:
        shares = np.array([self._shares[self._names[bot]] for bot in pool.bots])
        above = bots_above(shares, np.array([rating.rating for rating in pool.ratings])).tolist()
        for bot, rating, others in zip(pool.bots, pool.ratings, above, strict=True):
            value, reach = rating.rating, rating.margin
            if gap := None if anchor is None else super().gap(self._names[bot], anchor):
                value, reach = gap.lead, half_width(gap.variance, gap.sets)
            points = self._points(self._sign * value, reach, self._forfeits[bot])
            yield replace(by_wins[self._names[bot]], rank=1 + others, points=points)

    def _points(self, value: float, reach: float | None, forfeits: int) -> Points:
        if not self._has_scores:
            return Points(None, None, None, forfeits)
        if reach is None:
            return Points(_rounded(value), None, None, forfeits)
        return Points(_rounded(value), _rounded(value - reach), _rounded(value + reach), forfeits)


def ranking_by(
    measure: Measure, results: Results, prior: float = PRIOR, anchor: str | None = None
) -> Ranking:
    if measure.in_points:
        return PointsRanking(results, measure, anchor)
    return Ranking(results, prior, anchor)


def _rounded(value: float) -> float:
    return round(value, DIGITS) + 0.0  # adding 0.0 turns -0.0 into it
