"""A new bot against an old one: from stored sets to the sequential test. See docs/compare.md."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from tournaments.outcomes import MatchKey, SideOutcome
from tournaments.plan import Comparison
from tournaments.sequential import Step, sequential_test, set_score
from tournaments.store import Store

MOST_BLANK_SETS = 10

PlayedSet = Mapping[MatchKey, Sequence[SideOutcome]]


class Observation(NamedTuple):
    """How the new bot did in one set."""

    score: float | None
    """None if every side forfeited every match."""
    margin: float | None
    """Its lead in game points a match. None if a forfeit spoilt any match's scores."""
    forfeits: int
    worst: MatchKey


@dataclass
class Trial:
    """The test as far as it has come."""

    comparison: Comparison
    observations: list[Observation] = field(default_factory=list)
    step: Step = field(default_factory=lambda: Step(0, 0.0, "inconclusive", {}))

    @property
    def is_abandoned(self) -> bool:
        """Two bots that both always fail would otherwise play on to the maximum."""
        latest = self.observations[-MOST_BLANK_SETS:]
        return sum(seen.score is None for seen in latest) == MOST_BLANK_SETS

    @property
    def has_stopped(self) -> bool:
        return self.step.verdict != "inconclusive" or self.is_abandoned

    def follow(self, store: Store, sets: Iterable[PlayedSet]) -> "Trial":
        """Take sets from the first on, and not one more once the test has stopped."""
        new = {bot.name: bot.id for bot in store.bots().values()}[self.comparison.new]

        def scores() -> Iterator[float]:
            for played in sets:
                self.observations.append(seen := observe(played, new))
                if seen.score is not None:
                    yield seen.score
                elif self.is_abandoned:
                    return

        self.observations.clear()
        for step in sequential_test(scores(), self.comparison.hypotheses):
            self.step = step
        return self


def stored_trial(store: Store) -> Trial | None:
    """None if the run is not a comparison."""
    comparison = store.plan().comparison
    return Trial(comparison).follow(store, stored_sets(store)) if comparison else None


def stored_sets(store: Store) -> Iterator[PlayedSet]:
    for _, rows in groupby(store.result_rows(), lambda row: row[:2]):
        played: dict[MatchKey, list[SideOutcome]] = {}
        for row in rows:
            played.setdefault(MatchKey(*row[:3]), []).append(SideOutcome._make([*row[4:], {}]))
        yield played


def observe(played: PlayedSet, new: int) -> Observation:
    places, margins, badness, forfeits = [], [], {}, 0
    for key, sides in sorted(played.items()):
        (own,), others = [s for s in sides if s.bot == new], [s for s in sides if s.bot != new]
        places += [(_place(own), _place(other)) for other in others]
        theirs = [other.score for other in others if other.score is not None]
        margin = None
        if own.score is not None and len(theirs) == len(others):
            margins.append(margin := own.score - fmean(theirs))
        forfeits += own.forfeit
        badness[key] = (own.forfeit, own.rank, abs(margin or 0) * (1 if own.rank > 1 else -1))
    whole = fmean(margins) if len(margins) == len(played) else None
    return Observation(set_score(places), whole, forfeits, max(badness, key=badness.__getitem__))


def _place(side: SideOutcome) -> int | None:
    return None if side.forfeit else side.rank
