"""One stage of a run as it is stored: its rounds so far, and what their results say."""

import math
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property

import numpy as np

from tournaments.measure import Measure
from tournaments.merit import leads, places_by_points, points, strengths
from tournaments.pairings import Pairing, Tables
from tournaments.play_offs import PlayOffs
from tournaments.results import Flags, StoredResults
from tournaments.rounds import LEVEL_DIGITS, seeding
from tournaments.standings import standings
from tournaments.store import Store

Seated = dict[int, tuple[str, ...]]
"""A round's tables, by their ids."""


class StageState:
    """`entries` is best first after an earlier stage. `loaded` gives the whole run's results."""

    def __init__(
        self,
        store: Store,
        loaded: Callable[[], StoredResults],
        number: int,
        pairing: Pairing,
        entries: Sequence[str],
    ) -> None:
        self._store, self._loaded = store, loaded
        self.number, self.pairing, self.stage = number, pairing, pairing.stage
        self.lot = f"lot\0{number}\0{store.seeds()[0].secret}"
        self.seeds = list(entries) if number > 1 else seeding(dict.fromkeys(entries, 0), self.lot)
        self.names = sorted([*entries, *self.stage.against])
        self.measure = self._placed_by = store.plan().measure

    def placed_by(self, measure: Measure) -> "StageState":
        """To look at: its draws and its bracket stay as the run's own measure made them."""
        if measure == self._placed_by:
            return self
        seen = copy(self)
        seen._placed_by = measure
        vars(seen).pop("merit", None)
        return seen

    @cached_property
    def rounds(self) -> list[Seated]:
        """Those that are stored."""
        bots = self._store.bots()
        rounds: dict[int, Seated] = {}
        for table in self._store.tables(stage=self.number):
            rounds.setdefault(table.round, {})[table.id] = tuple(bots[b].name for b in table.bots)
        return [rounds[number] for number in sorted(rounds)]

    def draw(self, number: int) -> Tables:
        return self.pairing.draw(self, number)

    @cached_property
    def merit(self) -> dict[str, float]:
        merit = self.pairing.merit(self)
        is_the_runs = self._placed_by == self.measure or self.pairing.is_bracket
        return self.play_offs.placed(merit) if is_the_runs else merit

    @cached_property
    def play_offs(self) -> PlayOffs:
        return PlayOffs(self._store, self)

    def qualifiers(self) -> list[str]:
        return [bot for bot in self.merit if bot not in self.stage.against][: self.stage.advance]

    def results(self, rounds: Sequence[Seated]) -> StoredResults:
        return self._loaded().part(self._rows(rounds), self.names)

    def points(self, seated: Seated) -> dict[str, float]:
        if self.measure.in_points:
            return leads(self.results([seated]), self.measure)
        return points(self.names, self.results([seated]).pairs().points())

    def strengths(self, rounds: Sequence[Seated]) -> dict[str, float]:
        """Only their order means the same under every measure."""
        if self._placed_by.in_points:
            return places_by_points(self.results(rounds), self._placed_by)
        return strengths(self.names, self.results(rounds).pairs().points())

    def is_complete(self, seated: Seated) -> bool:
        rows = len(seated) * self.stage.sets * self.pairing.size**2
        return bool(self._rows([seated]).sum() == rows)

    def merit_by_rating(self) -> dict[str, float]:
        """Best first, with equals in the order of the lot. An unrated bot has minus infinity."""
        rows = standings(self.results(self.rounds))
        merit = {row.bot: -float(row.rank) for row in rows if row.rank}
        # Those ranks are by wins, and compare only within a pool.
        if self._placed_by.in_points or any(row.pool == 2 for row in rows):
            across = self.strengths(self.rounds)
            merit = {bot: round(across[bot], LEVEL_DIGITS) for bot in merit}
        merit = dict.fromkeys(self.names, -math.inf) | merit
        return {bot: merit[bot] for bot in seeding(merit, self.lot)}

    def _rows(self, rounds: Sequence[Seated]) -> Flags:
        """Which rows of the run's results belong to these rounds."""
        return np.isin(self._loaded().table, [table for each in rounds for table in each])
