"""Saskop: the hands, the bidding, the trumps and the trick."""

from collections.abc import Iterator, Sequence
from typing import Any

from arena.displays.base import (
    Display,
    Rows,
    Scene,
    partly_hidden,
    places_by_name,
    public,
    secret,
)
from arena.games.base import Move, View
from arena.games.cards import spoken
from arena.games.match import Match
from arena.games.saskop.cards import RANKINGS, SUIT_NAMES, TRUMPS
from arena.games.saskop.table import PARTNER, SEATS, SIDE

GESTURES = {
    "offer": "offer the face",
    "diamonds": "call diamonds",
    "ask": "ask for a sign",
    "emergency": "call an emergency",
}
PASSES = {
    "offer": "keep your one face hidden",
    "swap": "refuse the face",
    "steeple": "give no sign",
    "override": "let the trumps stand",
    "blink": "do not blink",
}
GESTURES_IN_WORDS = {
    "offer": "offer your one face to your partner",
    "steeple": "steeple: tell your partner that you have no face",
    "diamonds": "call diamonds",
    "ask": "ask your partner for a sign",
    "blink": "blink: you expect to win this trick",
    "emergency": "call an emergency",
}


class SaskopDisplay(Display):
    layout = "saskop"

    def scene(self, match: Match) -> Scene:
        places = places_by_name(match.deal)
        views = [match.deal.view(seat) for seat in range(SEATS)]
        table, trump = views[0], views[0]["trump"]
        scene = {name: public(table[name]) for name in ("trump", "caller", "tricks", "points")}
        scene["trumps"] = public(list(RANKINGS[trump].suits[TRUMPS]) if trump else [])
        scene["trick"] = public(_trick(match, table))
        for seat, view in enumerate(views):
            hand, partner = view["hand"], PARTNER[seat]
            shown = [card for card in hand if card in places["shown"].cards]
            given = [card for card in hand if card in places[f"given {SIDE[seat]}"].cards]
            scene[f"hand {seat}"] = [
                (hand, [seat]),
                (partly_hidden(hand, shown + given), [partner]),
                (partly_hidden(hand, shown), None),
            ]
            scene[f"calls {seat}"] = public(list(_calls(table, seat)))
            scene[f"steepled {seat}"] = secret(views[partner]["steepled"], (seat, partner))
        return scene

    def choice(self, move: Move) -> str:
        match move["do"]:
            case "play":
                return f"play {move['card']}"
            case "swap":
                return f"give {move['card']}"
            case "bid":
                return f"bid {move['count']}"
            case "trump":
                return f"name {SUIT_NAMES[move['suit']]}"
        return GESTURES.get(move["do"], str(move["do"]))

    def table_rows(self, view: View, seat: int, names: Sequence[str]) -> Rows:
        if view["trump"]:
            caller = "nobody" if view["caller"] is None else names[view["caller"]]
            yield "Trumps", f"all faces and {SUIT_NAMES[view['trump']]}, called by {caller}"
        elif view["bid"]:
            yield "Bid", f"{view['bid']}, by {names[view['bidder']]}"
        if view["phase"] in ("play", "blink"):
            ours, theirs = view["points"][seat % 2], view["points"][1 - seat % 2]
            yield "Card points", f"your side {ours}, their side {theirs}"
            cards = [f"{played['card']} ({names[played['seat']]})" for played in view["trick"]]
            yield "Trick", ", ".join(cards) or "you lead"
        yield "Your hand", spoken(view["hand"])

    def move_in_words(self, move: Move, view: View) -> str:
        match move["do"]:
            case "pass":
                return PASSES.get(view["phase"], "pass")
            case "play":
                return f"play {move['card']}"
            case "swap":
                return f"take the face, and give {move['card']}"
            case "bid":
                return f"bid {move['count']}"
            case "trump":
                return f"name {SUIT_NAMES[move['suit']]}"
        return GESTURES_IN_WORDS[move["do"]]


def _trick(match: Match, table: View) -> dict[str, Any]:
    """A finished trick stays on the table until the next is led."""
    if table["trick"] or not table["leaders"]:
        return {"plays": table["trick"], "winner": None}
    won = next(event for event, _, _ in reversed(match.told) if event["do"] == "trick")
    plays = [{"seat": seat, "card": cards[-1]} for seat, cards in enumerate(table["played"])]
    return {"plays": plays, "winner": won["winner"]}


def _calls(table: View, seat: int) -> Iterator[str]:
    if table["bids"][seat]:
        yield f"bid {table['bids'][seat]}"
    if seat == table["caller"]:
        yield "caller"
    elif seat in table["passed"]:
        yield "passed"
    if seat in table["emergencies"]:
        yield "emergency"
