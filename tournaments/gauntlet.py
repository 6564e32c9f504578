"""Entries against a fixed list of opponents. See docs/pairings.md."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb, lcm

from tournaments.round_robin import round_robin
from tournaments.rounds import require_a_table

FEW_GROUPS = 20


def gauntlet(entries: Iterable[str], opponents: Iterable[str], size: int) -> list[tuple[str, ...]]:
    """Tables of `size` sides, entries first. Every entry meets every opponent equally often.

    Each entry sits alone with the same groups of opponents. If the list is too short for that,
    all of it is at every table, and the entries share the other sides as in a round robin.
    A bot in both lists is an opponent. Raises ValueError if there is no table to make.
    """
    fixed = sorted(set(opponents))
    entered = sorted(set(entries).difference(fixed))
    if not fixed or not entered:
        raise ValueError("a gauntlet needs an opponent, and an entry that is not an opponent")
    require_a_table(len(entered) + len(fixed), size)
    if len(fixed) < size - 1:
        return [(*group, *fixed) for group in round_robin(entered, size - len(fixed))]
    groups = _groups(fixed, size - 1)
    return [(entry, *group) for entry in entered for group in groups]


def _groups(bots: Sequence[str], size: int) -> list[tuple[str, ...]]:
    """Every combination while that is few; else the list, repeated until it divides evenly."""
    if comb(len(bots), size) <= FEW_GROUPS:
        return list(combinations(bots, size))
    return [
        tuple(bots[(start + step) % len(bots)] for step in range(size))
        for start in range(0, lcm(len(bots), size), size)
    ]
