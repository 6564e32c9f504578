"""Limits on how often one visitor may do something."""

import ipaddress
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable

from werkzeug.exceptions import TooManyRequests

from arena.text import count

MOST_VISITORS = 10_000


class Throttle:
    """At most `most` of `what` from each visitor, in a period that starts with their first."""

    def __init__(
        self, what: str, most: int, seconds: int, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._what, self._most, self._seconds, self._now = what, most, seconds, now
        self._periods: OrderedDict[str, tuple[float, int]] = OrderedDict()
        self._lock = threading.Lock()

    def take(self, visitor: str) -> None:
        with self._lock:
            now = self._now()
            end, used = self._periods.get(visitor, (now, 0))
            if end <= now:
                end, used = now + self._seconds, 0
            if used >= self._most:
                wait = math.ceil(end - now)
                raise TooManyRequests(
                    f"There have been too many {self._what}. Try again in {count(wait, 'second')}.",
                    retry_after=wait,
                )
            self._periods[visitor] = end, used + 1
            self._periods.move_to_end(visitor)
            if len(self._periods) > MOST_VISITORS:
                self._periods.popitem(last=False)

    def give_back(self, visitor: str) -> None:
        """For an attempt that turned out not to count. Taking first leaves no race to win."""
        with self._lock:
            if period := self._periods.get(visitor):
                self._periods[visitor] = period[0], max(0, period[1] - 1)


def visitor_at(address: str | None) -> str:
    """One IPv6 line has a whole /64 of addresses."""
    try:
        parsed = ipaddress.ip_address(address or "")
    except ValueError:
        return "unknown"
    if isinstance(parsed, ipaddress.IPv6Address):
        return str(parsed.ipv4_mapped or ipaddress.ip_network((int(parsed), 64), strict=False))
    return str(parsed)
