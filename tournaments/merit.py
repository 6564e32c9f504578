"""The numbers that order bots between rounds. `scored` is `results.pairs().points()`."""

from collections.abc import Sequence

import numpy as np

from tournaments import bradley_terry
from tournaments.game_points import bots_above, forfeit_shares, rate_points, with_forfeits_filled
from tournaments.measure import Measure
from tournaments.ratings import ELO, PRIOR
from tournaments.results import Floats, Results


def strengths(names: Sequence[str], scored: Floats) -> dict[str, float]:
    """For `swiss`: each bot's Elo above the ghost, and 0 for a bot with no result.

    Unlike the table's ratings, these compare across the many small pools of the early rounds.
    """
    return dict(zip(names, (ELO * bradley_terry.fit(scored, PRIOR)).tolist(), strict=True))


def points(names: Sequence[str], scored: Floats) -> dict[str, float]:
    """For `knockout`: the sum of each bot's results against the others at its tables."""
    return dict(zip(names, scored.sum(axis=1).tolist(), strict=True))


def places_by_points(results: Results, measure: Measure) -> dict[str, float]:
    """In place of `strengths`: minus the number of bots above each, whatever their pools."""
    rated = {
        bot: rating.rating
        for pool in rate_points(results, measure)
        for bot, rating in zip(pool.bots.tolist(), pool.ratings, strict=True)
    }
    middle = float(np.mean([*rated.values()] or [0]))
    figures = np.array([rated.get(bot, middle) for bot in range(len(results.names))])
    above = bots_above(forfeit_shares(results), figures)
    return dict(zip(results.names, (-above).astype(float).tolist(), strict=True))


def leads(results: Results, measure: Measure) -> dict[str, float]:
    """In place of `points`: each bot's mean lead over the others at its one table.

    That is the order of their mean scores too. Bots that forfeit more often than others there
    are put a point behind the last of those, unless they are further behind already.
    """
    scores, match = with_forfeits_filled(results, measure).score, results.match
    others = (np.bincount(match, scores)[match] - scores) / (np.bincount(match)[match] - 1)
    figures = results.per_bot(scores - others) / np.maximum(results.per_bot(), 1)
    shares, table = forfeit_shares(results), np.zeros(len(figures), np.int64)
    table[results.bot] = results.lineups()[match]
    for share, its_table in sorted({*zip(shares[shares > 0], table[shares > 0], strict=True)}):
        there = table == its_table
        level, last = (
            there & (shares == share),
            figures[there & (shares < share)].min(initial=np.inf),
        )
        figures[level] -= max(0, figures[level].max() - last + 1)
    return dict(zip(results.names, figures.tolist(), strict=True))
