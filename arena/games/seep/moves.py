"""The moves open to a seat, and why any other is refused."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.games.base import Move
from arena.games.cards import VALUE, spoken, value_of
from arena.games.seep.floor import HIGHEST_HOUSE, HOUSE_VALUES, Gatherer, House
from arena.text import listing


def announcements(hand: Sequence[str]) -> list[Move]:
    held = {VALUE[card] for card in hand}
    return [{"do": "announce", "value": value} for value in HOUSE_VALUES if value in held]


class Position:
    """A hand facing a floor."""

    def __init__(
        self,
        seat: int,
        partner: int | None,
        hand: Sequence[str],
        loose: Sequence[str],
        houses: Mapping[int, House],
        raise_own: bool,
    ) -> None:
        self.hand = hand
        self.loose = loose
        self.houses = houses
        self._gatherer = Gatherer(loose)
        self._held = [*map(value_of, hand)]
        self._owned, self._partners, self._raisable = [], [], []  # the values of such houses
        for value, house in houses.items():
            if seat in house.owners:
                self._owned.append(value)
            elif partner in house.owners:
                self._partners.append(value)
            if not house.reinforced and (raise_own or seat not in house.owners):
                self._raisable.append(value)

    def plays(self) -> list[Move]:
        """For each card: its captures or else its throw, then its builds and raises by value."""
        totals, gatherings = self._gatherer.totals, self._gatherer.gatherings
        houses, raisable = self.houses, self._raisable
        capturable = [v for v in HOUSE_VALUES if v in self._held or v in self._partners]
        moves: list[Move] = []
        for card, worth in zip(self.hand, self._held, strict=True):
            joins_house = worth in houses
            if joins_house or worth in totals:
                for loose in gatherings(worth):
                    moves.append(
                        {"do": "capture", "card": card, "loose": loose, "house": joins_house}
                    )
                if joins_house and self._is_promised(card):
                    continue
            else:
                moves.append({"do": "throw", "card": card})
            for value in capturable:
                lacking = value - worth
                if lacking in totals and (lacking or self._is_backed(value, card)):
                    for loose in gatherings(value, lacking):
                        if loose or joins_house:  # a card alone can join a house but cannot be one
                            moves.append(
                                {"do": "build", "card": card, "value": value, "loose": loose}
                            )
                if lacking in raisable:
                    raising = {"do": "raise", "card": card, "from": lacking, "value": value}
                    for loose in gatherings(value):
                        moves.append({**raising, "loose": loose})
        return moves

    def openings(self, announced: int) -> list[Move]:
        plays = [m for m in self.plays() if m.get("value", VALUE[m["card"]]) == announced]
        return [move for move in plays if move["do"] != "throw"] or plays

    def _is_promised(self, card: str) -> bool:
        """An owner's last card of its house's value can only capture."""
        return VALUE[card] in self._owned and self._held.count(VALUE[card]) == 1

    def _is_backed(self, value: int, card: str) -> bool:
        """Whether the side can still capture a house of this value once `card` is played."""
        others = self._held.count(value) - (VALUE[card] == value)
        return others > 0 or value in self._partners

    def _plays_of(self, kind: str, card: str, value: int | None = None) -> list[Move]:
        wanted = (kind, card, value)
        return [m for m in self.plays() if (m["do"], m["card"], m.get("value")) == wanted]

    def why_not(self, move: Move) -> str | None:
        """The rule that a play breaks, if one can be named."""
        kind, card = move.get("do"), move.get("card")
        if kind not in ("throw", "capture", "build", "raise"):
            return "a play is a throw, a capture, a build or a raise"
        if card not in self.hand:
            return f"its card is not in your hand, which is {spoken(self.hand)}"
        assert isinstance(card, str)
        if kind != "capture" and self._is_promised(card):
            return f"you own the house of {VALUE[card]}, so your last such card can only capture"
        if kind == "throw":
            captures = self._plays_of("capture", card)
            return f"{card} can capture, so it cannot be thrown" if captures else None
        if kind == "capture":
            return self._why_no_capture(card, move)
        return self._why_no_house(card, move)

    def _why_no_capture(self, card: str, move: Move) -> str | None:
        captures = self._plays_of("capture", card)
        if not captures:
            return f"nothing on the floor makes {VALUE[card]}"
        if move.get("house") is not captures[0]["house"]:
            return f"house must be {str(captures[0]['house']).lower()} for this capture"
        return _why_not_these(move.get("loose"), captures)

    def _why_no_house(self, card: str, move: Move) -> str | None:
        value = move.get("value")
        if not isinstance(value, int) or value not in HOUSE_VALUES:
            return f"a house's value is {HOUSE_VALUES[0]} to {HIGHEST_HOUSE}"
        if not self._is_backed(value, card):
            return f"you would hold no card of value {value} to capture the house with"
        if move["do"] == "build":
            builds = self._plays_of("build", card, value)
            if not builds:
                return f"{card} and the loose cards make no house of {value}"
            return _why_not_these(move.get("loose"), builds)
        old = value - VALUE[card]
        if move.get("from") != old or old not in self.houses:
            return f"{card} raises no standing house of that value to {value}"
        if self.houses[old].reinforced:
            return f"the house of {old} is reinforced, so it cannot be raised"
        if old not in self._raisable:
            return f"you own the house of {old}, and raise_own is off"
        return _why_not_these(move.get("loose"), self._plays_of("raise", card, value))


def _why_not_these(loose: Any, moves: Sequence[Move]) -> str | None:
    ways = [move["loose"] for move in moves]
    sent = sorted(map(str, loose)) if isinstance(loose, list) else []
    if sent in map(sorted, ways):
        return None
    shown = listing([spoken(way) for way in ways[:4]] + ["others"] * (len(ways) > 4), "or")
    return f"every group of the value must be gathered, and no more: loose can be {shown}"
