"""Three small timers for the ladder: whose turn it is, who is resting, and is the server busy?"""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

K = TypeVar("K")

HALF_LIFE_SECONDS = 10
LONGEST_REST_SECONDS = 60
HIGH_LOAD = 0.5  # of a core


class LaneTimes(Generic[K]):
    """The time that each kind of work has had. It fades, so none saves up and none runs a debt."""

    def __init__(self) -> None:
        self._seconds, self._faded = defaultdict[K, float](float), time.monotonic()

    def add(self, lane: K, seconds: float) -> None:
        now = time.monotonic()
        for each in self._seconds:
            self._seconds[each] *= 0.5 ** ((now - self._faded) / HALF_LIFE_SECONDS)
        self._seconds[lane] += min(seconds, HALF_LIFE_SECONDS)
        self._faded = now

    def in_order(self, weights: Mapping[K, int], running: Iterable[tuple[K, float]]) -> list[K]:
        """The least served first. `running` has each task's lane, and when it began."""
        seconds, now = self._seconds.copy(), time.monotonic()
        for lane, began in running:
            seconds[lane] += min(now - began, HALF_LIFE_SECONDS)
        return sorted(weights, key=lambda lane: seconds[lane] / weights[lane])


class Backoff(Generic[K]):
    """What fails again and again rests for 1, 2, 4... seconds."""

    def __init__(self) -> None:
        self._rests: dict[K, tuple[float, float]] = {}

    def note(self, what: K, failed: bool) -> None:
        before, _ = self._rests.pop(what, (0.5, 0))
        if failed:
            seconds = min(2 * before, LONGEST_REST_SECONDS)
            self._rests[what] = seconds, time.monotonic() + seconds

    def is_resting(self, what: K) -> bool:
        return what in self._rests and time.monotonic() < self._rests[what][1]


class OwnLoad:
    """How much processor time this process has used over the last second or more."""

    def __init__(self) -> None:
        self._then, self._used, self._is_high = time.monotonic(), time.process_time(), False

    def is_high(self) -> bool:
        now, used = time.monotonic(), time.process_time()
        if now - self._then >= 1:
            self._is_high = used - self._used > HIGH_LOAD * (now - self._then)
            self._then, self._used = now, used
        return self._is_high
