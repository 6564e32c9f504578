"""Finds the tables whose sets are all one set played again. See docs/ratings.md.

Results that look alike make a table a suspect, and a few of its records then settle it.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import factorial

import numpy as np

from arena.referee.record import Record
from arena.runs.folder import RunFolder
from tournaments.results import Integers, StoredResults

MOST_TABLES, MOST_SUSPECTS = 20, 200
MOST_SETS = 24
ENOUGH_REPEATS = 5


@dataclass(frozen=True)
class Repeats:
    tables: Sequence[Sequence[str]]
    """The bots of each."""
    unchecked: int
    """Further tables whose results look as alike, and whose records were not read."""


def find_repeats(run: RunFolder, results: StoredResults) -> Repeats | None:
    if not results.matches:
        return None
    sides = len(results.match) // results.matches
    lineups = results.lineups()
    # A forfeit ends the same way every time, and a stand-in moves at random.
    finished = np.bincount(results.match, results.forfeit) == 0
    most_ways = factorial(sides) * run.store.settings()["options"]["players"]
    suspects = _suspects(lineups[finished], _fingerprints(results)[finished], most_ways)
    tables, checked = list[list[str]](), 0
    while checked < min(len(suspects), MOST_SUSPECTS) and len(tables) < MOST_TABLES:
        rows = (
            np.flatnonzero(finished & (lineups == suspects[checked]))[: MOST_SETS * sides] * sides
        )
        keys = groupby(map(results.key, rows), lambda key: key.set_name)
        if _is_one_set(([*map(run.record, its_keys)] for _, its_keys in keys)):
            tables.append(sorted(results.names[b] for b in results.bot[rows[0] : rows[0] + sides]))
        checked += 1
    return Repeats(sorted(tables), len(suspects) - checked) if tables else None


def merged(by_stage: Sequence[Repeats]) -> Repeats | None:
    tables = sorted({tuple(bots) for each in by_stage for bots in each.tables})
    unchecked = sum(each.unchecked for each in by_stage)
    return Repeats([*map(list, tables)], unchecked) if tables else None


def _fingerprints(results: StoredResults) -> Integers:
    """For each match, a hash of each bot's place, score and number of moves, in whatever seat."""
    mixed = np.zeros(len(results.match), np.int64)
    for column in (results.bot, results.rank, results.score.copy().view(np.int64), results.moves):
        mixed = (mixed + column.astype(np.int64) + 1) * 0x5851F42D4C957F2D
        mixed ^= mixed >> 29
    return np.asarray(mixed.reshape(results.matches, -1).sum(axis=1))


def _suspects(lineups: Integers, fingerprints: Integers, most_ways: int) -> Integers:
    """Those with no more results than there are ways to sit and to begin, most alike first."""
    tables, table, matches = np.unique(lineups, return_inverse=True, return_counts=True)
    ways = np.bincount(table[np.unique(fingerprints, return_index=True)[1]], minlength=len(tables))
    order = np.argsort(ways / matches, kind="stable")
    return tables[order[(ways < matches)[order] & (ways <= most_ways)[order]]]


def _is_one_set(sets: Iterator[list[Record]]) -> bool:
    """Whether sets come again, and the same seats and first mover always give the same match."""
    plays: dict[object, str] = {}
    seen = set()
    for number, records in enumerate(sets, 1):
        own = [*map(_play, records)]
        for record, play in zip(records, own, strict=True):
            start = (*record.bots, *(deal["first"] for deal in record.deals[:1]))
            if plays.setdefault(start, play) != play:
                return False
        seen.add(frozenset(own))
        if number - len(seen) == ENOUGH_REPEATS:
            break
    return number > len(seen)


def _play(record: Record) -> str:
    """Who made which moves, and what each scored. Cards that change none of that do not count."""
    movers = {seat: bot for bot, own in zip(record.bots, record.sides, strict=True) for seat in own}
    scores = sorted(zip(record.bots, record.scores, record.ranks, strict=True))
    return repr((record.moves, [movers[seat] for seat in record.seats], scores))
