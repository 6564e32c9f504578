"""Notices results that no ratings explain, as when bots beat each other in a circle."""

import numpy as np

from tournaments.results import Floats
from tournaments.settling import ERRORS, Findings

FALSE_ALARMS = 0.005


def defies_ratings(found: Findings) -> bool:
    points, chance = found.points, found.fitted.chance
    return _has_an_impossible_result(points, chance) or _fails_pearsons_test(points, chance)


def _has_an_impossible_result(points: Floats, chance: Floats) -> bool:
    """By each pair's likelihood ratio, which holds for long odds too, as Pearson's does not."""
    games, scored, ratios = points + points.T, points > 0, np.zeros(points.shape)
    ratios[scored] = points[scored] * np.log(points[scored] / (games * chance)[scored])
    return bool((ratios + ratios.T).max() > np.log(1 + np.count_nonzero(games) / FALSE_ALARMS))


def _fails_pearsons_test(points: Floats, chance: Floats) -> bool:
    games = points + points.T
    variance, surprise = games * chance * chance.T, points - games * chance
    counted = np.triu(variance >= 1)
    bots = int(np.count_nonzero(variance.max(axis=1) >= 1))
    freedom = int(np.count_nonzero(counted)) - max(bots - 1, 0)
    if freedom < 1:
        return False
    misfit = ((surprise * surprise)[counted] / variance[counted]).sum()
    return bool(misfit > freedom + ERRORS * np.sqrt(2 * freedom) + 6)  # the 6 is for few pairs
