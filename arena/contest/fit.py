"""The Bradley-Terry fit of a run, for thousands of versions of which few pairs have met.

It needs only a row of sums for each such pair. Strengths are in natural units, by version id.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tournaments.bradley_terry import MOST_STEPS, win_chance
from tournaments.ratings import ELO, FLOOR, PRIOR
from tournaments.results import Flags, Floats, Integers

SETTLED = 1e-3  # for a step; the next would be about its square
SOLVED = 1e-4
MOST_ITERATIONS = 500


@dataclass(frozen=True)
class Links:
    """Each pair that has met: what each of the two scored, and how much their sets scatter."""

    one: Integers
    other: Integers
    scored: Floats
    conceded: Floats
    scatter: Floats

    def only(self, kept: Flags) -> "Links":
        return self if kept.all() else Links(*(column[kept] for column in vars(self).values()))

    def plus(self, more: "Links") -> "Links":
        """Both are in the order of their pairs, with the lower id first."""
        keys, added = (links.one * 2**32 + links.other for links in (self, more))
        new = np.append(keys, -1)[places := np.searchsorted(keys, added)] != added
        total = Links(*(np.insert(column, places[new], 0) for column in vars(self).values()))
        places += np.cumsum(new) - new
        total.one[places], total.other[places] = more.one, more.other
        total.scored[places] += more.scored
        total.conceded[places] += more.conceded
        total.scatter[places] += more.scatter
        return total

    def sums(self, of_one: Floats, of_other: Floats, size: int) -> Floats:
        """For each version."""
        total = np.bincount(self.one, of_one, size) + np.bincount(self.other, of_other, size)
        return total.astype(float)


def fit(links: Links, start: Floats) -> Floats:
    """By Newton's method. Each version also has a draw with a ghost of strength 0."""
    strength, games = start, links.scored + links.conceded
    for _ in range(MOST_STEPS):
        surprise = links.scored - games * win_chance(strength[links.one] - strength[links.other])
        slope = links.sums(surprise, -surprise, len(start)) + PRIOR * (0.5 - win_chance(strength))
        known = Information(links, strength)
        step = _solve(known.times, known.own, slope)
        if np.abs(step).max() < SETTLED:
            return strength + step
        before = _log_likelihood(links, strength)
        while _log_likelihood(links, strength + step) < before - 1e-12 * abs(before):
            step /= 2
        strength = strength + step
    return strength


class Information:
    """The negated Hessian of the log-likelihood: `own` is its diagonal."""

    def __init__(self, links: Links, strength: Floats) -> None:
        chance = win_chance(strength[links.one] - strength[links.other])
        self.links, self.shared = links, (links.scored + links.conceded) * chance * (1 - chance)
        self.ghost = PRIOR * win_chance(strength) * win_chance(-strength) + 1e-12
        self.own = links.sums(self.shared, self.shared, len(strength)) + self.ghost

    def times(self, vector: Floats) -> Floats:
        pull = self.shared * (vector[self.links.one] - vector[self.links.other])
        return self.links.sums(pull, -pull, len(vector)) + self.ghost * vector


class Field(NamedTuple):
    """The versions that play, by their positions among themselves."""

    points: Floats
    covariance: Floats
    """Of the strengths, if every match had cards of its own."""
    clustered: Floats
    """Of the ratings less their centre, in Elo, with each set as one observation."""


def field_of(known: Information, playing: Integers, centre: Flags) -> Field:
    """A result against a retired version counts for as much as that one is known from others."""
    links, size = known.links, len(playing)
    position = np.full(len(known.own), size)  # the last row and column stand for all the retired
    position[playing] = np.arange(size)
    one, other = position[links.one], position[links.other]
    retired = np.where(one == size, links.one, links.other)
    worth = np.where((one == size) | (other == size), 1 - known.shared / known.own[retired], 1)

    def matrix(forward: Floats, backward: Floats) -> Floats:
        cells = np.bincount(one * (size + 1) + other, forward, (size + 1) ** 2).astype(float)
        cells += np.bincount(other * (size + 1) + one, backward, (size + 1) ** 2)
        return cells.reshape(size + 1, size + 1)[:size]

    def laplacian(weights: Floats) -> Floats:
        between = matrix(weights * worth, weights * worth)
        whole: Floats = np.diag(between.sum(axis=1)) - between[:, :size]
        return whole

    information = laplacian(known.shared) + np.diag(known.ghost[playing])
    covariance = np.linalg.inv(information).astype(float)
    spread = ELO * (covariance - covariance[centre].sum(axis=0) / max(1, centre.sum()))
    clustered = spread @ (laplacian(links.scatter) + FLOOR * np.eye(size)) @ spread.T
    return Field(matrix(links.scored, links.conceded)[:, :size], covariance, clustered)


def _solve(times: Callable[[Floats], Floats], diagonal: Floats, right: Floats) -> Floats:
    """By conjugate gradients."""
    solution, rest = np.zeros(len(right)), right.copy()
    direction = rest / diagonal
    error = first_error = rest @ direction
    for _ in range(MOST_ITERATIONS):
        if error <= SOLVED**2 * first_error:
            break
        image = times(direction)
        length = error / (direction @ image)
        solution += length * direction
        rest -= length * image
        before, error = error, rest @ (rest / diagonal)
        direction = rest / diagonal + error / before * direction
    return solution


def _log_likelihood(links: Links, strength: Floats) -> float:
    lead = strength[links.one] - strength[links.other]
    real = (links.scored + links.conceded) @ np.logaddexp(0, lead) - links.scored @ lead
    ghost = PRIOR / 2 * (np.logaddexp(0, strength) + np.logaddexp(0, -strength)).sum()
    return -float(real + ghost)
