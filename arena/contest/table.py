"""A table of the ladder, from its draw until all its rotations are back."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from arena.contest.roster import Player
from arena.contest.sets import WholeSet
from arena.execution.batch import Batch, Fixture
from arena.execution.streaks import SLOW_FAULTS
from arena.execution.task import Task
from arena.runs.seeds import new_seed, seating, seed_bytes
from arena.settings.settings import Settings
from arena.text import count, listing
from tournaments.outcomes import MatchKey, Outcome
from tournaments.store import Bot

NEVER_QUICK = 1e9
"""As the slowest move of a version that has run out of time."""


class Lane(Enum):
    """A kind of work. When several wait, they share the cores' time by `WEIGHTS`."""

    CHECKS = "checks of uploads"
    NEW = "new versions"
    CHALLENGES = "challenges"
    REGULAR = "the whole field"


WEIGHTS = {Lane.CHECKS: 4, Lane.NEW: 4, Lane.CHALLENGES: 1, Lane.REGULAR: 2}


class Usage(NamedTuple):
    """A player's, at one table."""

    seconds: float
    moving_seconds: float
    slowest_seconds: float


@dataclass(eq=False)
class Table:
    lane: Lane
    players: Sequence[Player]
    """The first is the one for whom it is played."""
    sets: int
    is_quick: bool
    expected: Sequence[float]
    """The seconds that each player should take."""
    challenge: int | None = None
    unsent: list[Task[object]] = field(default_factory=list)
    rotations: list[list[Outcome]] = field(default_factory=list)
    seconds: float = 0
    is_void: bool = False

    def __str__(self) -> str:
        names = [f"{player.bot.name} v{player.bot.revision}" for player in self.players]
        return f"{count(self.sets, 'unrated set' if self.challenge else 'set')} of {listing(names)}"

    def deal(self, settings: Settings) -> None:
        """Each set's seed is drawn afresh, so the cards of a lost set never come again."""
        seeds, bots = [seed_bytes(new_seed()) for _ in range(self.sets)], self.bots
        for rotation in range(1, len(bots) + 1):
            fixtures = [
                Fixture(MatchKey(1, number, rotation), seed, seating(seed, bots, rotation))
                for number, seed in enumerate(seeds, 1)
            ]
            self.unsent.append(Batch(settings, fixtures))

    @property
    def bots(self) -> list[Bot]:
        return [player.bot for player in self.players]

    @property
    def is_whole(self) -> bool:
        return not self.is_void and len(self.rotations) == len(self.players)

    def whole_sets(self) -> list[WholeSet]:
        rotations = sorted(self.rotations, key=lambda outcomes: outcomes[0].key)
        return [WholeSet.of(self.players, each) for each in zip(*rotations, strict=True)]

    def usage(self) -> list[Usage]:
        """What was not spent on moves goes to those that ran out of time, or else to the starts."""
        sides = [side for outcomes in self.rotations for each in outcomes for side in each.sides]
        thought, slowest, waits = Counter[int](), Counter[int](), Counter[int]()
        for side in sides:
            thought[side.bot] += side.time_us
            slowest[side.bot] = max(slowest[side.bot], side.slowest_us)
            waits[side.bot] += sum(side.faults.get(kind, 0) for kind in SLOW_FAULTS)
        starts = {player.bot.id: player.pace.start_seconds + 1e-3 for player in self.players}
        blame = waits if waits.total() else starts
        rest = max(0, self.seconds - thought.total() / 1e6) / sum(blame.values())
        usages = []
        for bot in self.bots:
            moving, other = thought[bot.id] / 1e6, rest * blame[bot.id]
            if waits[bot.id]:
                usages.append(Usage(moving + other, moving + other, NEVER_QUICK))
            else:
                usages.append(Usage(moving + other, moving, slowest[bot.id] / 1e6))
        return usages
