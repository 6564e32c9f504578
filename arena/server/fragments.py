"""Rendered text that many readers share for a moment."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

MOST_CHARACTERS = 16_000_000


@dataclass
class _Fragment:
    text: str = ""
    stale_at: float = 0
    making: threading.Lock = field(default_factory=threading.Lock)


class Fragments:
    """One thread makes a fragment again when it is stale. The others meanwhile get the old one."""

    def __init__(self, seconds: float, most_characters: int = MOST_CHARACTERS) -> None:
        self._seconds, self._most = seconds, most_characters
        self._kept: OrderedDict[Hashable, _Fragment] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], str]) -> str:
        with self._lock:
            fragment = self._kept.setdefault(key, _Fragment())
            self._kept.move_to_end(key)
        if fragment.making.acquire(blocking=not fragment.text):
            try:
                if fragment.stale_at <= time.monotonic():
                    self._remake(key, fragment, make)
            finally:
                fragment.making.release()
        return fragment.text

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()

    def _remake(self, key: Hashable, fragment: _Fragment, make: Callable[[], str]) -> None:
        try:
            fragment.text = make()
        except BaseException:
            with self._lock:  # or every address that leads nowhere would leave an entry
                self._kept.pop(key, None)
            raise
        fragment.stale_at = time.monotonic() + self._seconds
        with self._lock:
            size = sum(len(each.text) for each in self._kept.values())
            while size > self._most:
                size -= len(self._kept.popitem(last=False)[1].text)
