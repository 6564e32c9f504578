"""The numbers behind a site's pictures."""

import math
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from statistics import median_low
from typing import NamedTuple

import numpy as np

from arena.json_form import Json
from arena.reports.web.site.highlights import Matches
from arena.runs.folder import RunFolder

TIMED_MATCHES = 20
TIME_EDGES_US = (100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000, 3_000_000)
TIME_LABELS = (
    *("under 0.1 ms", "0.1 to 0.3 ms", "0.3 to 1 ms", "1 to 3 ms", "3 to 10 ms", "10 to 30 ms"),
    *("30 to 100 ms", "100 to 300 ms", "0.3 to 1 s", "1 to 3 s", "3 s or more"),
)
MOST_GAPS = 5
WILD = 2.5
"""An interval this many times as wide as the usual one runs off the axis."""


class Axis(NamedTuple):
    ticks: Sequence[float]

    def at(self, value: float) -> float:
        """How far along it a value lies, in per cent. One beyond it is at its end."""
        part = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(100 * min(max(part, 0), 1), 1)


def rating_axis(standings: Sequence[Json], finest: float = 10) -> Axis:
    """No two ticks are nearer than `finest`, which is a power of ten."""
    intervals = [(row["low"], row["high"]) for row in standings if row["low"] is not None]
    widest = WILD * median_low([high - low for low, high in intervals] or [0])
    ends = [end for low, high in intervals if high - low <= widest for end in (low, high)]
    values = [*ends, *(row["rating"] for row in standings if row["rating"] is not None)] or [1500]
    low, high = min(values) - finest / 10, max(values) + finest / 10
    power = max(finest, 10 ** math.floor(math.log10((high - low) / MOST_GAPS)))
    choices = (
        [round(n * gap, 6) for n in range(math.floor(low / gap), math.ceil(high / gap) + 1)]
        for gap in (times * power for times in (1, 2, 2.5, 5, 10, 20))
    )
    return Axis(next(ticks for ticks in choices if len(ticks) <= MOST_GAPS + 1))


def share(meeting: Json) -> int:
    """The per cent of the points that a bot took from an opponent. A draw is half a point."""
    met: int = meeting["wins"] + meeting["draws"] + meeting["losses"]
    points: float = meeting["wins"] + meeting["draws"] / 2
    return round(100 * points / met)


def move_times(run: RunFolder, matches: Matches, bot: str) -> Json:
    """A histogram of the bot's moves in a few matches, spread evenly over all of its own."""
    rows = matches.rows_of[bot]
    rows = rows[matches.results.moves[rows] > 0]
    sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), TIMED_MATCHES)).astype(int)]
    bins: Counter[int] = Counter()
    for row in sample:
        record = run.record(matches.results.key(row))
        seats, stand_ins = record.sides[int(matches.results.side[row])], set(record.stand_ins)
        bins.update(
            bisect_right(TIME_EDGES_US, time_us)
            for position, time_us in enumerate(record.times_us)
            if record.seats[position] in seats and position not in stand_ins
        )
    shown = range(min(bins, default=0), max(bins, default=-1) + 1)
    return {
        "matches": len(sample),
        "moves": bins.total(),
        "bins": [(TIME_LABELS[number], bins[number]) for number in shown],
    }
