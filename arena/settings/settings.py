"""Settings that have been checked: plain data, which a run stores and a worker is sent."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from arena.errors import InputError
from arena.games.base import Game
from arena.games.setup import with_options
from arena.referee.clock import Clock
from arena.referee.referee import Terms
from arena.settings.game_source import GameSource
from arena.settings.limits import Confinement, Limits
from arena.settings.ranking import require_games_direction
from tournaments.plan import Plan


@dataclass(frozen=True)
class Settings:
    source: GameSource
    options: Mapping[str, Any] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    on_fault: str = Terms.on_fault
    limits: Limits = field(default_factory=Limits)
    confinement: Confinement = field(default_factory=Confinement)
    plan: Plan = field(default_factory=Plan)
    seed: str | None = None
    """As the user gave it. A run keeps its seeds apart from its settings."""

    @cached_property
    def game(self) -> Game:
        return self.source.load()(self.options)

    @property
    def terms(self) -> Terms:
        return Terms(self.game, self.clock, self.on_fault)

    def __getstate__(self) -> dict[str, Any]:
        # A class from a game file cannot be pickled, so the other side loads it from `source`.
        return {name: value for name, value in vars(self).items() if name != "game"}

    def stored(self) -> dict[str, Any]:
        return {
            "game": self.game.name,
            "game_file": self.source.digest,
            **self.plan.stored(),
            "on_fault": self.on_fault,
            "sandbox": self.confinement.sandbox,
            "python": self.confinement.python,
            "mounts": list(self.confinement.mounts),
            "options": dict(self.options),
            "clock": asdict(self.clock),
            "limits": asdict(self.limits),
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any], source: GameSource) -> "Settings":
        """This runs the game's code, so `source` must be trusted."""
        rules = source.load()
        try:
            require_games_direction(rules, Plan.from_stored(stored).measure)
            return cls(
                source,
                with_options(rules, **stored["options"]).options,
                Clock(**stored["clock"]),
                stored["on_fault"],
                Limits(**stored["limits"]),
                Confinement(stored["sandbox"], stored["python"], tuple(stored["mounts"])),
                Plan.from_stored(stored),
            )
        except (InputError, KeyError, TypeError, ValueError) as error:
            cause = str(error).rstrip(".")
            raise InputError(
                f"The run's settings are damaged ({cause}). Restore it from a copy."
            ) from None
