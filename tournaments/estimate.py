"""The Bradley-Terry fit that adaptive draws rest on, in natural units and `exact` arithmetic.

Released draws depend on every bit of it. The table's own fit is free to improve; this one is not.
"""

from dataclasses import dataclass

import numpy as np

from tournaments import exact
from tournaments.results import Floats

MOST_STEPS = 100
CLOSE_ENOUGH = 1e-3  # for a step; the next would be about its square


@dataclass(frozen=True)
class Estimate:
    strength: Floats
    chance: Floats
    """At [a, b], that a beats b."""
    covariance: Floats
    """Of the strengths, if every match had cards of its own."""

    @property
    def leads(self) -> Floats:
        return self.strength[:, None] - self.strength


def estimate(points: Floats) -> Estimate:
    """`points[a, b]` is what a scored against b, as `Pairs.points` gives it.

    Each bot also has a draw with a ghost of strength 0, so it needs no result, win or loss.
    """
    games, strength = points + points.T, np.zeros(len(points))
    for _ in range(MOST_STEPS):
        chance, over_ghost = _chances(strength)
        slope = exact.total(points - games * chance) + (0.5 - over_ghost)
        step = exact.solve(_information(games, chance, over_ghost), slope[:, None])[:, 0]
        reach = max(step.max(), 0) - min(step.min(), 0)
        strength = strength + step / (1 + reach / 2)  # a step so shortened cannot overshoot
        if reach < CLOSE_ENOUGH:
            break
    chance, over_ghost = _chances(strength)
    covariance = exact.solve(_information(games, chance, over_ghost), np.eye(len(points)))
    return Estimate(strength, chance, (covariance + covariance.T) / 2)


def of_gaps(covariance: Floats) -> Floats:
    """At [a, b], the variance of a's lead over b."""
    own = covariance.diagonal()
    return np.maximum(own[:, None] + own - 2 * covariance, 0)


def laplacian(links: Floats) -> Floats:
    return np.diag(exact.total(links)) - links


def _chances(strength: Floats) -> tuple[Floats, Floats]:
    odds = exact.exp(strength)
    return odds[:, None] / (odds[:, None] + odds), odds / (odds + 1)


def _information(games: Floats, chance: Floats, over_ghost: Floats) -> Floats:
    return laplacian(games * (chance * chance.T)) + np.diag(over_ghost * (1 - over_ghost))
