"""The rounds of an adaptive stage. See docs/pairings.md.

A bot is its place in the stage's lot. No round depends on the budget, which only cuts the
last one short.
"""

from dataclasses import dataclass
from math import ceil, comb
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tournaments.results import Results

OPENING_ROUNDS = 3
LEAST_TABLES = 8
GROWTH = 8  # a round adds an eighth to what has been played, so a long stage has few rounds
MOST_CHOICES = 200  # of seats beside a table's first, in a round. Beyond that, tables are copied.

Tables = list[tuple[int, ...]]


@dataclass(frozen=True)
class AdaptiveRounds:
    bots: int
    size: int
    sets: int
    top: int | None = None
    common_cards: bool = False
    """Then a round's tables share their cards, so it cannot have one table twice."""

    @property
    def opening_tables(self) -> int:
        return OPENING_ROUNDS * ceil(self.bots / self.size)

    def length(self, number: int, played: int) -> int:
        """The most tables in a round, after `played` tables in the rounds before it."""
        if number <= OPENING_ROUNDS:
            return ceil(self.bots / self.size)
        if self.common_cards:
            wanted = max(LEAST_TABLES, self.bots // (2 * self.size))
            return min(wanted, (comb(self.bots, self.size) + 1) // 2)
        return max(LEAST_TABLES, played // GROWTH)

    def draw(self, number: int, played: int, results: "Results") -> Tables:
        """From the results of the rounds before it. There are none if the places are settled."""
        # They need numpy, which reading settings does not.
        from tournaments.chooser import Needs, choose_tables
        from tournaments.settling import findings

        if number <= OPENING_ROUNDS:
            return self._opening(number)
        found, length = findings(results), self.length(number, played)
        if found.settles(self.top):
            return []
        closed, repeats = found.clear | found.level, not self.common_cards
        needs = Needs(top=self.top, level=closed, broken=found.broken, repeats=repeats)
        copies = ceil(length * (self.size - 1) / MOST_CHOICES) if repeats else 1
        count, sets = ceil(length / copies), self.sets * copies
        chosen = choose_tables(found.points, self.size, count, sets, needs, found.fitted)
        return (chosen * copies)[:length]

    def _opening(self, number: int) -> Tables:
        """With the bots in a ring: neighbours, the neighbours on the other side, and far bots."""
        ring, tables, half = list(range(self.bots)), ceil(self.bots / self.size), self.size // 2
        if number == 2:
            ring = ring[half:] + ring[:half]
        elif number == 3:
            ring.sort(key=lambda bot: bot % tables)
        starts = range(0, self.bots, self.size)
        return [tuple(sorted((ring + ring)[start : start + self.size])) for start in starts]
