"""The ways of drawing a stage, behind one interface. See docs/pairings.md.

A released revision must draw and place for ever as it does now, or honest runs would fail `verify`.
To change one, add a subclass with the next revision, and list it after the old.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from math import ceil
from typing import TYPE_CHECKING, ClassVar

from tournaments.adaptive import OPENING_ROUNDS, AdaptiveRounds
from tournaments.database import StoreError
from tournaments.gauntlet import gauntlet
from tournaments.knockout import knockout, knockout_placing
from tournaments.plan import Stage
from tournaments.round_robin import added_tables, round_robin, tables_to_balance
from tournaments.rounds import Round, seeding

if TYPE_CHECKING:
    from tournaments.results import Results
    from tournaments.stage_state import StageState

Tables = list[tuple[str, ...]]


@dataclass(frozen=True)
class Budget:
    """What a stage may spend, on which places, and why it ended."""

    matches: int
    top: int | None
    """The places that it plays for. None for all."""
    least_matches: int
    """What each bot is sure to play."""
    stopped: str | None = None
    """`settled` or `budget`, once it has ended."""
    level: Sequence[Sequence[str]] = ()
    """Pairs of bots, in those places, that it gave up separating."""
    defies_ratings: bool = False
    """Whether, at its end, results depend on the opponent in a way that no ratings explain."""


class Pairing(ABC):
    """Draws one stage, for tables of `size` sides."""

    name: ClassVar[str]
    revision: ClassVar[int] = 1
    own_keys: ClassVar[Sequence[str]] = ()
    """The keys of a stage that only this pairing takes."""
    default_sets: ClassVar[int] = Stage.sets
    by_rounds: ClassVar[bool] = True
    """Whether its tables depend on its results. Then its field is closed once it has begun."""
    is_bracket: ClassVar[bool] = False
    """Whether places go by the round reached, and not by rating."""

    def __init__(self, stage: Stage, size: int, common_cards: bool = False) -> None:
        self.stage, self.size, self.common_cards = stage, size, common_cards

    @classmethod
    def noun(cls, definite: bool = False) -> str:
        return f"{'the' if definite else 'a'} {cls.name}"

    @abstractmethod
    def tables_by_round(self, entries: int) -> list[int]:
        """The number of tables in each round. Results change it only in a stage with a budget."""

    @abstractmethod
    def draw(self, state: "StageState", number: int) -> Tables:
        """The tables of a round, from the rounds before it alone. There are none after the last."""

    def rest_of_round(self, state: "StageState") -> Tables:
        """What a larger budget adds to the stage's latest round."""
        return []

    def budget(self, entries: int, begun: Callable[[], "StageState | None"]) -> Budget | None:
        """If the stage has one. `begun` gives its state, if it has begun, which takes time."""
        return None

    def byes(self, state: "StageState", number: int) -> list[str]:
        """The bots that sit a drawn round out."""
        return sorted(set(state.names).difference(*state.rounds[number - 1].values()))

    def merit(self, state: "StageState") -> dict[str, float]:
        """The stage's placing so far: best first, with a number that is equal for equals."""
        return state.merit_by_rating()

    def with_defaults(self, entries: int) -> Stage:
        """The stage, with what it leaves to the size of the field filled in."""
        return self.stage


class DrawnAtOnce(Pairing):
    """Its one round needs no results, so bots may come and go while it is played."""

    by_rounds = False

    @abstractmethod
    def tables(self, entries: Sequence[str]) -> Tables: ...

    @abstractmethod
    def tables_of_newcomer(self, name: str, others: Sequence[str]) -> Tables:
        """Those that a late entry adds."""

    def tables_to_balance(self, entries: Sequence[str], kept: Tables) -> Tables:
        """Those that make up for a change of field, where entries share tables."""
        fixed = self.stage.against
        if len(fixed) >= self.size - 1:
            return []
        groups = [[bot for bot in table if bot not in fixed] for table in kept]
        added = tables_to_balance(entries, self.size - len(fixed), groups)
        return [(*group, *fixed) for group in added]

    def tables_by_round(self, entries: int) -> list[int]:
        return [len(self.tables(_stand_ins(entries)))]

    def draw(self, state: "StageState", number: int) -> Tables:
        return self.tables(sorted(state.seeds)) if number == 1 else []


class RoundRobin(DrawnAtOnce):
    name = "round-robin"

    def tables(self, entries: Sequence[str]) -> Tables:
        return list(round_robin(entries, self.size))

    def tables_of_newcomer(self, name: str, others: Sequence[str]) -> Tables:
        return list(added_tables(name, others, self.size))


class Gauntlet(DrawnAtOnce):
    name = "gauntlet"
    own_keys = ("against",)

    def tables(self, entries: Sequence[str]) -> Tables:
        return gauntlet(entries, self.stage.against, self.size)

    def tables_of_newcomer(self, name: str, others: Sequence[str]) -> Tables:
        opponents = self.stage.against
        if len(opponents) >= self.size - 1:
            return self.tables([name])
        groups = added_tables(name, others, self.size - len(opponents))
        return [(*group, *opponents) for group in groups]


class Swiss(Pairing):
    name = "swiss"
    own_keys = ("rounds",)

    def tables_by_round(self, entries: int) -> list[int]:
        return [entries // self.size] * self._rounds(entries)

    def draw(self, state: "StageState", number: int) -> Tables:
        from tournaments.swiss import swiss  # it needs numpy, which reading settings does not

        if number > self._rounds(len(state.seeds)):
            return []
        earlier = state.rounds[: number - 1]
        history = [
            Round([*each.values()], self.byes(state, n)) for n, each in enumerate(earlier, 1)
        ]
        return swiss(state.strengths(earlier), self.size, history, state.lot).tables

    def with_defaults(self, entries: int) -> Stage:
        return replace(self.stage, rounds=self._rounds(entries))

    def _rounds(self, bots: int) -> int:
        """By default two more than halve the field to one, but no more than meeting all takes."""
        halvings = (bots - 1).bit_length()
        return self.stage.rounds or min(halvings + 2, ceil((bots - 1) / (self.size - 1)))


class Knockout(Pairing):
    name = "knockout"
    is_bracket = True

    def tables_by_round(self, entries: int) -> list[int]:
        names, tables = _stand_ins(entries), list[int]()
        while drawn := knockout(names, self.size, [dict.fromkeys(names, 0.0)] * len(tables)):
            tables.append(len(drawn.tables))
        return tables

    def draw(self, state: "StageState", number: int) -> Tables:
        return self._round(state, number).tables

    def byes(self, state: "StageState", number: int) -> list[str]:
        return sorted(self._round(state, number).byes)

    def merit(self, state: "StageState") -> dict[str, float]:
        played = [state.play_offs.finish(each) for each in state.rounds if state.is_complete(each)]
        order = knockout_placing(state.seeds, self.size, played)
        return {bot: -place for place, bot in enumerate(order)}

    def _round(self, state: "StageState", number: int) -> Round:
        played = [state.play_offs.finish(seated) for seated in state.rounds[: number - 1]]
        return knockout(state.seeds, self.size, played) or Round([], [])


class Adaptive(Pairing):
    name = "adaptive"
    own_keys = ("matches", "top")
    default_sets = 5

    @classmethod
    def noun(cls, definite: bool = False) -> str:
        return f"{'the' if definite else 'an'} adaptive stage"

    def tables_by_round(self, entries: int) -> list[int]:
        rounds, tables, played = self._rounds(entries), list[int](), 0
        while played < self._most_tables:
            tables.append(min(rounds.length(len(tables) + 1, played), self._most_tables - played))
            played += tables[-1]
        return tables

    def least_budget(self, entries: int) -> int:
        """The matches of the opening rounds."""
        return self._rounds(entries).opening_tables * self.stage.sets * self.size

    def draw(self, state: "StageState", number: int) -> Tables:
        played = sum(map(len, state.rounds[: number - 1]))
        if played >= self._most_tables:
            return []
        results = self._results(state, number)
        drawn = self._rounds(len(state.seeds)).draw(number, played, results)
        tables = [tuple(results.names[bot] for bot in table) for table in drawn]
        return tables[: self._most_tables - played]

    def rest_of_round(self, state: "StageState") -> Tables:
        if not state.rounds or not self._last_round_is_short(state):
            return []
        return self.draw(state, len(state.rounds))[len(state.rounds[-1]) :]

    def budget(self, entries: int, begun: Callable[[], "StageState | None"]) -> Budget:
        from tournaments.circles import defies_ratings
        from tournaments.settling import findings

        least = OPENING_ROUNDS * self.stage.sets * self.size
        budget = Budget(self.stage.matches or 0, self._rounds(entries).top, least)
        if not (state := begun()) or len(state.rounds) < OPENING_ROUNDS:
            return budget
        if not state.is_complete(state.rounds[-1]) or self.rest_of_round(state):
            return budget
        found = findings(results := self._results(state, len(state.rounds) + 1))
        budget = replace(budget, defies_ratings=defies_ratings(found))
        spent = sum(map(len, state.rounds)) >= self._most_tables
        # A round that the budget cut short is no look: a larger budget would play it out.
        if found.settles(budget.top) and not (spent and self._last_round_is_short(state)):
            level = [[results.names[a], results.names[b]] for a, b in found.level_pairs(budget.top)]
            return replace(budget, stopped="settled", level=level)
        return replace(budget, stopped="budget" if spent else None)

    def byes(self, state: "StageState", number: int) -> list[str]:
        return []  # most bots sit most rounds out

    @property
    def _most_tables(self) -> int:
        return (self.stage.matches or 0) // (self.stage.sets * self.size)

    def _rounds(self, entries: int) -> AdaptiveRounds:
        top = self.stage.top and max(self.stage.top, self.stage.advance or 0)
        top = top if top and top < entries else None
        return AdaptiveRounds(entries, self.size, self.stage.sets, top, self.common_cards)

    def _last_round_is_short(self, state: "StageState") -> bool:
        *earlier, last = map(len, state.rounds)
        return last < self._rounds(len(state.seeds)).length(len(state.rounds), sum(earlier))

    def _results(self, state: "StageState", number: int) -> "Results":
        """Of the rounds before that one, with the bots in the order of the lot."""
        results = state.results(state.rounds[: number - 1])
        return results.part(results.bot >= 0, seeding(dict.fromkeys(state.seeds, 0), state.lot))


REVISIONS: list[type[Pairing]] = [RoundRobin, Gauntlet, Swiss, Knockout, Adaptive]
PAIRINGS = {pairing.name: pairing for pairing in REVISIONS}
"""The latest revision of each, which a new run gets."""


def pairing_of(stage: Stage, size: int, common_cards: bool = False) -> Pairing:
    for pairing in REVISIONS:
        if (pairing.name, pairing.revision) == (stage.pairing, stage.pairing_revision):
            return pairing(stage, size, common_cards)
    raise StoreError(
        f"The run is drawn by revision {stage.pairing_revision} of '{stage.pairing}', which this "
        "version lacks. Upgrade the arena to open it."
    )


def _stand_ins(entries: int) -> list[str]:
    return [f"\0{number}" for number in range(entries)]  # unlike any opponent's name
