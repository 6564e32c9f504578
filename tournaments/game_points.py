"""Ratings in game points, by margin or by score, and what a forfeit does. See docs/ratings.md.

A forfeit might hide a loss of any size, so no number of points can be its price. Bots are placed
by their share of forfeits first, and only then by points. Here more points are always better.
"""

from dataclasses import replace

import numpy as np

from tournaments.least_squares import fit_margins, fit_scores
from tournaments.measure import Measure
from tournaments.ratings import Pool, Rating, half_width, linked, overlay, variance_of_gaps
from tournaments.results import Flags, Floats, Integers, Results
from tournaments.rounds import LEVEL_DIGITS

LEVEL = 10.0**-LEVEL_DIGITS


def rate_points(results: Results, measure: Measure) -> list[Pool]:
    """The pools are those that the same results give by wins."""
    filled, clean = with_forfeits_filled(results, measure), forfeit_shares(results) == 0
    pools = _rate(filled, measure, clean)
    # A bot can choose which matches to forfeit, so those that it finished are no fair sample
    # either. Its opponents are rated without that table, if the other tables link them.
    lineups = filled.lineups()[filled.match]
    spoilt = np.isin(lineups, lineups[filled.forfeit])
    for part in _rate(filled.only(~spoilt), measure, clean) if spoilt.any() else ():
        own = np.flatnonzero(clean[part.bots])
        for pool in pools:
            if np.array_equal(pool.bots[clean[pool.bots]], part.bots[own]):
                ratings = [part.ratings[place] for place in own]
                variance = part.gap_variance[np.ix_(own, own)]
                kept = Pool(part.bots[own], ratings, variance, part.sets[own])
                overlay(pool, np.flatnonzero(clean[pool.bots]), kept)
    return pools


def with_forfeits_filled(results: Results, measure: Measure) -> Results:
    """A forfeit gets the worst score seen, and a side that it left without one gets the best."""
    scores = measure.sign * results.score
    seen = scores[~results.forfeit & ~np.isnan(scores)]
    worst, best = (seen.min(), seen.max()) if len(seen) else (0.0, 0.0)
    filled = np.where(results.forfeit, worst, np.where(np.isnan(scores), best, scores))
    return replace(results, score=filled)


def forfeit_shares(results: Results) -> Floats:
    return results.per_bot(results.forfeit) / np.maximum(results.per_bot(), 1)


def bots_above(shares: Floats, points: Floats) -> Integers:
    """How many are placed above each. Points that differ by rounding alone are level."""
    fewer, as_many = shares < shares[:, None], shares == shares[:, None]
    return np.asarray((fewer | as_many & (points > points[:, None] + LEVEL)).sum(axis=1))


def _rate(results: Results, measure: Measure, clean: Flags) -> list[Pool]:
    results = results.only(np.bincount(results.match, ~results.forfeit)[results.match] > 0)
    scored, pools = results.pairs().points(), []
    for bots in linked(scored + scored.T > 0):
        own = results.only(np.isin(results.bot, bots))
        own = replace(own, names=[own.names[b] for b in bots], bot=np.searchsorted(bots, own.bot))
        centre = clean[bots] | (clean[bots].sum() < 2)
        figures, covariance = (
            fit_margins(own, centre) if measure.by == "margin" else fit_scores(own)
        )
        sets = np.bincount(np.unique(own.set * len(bots) + own.bot) % len(bots))
        ratings = [
            Rating(float(figures[i]), half_width(covariance[i, i], int(sets[i])), None, True)
            for i in range(len(bots))
        ]
        pools.append(Pool(bots, ratings, variance_of_gaps(covariance), sets))
    return pools
