"""Bots' names: kept as typed, unless a reader could then take one for another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence

from arena.text import JOINERS, ODD_SPACES, in_escapes, printable


def as_typed(text: str) -> str:
    """What would not be seen at either end is escaped."""
    name = printable(unicodedata.normalize("NFC", text)).strip(" ")
    look = look_of(name)
    return name if look and look == look.strip() else in_escapes(name)


def look_of(name: str) -> str:
    """The same for names that differ only in joiners, or in their kind of space."""
    return re.sub(f"[{ODD_SPACES}]", " ", re.sub(f"[{JOINERS}]", "", name))


def told_apart(names: Sequence[str]) -> list[str]:
    """Where different names look alike, escapes show how they differ."""
    looks = Counter(map(look_of, set(names)))
    return [in_escapes(name) if looks[look_of(name)] > 1 else name for name in names]


def known_as(name: str, known: Collection[str]) -> str:
    """The name as `known` has it, with escapes or without. Early runs stored every such escape."""
    if name in known:
        return name
    escaped = in_escapes(name)
    return next((other for other in known if in_escapes(other) == escaped), name)
