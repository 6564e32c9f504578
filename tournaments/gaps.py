"""What the results say about the difference between two ratings."""

import math
from bisect import bisect_left
from typing import NamedTuple

from tournaments.ratings import half_width
from tournaments.student_t import t_975, t_below

MOST_MORE_SETS = 1_000_000


class Gap(NamedTuple):
    lead: float
    variance: float
    sets: int
    """Of the bot that has played fewer."""

    def is_clear(self) -> bool:
        """Whether the 95% interval of the difference leaves out zero."""
        margin = half_width(self.variance, self.sets)
        return margin is not None and abs(self.lead) > margin

    def chance(self) -> float | None:
        """That the true lead is above zero. A clear lead has more than 0.975."""
        if self.sets < 2:
            return None
        if not self.variance:  # every score was the same
            return 0.5
        return round(t_below(self.lead / self._error(self.sets), self.sets - 1), 4)

    def more_sets(self, tables: int) -> int | None:
        """At each of `tables`, for this lead to be clear. None if it is, or is too small."""
        if self.sets < 2 or self.is_clear():
            return None

        def enough(more: int) -> bool:
            sets = self.sets + more * tables
            return abs(self.lead) > t_975(sets - 1) * self._error(sets)

        more = bisect_left(range(MOST_MORE_SETS), True, key=enough)
        return more if more < MOST_MORE_SETS else None

    def _error(self, sets: int) -> float:
        """The standard error that this many sets would give."""
        return math.sqrt(self.variance * self.sets / (self.sets - 1) * self.sets / sets)
