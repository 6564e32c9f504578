"""Ratings on the Elo scale, with intervals that treat each set as one observation."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from tournaments import bradley_terry
from tournaments.results import Flags, Floats, Integers, Pairs
from tournaments.student_t import t_975

ELO = 400 / math.log(10)
CENTRE = 1500
PRIOR = 1.0
FLOOR = 0.5  # added to each bot's scatter, or a lopsided result would look exact
WELL_KNOWN = 0.2  # of the median bot's information


@dataclass(frozen=True)
class Rating:
    rating: float
    margin: float | None
    """Half the width of the 95% interval."""
    bound: str | None
    in_centre: bool


@dataclass(frozen=True)
class Pool:
    """Bots that are linked by results, and so can be compared."""

    bots: Integers
    ratings: list[Rating]
    gap_variance: Floats
    """Of the difference between each two ratings, in the order of `bots`."""
    sets: Integers
    """How many each bot has played."""


def rate(pairs: Pairs, broken: Flags, prior: float = PRIOR, floor: float = FLOOR) -> list[Pool]:
    """The pools, largest first. `broken` marks the bots that forfeit most of their matches.

    With no prior, a bot whose rating would be infinite is in no pool.
    """
    if not prior:
        pairs = _with_finite_gaps(pairs)
    pools = _rate_together(pairs, broken, prior, floor)
    # Beating a bot that never plays says nothing, but its draw with the ghost would tug at
    # any rating that is itself only a bound. So the others are rated without it.
    absent = broken & (pairs.points()[:, ~broken].sum(axis=1) == 0)
    if absent.any():
        for part in _rate_together(pairs.without(absent), broken, prior, floor):
            for pool in pools:
                if np.array_equal(pool.bots[~absent[pool.bots]], part.bots):
                    overlay(pool, np.flatnonzero(~absent[pool.bots]), part)
    return pools


def _with_finite_gaps(pairs: Pairs) -> Pairs:
    """Two bots are a finite gap apart only if a chain of scores leads from each to the other."""
    reach = (pairs.points() > 0).astype(np.float32)
    for _ in range(pairs.bots.bit_length()):
        reach = np.minimum(reach + reach @ reach, 1)
    return pairs.only((reach * reach.T > 0)[pairs.one, pairs.other])


def overlay(pool: Pool, positions: Integers, part: Pool) -> None:
    pool.gap_variance[np.ix_(positions, positions)] = part.gap_variance
    pool.sets[positions] = part.sets
    for position, rating in zip(positions, part.ratings, strict=True):
        pool.ratings[position] = replace(rating, bound=pool.ratings[position].bound)


def _rate_together(pairs: Pairs, broken: Flags, prior: float, floor: float) -> list[Pool]:
    points = pairs.points()
    pools = sorted(linked(points + points.T > 0), key=len, reverse=True)
    strength = np.zeros(pairs.bots)
    for bots in pools:
        strength[bots] = bradley_terry.fit(points[np.ix_(bots, bots)], prior)
    scatter, sets = bradley_terry.set_scatter(pairs, strength)
    rated = []
    for bots in pools:
        among = np.ix_(bots, bots)
        own, fitted = points[among], strength[bots]
        centre = _centre(own, fitted, broken[bots])
        centring = np.eye(len(bots)) - centre / centre.sum()
        spread = ELO * centring @ np.linalg.inv(bradley_terry.information(own, fitted, prior))
        covariance = spread @ (scatter[among] + floor * np.eye(len(bots))) @ spread.T
        elo = CENTRE + ELO * centring @ fitted
        ratings = [
            Rating(
                rating=float(elo[i]),
                margin=half_width(covariance[i, i], int(sets[bot])),
                bound=bound_of(own[i].sum(), own[:, i].sum()),
                in_centre=bool(centre[i]),
            )
            for i, bot in enumerate(bots)
        ]
        rated.append(Pool(bots, ratings, variance_of_gaps(covariance), sets[bots].astype(np.int64)))
    return rated


def variance_of_gaps(covariance: Floats) -> Floats:
    variance = np.diag(covariance)
    return np.asarray(np.maximum(variance[:, None] + variance - 2 * covariance, 0))


def linked(met: Flags) -> Iterator[Integers]:
    unplaced = met.any(axis=1)
    while unplaced.any():
        pool = np.arange(len(met)) == unplaced.argmax()
        while (grown := pool | met[pool].any(axis=0)).sum() > pool.sum():
            pool = grown
        unplaced &= ~pool
        yield np.flatnonzero(pool)


def _centre(points: Floats, strength: Floats, broken: Flags) -> Flags:
    """The bots whose mean is 1500. One whose place is vague would blur every other interval."""
    centre = np.ones(len(points), bool)

    def leave_out(bots: Flags) -> None:
        if (centre & ~bots).sum() >= 2:
            centre[bots] = False

    leave_out(broken)
    scored, conceded = points[:, centre].sum(axis=1), points[centre].sum(axis=0)
    before = centre.sum()
    leave_out((scored == 0) | (conceded == 0))
    if centre.sum() == before:
        leave_out(scored == 0)
    among = points * np.outer(centre, centre)
    known = np.diag(bradley_terry.information(among, strength, prior=1e-9))
    leave_out(known < WELL_KNOWN * np.median(known[centre]))
    return centre


def half_width(variance: float, sets: int) -> float | None:
    """Of the 95% interval."""
    if sets < 2:
        return None
    return t_975(sets - 1) * math.sqrt(max(variance, 0) * sets / (sets - 1))


def bound_of(scored: float, conceded: float) -> str | None:
    return "at most" if not scored else "at least" if not conceded else None
