"""How far a run has come through its stages, worked out from its stored tables and results."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice
from typing import NamedTuple

from tournaments.pairings import Budget, Pairing, Tables, pairing_of
from tournaments.results import load_results
from tournaments.stage_state import StageState
from tournaments.store import Store


class Outline(NamedTuple):
    """What a stage comes to, whether or not it has begun."""

    pairing: Pairing
    bots: int
    rounds: int
    tables: int
    matches: int
    """With a budget, the most that it can come to, until it has ended."""
    budget: Budget | None = None


class Schedule:
    """A view of one moment: make another after the store changes. `size` is a table's sides."""

    def __init__(self, store: Store, size: int | None = None) -> None:
        self._store, self.plan = store, store.plan()
        self.size = size or len(next(store.tables(retired_too=True)).bots)
        self._bots = store.active_bots()
        self.entries = sorted(self._bots.keys() - self.plan.opponents)
        self.pairings = [
            pairing_of(
                replace(stage, against=[name for name in stage.against if name in self._bots]),
                self.size,
                self.plan.has_common_cards,
            )
            for stage in self.plan.stages
        ]
        self._drawn = store.tables_by_round()
        self.last_drawn = max(self._drawn, default=(1, 0))
        """The stage and round. All rounds before it are complete."""
        self.results = cache(lambda: load_results(store))

    def outline(self) -> list[Outline]:
        return self._outlines

    @cached_property
    def _outlines(self) -> list[Outline]:
        outlines, sizes = [], self.plan.field_sizes(len(self.entries))
        for number, (pairing, entries) in enumerate(zip(self.pairings, sizes, strict=True), 1):
            drawn = [tables for (stage, _), tables in self._drawn.items() if stage == number]
            budget = pairing.budget(entries, partial(self._if_begun, number))
            # A change of field may have altered a lone round, and a budget may be left unspent.
            if drawn and (not pairing.by_rounds or (budget and budget.stopped)):
                rounds = drawn
            else:
                rounds = pairing.tables_by_round(entries)
            bots, tables = entries + len(pairing.stage.against), sum(rounds)
            matches = tables * pairing.stage.sets * self.size
            outlines.append(Outline(pairing, bots, len(rounds), tables, matches, budget))
        return outlines

    def planned_matches(self) -> int:
        """In all stages, drawn or not."""
        return sum(stage.matches for stage in self.outline())

    def begun(self) -> Iterator[StageState]:
        state = self._state(1, self.entries)
        yield state
        for number in range(2, self.last_drawn[0] + 1):
            yield (state := self._state(number, state.qualifiers()))

    def next_round(self) -> tuple[int, int, Tables] | None:
        """Its stage, number and tables, or None at the end. Those drawn must be complete."""
        *_, state = self.begun()
        number, its_round = self.last_drawn
        if tables := state.pairing.rest_of_round(state):
            return number, its_round, tables
        if tables := state.draw(its_round + 1):
            return number, its_round + 1, tables
        if number == len(self.pairings):
            return None
        return number + 1, 1, self._state(number + 1, state.qualifiers()).draw(1)

    def draw_next_round(self) -> bool:
        """Store its tables, if there is one."""
        if following := self.next_round():
            stage, its_round, tables = following
            self.add_tables(tables, stage, its_round)
        return following is not None

    def add_tables(self, tables: Tables, stage: int = 1, its_round: int = 1) -> None:
        seated = ([self._bots[name].id for name in table] for table in tables)
        self._store.add_tables(seated, stage, its_round)

    def _if_begun(self, number: int) -> StageState | None:
        return next(islice(self.begun(), number - 1, None), None)

    def _state(self, number: int, entries: list[str]) -> StageState:
        return StageState(self._store, self.results, number, self.pairings[number - 1], entries)
