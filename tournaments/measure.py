"""What bots are ranked by. See docs/ratings.md."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tournaments.shapes import require_shape

MEASURES = ("wins", "margin", "score")


@dataclass(frozen=True)
class Measure:
    by: str = "wins"
    lowest_wins: bool = False
    """The game's. A run that is ranked by points stores it, as a table runs no game's code."""

    @property
    def in_points(self) -> bool:
        return self.by != "wins"

    @property
    def sign(self) -> int:
        """Times a score, it gives a number of which more is better."""
        return -1 if self.lowest_wins else 1

    def stored(self) -> dict[str, Any]:
        return dict(vars(self)) if self.in_points else {}

    @classmethod
    def from_stored(cls, stored: Mapping[str, Any]) -> "Measure":
        """Raises ValueError or KeyError if it is damaged."""
        if "by" not in stored:
            return cls()
        measure = cls(stored["by"], stored["lowest_wins"])
        require_shape(vars(measure), cls, "settings")
        if measure.by not in MEASURES:
            raise ValueError(f"by must be {' or '.join(MEASURES)}")
        return measure


BY_WINS = Measure()
