"""A new bot against an old one: from stored sets to the sequential test. See docs/compare.md."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from tournaments.margin_test import MarginTest
from tournaments.outcomes import MatchKey, SideOutcome
from tournaments.plan import Comparison
from tournaments.sequential import MarginHypotheses, Step, sequential_test, set_score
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
    margins: Sequence[float | None]
    """Of each match."""


@dataclass
class Trial:
    """The test as far as it has come."""

    comparison: Comparison
    observations: list[Observation] = field(default_factory=list)
    step: Step = field(default_factory=lambda: Step(0, 0.0, "inconclusive", {}))
    bounds: tuple[float, float] | None = None
    """Of a test by margin, in game points a match."""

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

        observations = (observe(played, new) for played in sets)
        self.observations.clear()
        if isinstance(hypotheses := self.comparison.hypotheses, MarginHypotheses):
            self._follow_margins(observations, MarginTest(hypotheses), store.plan().measure.sign)
        else:
            self._follow_wins(observations)
        return self

    def _follow_wins(self, observations: Iterable[Observation]) -> None:
        def scores() -> Iterator[float]:
            for seen in observations:
                self.observations.append(seen)
                if seen.score is not None:
                    yield seen.score
                elif self.is_abandoned:
                    return

        for step in sequential_test(scores(), self.comparison.hypotheses):
            self.step = step

    def _follow_margins(
        self, observations: Iterable[Observation], test: MarginTest, sign: int
    ) -> None:
        """A forfeit might hide a loss of any size, so the new bot's first one ends the test."""
        counts: Counter[float] = Counter()
        self.bounds = test.bounds
        for seen in observations:
            self.observations.append(seen)
            counts.update([] if seen.score is None else [seen.score])
            if not seen.forfeits:
                test.add([margin and sign * margin for margin in seen.margins])
            verdict = "not better" if seen.forfeits else test.verdict
            self.step = Step(counts.total(), test.llr, verdict, dict(counts))
            self.bounds = test.bounds
            if self.has_stopped:
                return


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
            margin = own.score - fmean(theirs)
        margins.append(margin)
        forfeits += own.forfeit
        badness[key] = (own.forfeit, own.rank, abs(margin or 0) * (1 if own.rank > 1 else -1))
    whole = None if None in margins else fmean(margin or 0 for margin in margins)
    worst = max(badness, key=badness.__getitem__)
    return Observation(set_score(places), whole, forfeits, worst, margins)


def _place(side: SideOutcome) -> int | None:
    return None if side.forfeit else side.rank
