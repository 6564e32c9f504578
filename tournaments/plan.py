"""What a run is to play: its stages, how cards are shared, and any test that ends it early."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from tournaments.measure import BY_WINS, Measure
from tournaments.sequential import Hypotheses, stored_hypotheses
from tournaments.shapes import require_fields, require_shape

CARDS = ("table", "common")
MOST_COUNT = 10_000_000  # far above what a user may ask for
OF_A_LONE_STAGE = ("pairing", "sets", "rounds", "against", "pairing_revision", "matches", "top")
STORED_IF_SET = ("matches", "top")


@dataclass(frozen=True)
class Stage:
    pairing: str = "round-robin"
    sets: int = 50
    rounds: int | None = None
    """Of a Swiss. None leaves it to the size of the field."""
    advance: int | None = None
    """How many of the best go on. None for all."""
    against: Sequence[str] = ()
    """A gauntlet's opponents. They play in no other kind of stage, and never go on."""
    pairing_revision: int = 1
    """A run is drawn, and verified, by the revision that it began with."""
    matches: int | None = None
    """The budget of an adaptive stage."""
    top: int | None = None
    """The places that an adaptive stage plays for. None for all."""

    @property
    def repeats_tables(self) -> bool:
        """Whether it seats the same bots again at will, so that they need new cards each time."""
        return self.matches is not None

    def stored(self) -> dict[str, Any]:
        keys = asdict(self) | {"against": list(self.against)}
        return {key: v for key, v in keys.items() if v is not None or key not in STORED_IF_SET}


@dataclass(frozen=True)
class Comparison:
    """The two bots' names, and the test. Any other bot at the table is a copy of the old one."""

    new: str
    old: str
    hypotheses: Hypotheses

    def stored(self) -> dict[str, Any]:
        return {"new": self.new, "old": self.old, **vars(self.hypotheses)}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Comparison":
        require_fields(stored, {"new": str, "old": str}, "compare.")
        test = {key: value for key, value in stored.items() if key not in ("new", "old")}
        return cls(stored["new"], stored["old"], stored_hypotheses(test))


@dataclass(frozen=True)
class Plan:
    stages: Sequence[Stage] = (Stage(),)
    cards: str = "table"
    comparison: Comparison | None = None
    """The test that ends an `arena compare`, at its stage's `sets` or before."""
    measure: Measure = BY_WINS

    @property
    def sets(self) -> int:
        """The last stage's."""
        return self.stages[-1].sets

    @property
    def has_common_cards(self) -> bool:
        """Whether every table of a stage plays the same sets."""
        return self.cards == "common"

    def round_of_cards(self, stage: int, its_round: int) -> int:
        """The round, where common cards are new in each. It is 0 where they last for the stage."""
        return its_round * any(each.repeats_tables for each in self.stages[stage - 1 : stage])

    def common_cards(self, stage: int, its_round: int) -> int:
        """A number that is equal for rounds with the same common cards."""
        return stage + len(self.stages) * self.round_of_cards(stage, its_round)

    @property
    def is_one_round_robin(self) -> bool:
        return [stage.pairing for stage in self.stages] == ["round-robin"]

    @property
    def opponents(self) -> set[str]:
        return {name for stage in self.stages for name in stage.against}

    def field_sizes(self, entries: int) -> list[int]:
        """How many entries each stage has, its fixed opponents aside."""
        sizes = []
        for stage in self.stages:
            sizes.append(entries)
            entries = min(entries, stage.advance or entries)
        return sizes

    def stored(self) -> dict[str, Any]:
        """As in a tournament file, a lone stage's keys stand at the top."""
        stages = [stage.stored() for stage in self.stages]
        lone = len(stages) == 1
        at_the_top = OF_A_LONE_STAGE if lone else ("pairing", "sets")
        return {
            **{key: stages[-1][key] for key in at_the_top if key in stages[-1]},
            "stages": [] if lone else stages,
            "cards": self.cards,
            "compare": self.comparison and self.comparison.stored(),
            **self.measure.stored(),
        }

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Plan":
        """Raises ValueError, TypeError or KeyError if it is damaged."""
        lone = {key: stored[key] for key in OF_A_LONE_STAGE if key in stored}
        require_shape(lone, Stage, "settings")
        require_fields(stored, {"stages": list[Stage], "compare": dict[str, Any] | None})
        stages = [Stage(**stage) for stage in stored.get("stages") or [lone]]
        counts = (n for s in stages for n in (s.sets, s.rounds, s.advance, s.matches, s.top))
        if not all(number is None or 0 < number <= MOST_COUNT for number in counts):
            raise ValueError("a stage has an impossible number of sets, rounds or bots")
        if any((stage.pairing == "adaptive") != bool(stage.matches) for stage in stages):
            raise ValueError("an adaptive stage must have a budget of matches, and no other may")
        if stored.get("cards", cls.cards) not in CARDS:
            raise ValueError(f"cards must be {' or '.join(CARDS)}")
        comparison = Comparison.from_stored(stored["compare"]) if stored.get("compare") else None
        return cls(stages, stored.get("cards", cls.cards), comparison, Measure.from_stored(stored))
