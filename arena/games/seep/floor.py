"""Seep's floor: houses, and the arithmetic of gathering loose cards."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import compress
from typing import Any

from arena.games.cards import value_of

LOWEST_HOUSE = 9
HIGHEST_HOUSE = 13
HOUSE_VALUES = range(LOWEST_HOUSE, HIGHEST_HOUSE + 1)
KNOWN_FLOORS = 32_768  # about 10 MB

_ABOVE = [bytes(range(value + 1, HIGHEST_HOUSE + 1)) for value in range(HIGHEST_HOUSE + 1)]


@dataclass(slots=True, init=False)
class House:
    """It is replaced and never changed, so deals can share it."""

    value: int
    cards: tuple[str, ...]
    owners: tuple[int, ...]
    reinforced: bool

    def __init__(self, value: int, cards: tuple[str, ...], owners: tuple[int, ...]) -> None:
        self.value, self.cards, self.owners = value, cards, owners
        self.reinforced = sum(map(value_of, cards)) > value

    def view(self) -> dict[str, Any]:
        return {
            "value": self.value,
            "cards": [*self.cards],
            "reinforced": self.reinforced,
            "owners": [*self.owners],
        }


class Gatherer:
    """Every way to gather a value from some loose cards."""

    def __init__(self, loose: Sequence[str]) -> None:
        self._loose = sorted(loose, key=value_of)
        self._values = bytes(map(value_of, self._loose))
        self.totals = _totals(self._values)
        """What some of the cards add up to, as far as a house can. No cards at all add up to 0."""

    def gatherings(self, value: int, completing: int = 0) -> list[list[str]]:
        """Each set of cards that gathers `value`, after a group worth `completing` is taken."""
        # Where no group makes the value itself, no card above `completing` can take part.
        if value not in self.totals:
            if not completing:
                return [[]]
            value = 0
        found = []
        for way in _ways(self._values.rstrip(_ABOVE[value or completing]), value, completing):
            found.append([*compress(self._loose, way)])
        return found


@lru_cache(KNOWN_FLOORS)
def _totals(values: bytes) -> frozenset[int]:
    return _totals_with(_totals(values[:-1]), values[-1]) if values else frozenset([0])


@cache  # there are few sets of totals, and so floors share them
def _totals_with(totals: frozenset[int], value: int) -> frozenset[int]:
    return totals | {total + value for total in totals if total + value <= HIGHEST_HOUSE}


@lru_cache(KNOWN_FLOORS)
def _ways(values: bytes, value: int, completing: int) -> tuple[bytes, ...]:
    """Each as a 0 or 1 for every card. Suits play no part, so the same floors come up often.

    In here a set of cards is a bit mask, which keeps the fullest floors quick.
    """
    most, subsets = value or completing, [(0, 0)]
    for position, worth in enumerate(values):
        bit, room = 1 << position, most - worth
        subsets += [(total + worth, cards | bit) for total, cards in subsets if total <= room]
    groups = [cards for total, cards in subsets if total == value and cards]
    known: dict[int, set[int]] = {}
    everything, left = (1 << len(values)) - 1, set()
    for total, cards in subsets:
        if total == completing:
            left |= _leftovers(everything ^ cards, groups, known)
    return tuple([_taken(cards, len(values)) for cards in sorted(left, reverse=True)])


def _leftovers(cards: int, groups: list[int], known: dict[int, set[int]]) -> set[int]:
    """What can remain of `cards` once none of the groups is left among them."""
    if cards not in known:
        groups = [group for group in groups if group & cards == group]
        known[cards] = found = set() if groups else {cards}
        # The first group may not survive whole, so some group that overlaps it is taken.
        for group in groups:
            if group & groups[0]:
                found |= _leftovers(cards ^ group, groups, known)
    return known[cards]


@lru_cache(KNOWN_FLOORS)
def _taken(left: int, number: int) -> bytes:
    return bytes([not left >> position & 1 for position in range(number)])
