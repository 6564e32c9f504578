"""Deals to play out in your own process, for search, learning and tests. See docs/simulator.md.

The names in `__all__` are public, and keep working in later releases.
"""

import marshal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from arena.errors import InputError, suggest
from arena.games.base import Deal, Event, Game, Move, View
from arena.games.catalogue import GAMES, built_in
from arena.games.chance import derive
from arena.games.history import MissedEventsError
from arena.games.match import IllegalMoveError, draw_deal
from arena.games.setup import set_up
from arena.options import Given

if TYPE_CHECKING:
    from random import Random

__all__ = ["IllegalMoveError", "Result", "State", "new_deal", "play_match", "sampler"]

_MEMORY_KEY = "arena.simulator"
_EVERY_TURN = (
    "sampler(turn) has missed a turn of this deal, and with it what happened before that turn. "
    "Call it first thing on every turn, even with one legal move, and leave "
    f"turn.memory[{_MEMORY_KEY!r}] alone. It costs next to nothing until you draw a sample."
)


class State:
    """One deal with every card in place. Get one from `sampler` or `new_deal`.

    Whatever it hands out is yours to keep or change.
    """

    __slots__ = ("_deal", "_game", "_legal", "_number", "_totals")

    def __init__(self, game: Game, deal: Deal, number: int, totals: Sequence[int]) -> None:
        self._game, self._deal, self._number, self._totals = game, deal, number, totals
        self._legal: list[Move] | None = None

    @property
    def seat(self) -> int | None:
        """Who moves next. None once the deal is over."""
        return self._deal.seat

    @property
    def sides(self) -> list[list[int]]:
        """The seats of each side."""
        return [list(seats) for seats in self._game.sides]

    @property
    def lowest_wins(self) -> bool:
        """Whether a low score is the good one."""
        return self._game.lowest_wins

    def legal(self) -> list[Move]:
        """The moves open to `seat`, as in `turn.legal`. Empty once the deal is over."""
        # The rules share moves between deals, and this is the quickest deep copy of plain data.
        moves: list[Move] = marshal.loads(marshal.dumps(self._own_legal()))
        return moves

    def apply(self, move: Move) -> None:
        """Make one of the legal moves. Any other raises `IllegalMoveError` and changes nothing."""
        legal = self._own_legal()
        try:
            position = legal.index(move)
        except ValueError:
            raise IllegalMoveError(f"{move!r} is not legal: {self._why_not(move)}") from None
        self._deal.apply(legal[position])
        self._deal.told.clear()
        self._legal = None

    def copy(self) -> "State":
        """The same position, to be played on apart from this one."""
        twin = State(self._game, self._deal.copy(), self._number, self._totals)
        twin._legal = self._legal
        return twin

    __copy__ = copy  # a shallow copy would share the cards

    def view(self, seat: int) -> View:
        """All that this seat may know now, as in `turn.view`."""
        if seat not in self._game.side_of:
            raise ValueError(f"the seats are 0 to {self._game.players - 1}, not {seat!r}")
        totals = list(self._totals)
        if self._deal.seat is None:
            totals = [total + score for total, score in zip(totals, self.scores(), strict=True)]
        return {**self._deal.view(seat), "deal": self._number, "totals": totals}

    def scores(self) -> list[int]:
        """Each side's score for the finished deal."""
        if self._deal.seat is not None:
            raise ValueError("a deal has no scores until it is over, when state.seat is None")
        return list(self._deal.scores())

    def outright_winners(self) -> list[int]:
        """The sides, if any, that have won the whole match in this deal whatever the totals."""
        return list(self._deal.winners or ())

    def _own_legal(self) -> list[Move]:
        if self._legal is None:
            self._legal = [] if self._deal.seat is None else self._deal.legal()
        return self._legal

    def _why_not(self, move: object) -> str:
        if self._deal.seat is None:
            return "the deal is over"
        if not isinstance(move, dict) or not isinstance(move.get("do"), str):
            return "a move is one of the dicts in state.legal()"
        return self._deal.why_not(move) or "it is not in state.legal()"


def sampler(turn: Any) -> Callable[[], State]:
    """A function that draws, with `turn.random`, states that fit all that the seat has seen.

    Call this on every turn of a deal: it collects the deal's events in `turn.memory`.
    """
    rules, view, events = _rules_of(turn.game), turn.view, _events_of_deal(turn)

    @cache
    def prepare() -> tuple[Game, Callable[["Random"], Deal]]:
        if not events or (events[0]["do"], events[0].get("deal")) != ("deal", view["deal"]):
            raise ValueError(_EVERY_TURN)
        game = rules(turn.options)
        try:
            return game, game.imagine(turn.seat, view, events)
        except MissedEventsError:
            raise ValueError(_EVERY_TURN) from None

    def sample() -> State:
        game, imagine = prepare()
        return State(game, imagine(turn.random), view["deal"], tuple(view["totals"]))

    return sample


def new_deal(game: str, *, seed: int, options: Mapping[str, Any] | None = None) -> State:
    """The first deal of the match that `play_match` plays with this seed and these options."""
    rules = _set_up(game, options)
    cards, first = draw_deal(rules, _seed_bytes(seed), 1)
    return State(rules, rules.deal(cards, first, None), 1, [0] * len(rules.sides))


@dataclass(frozen=True, kw_only=True)
class Result:
    """How a match ended. Each list has an item for each side."""

    scores: list[int]
    ranks: list[int]
    """1 is the winner. Equal sides share a place."""


def play_match(
    game: str,
    bots: Sequence[Callable[[Any], Any]],
    *,
    seed: int,
    options: Mapping[str, Any] | None = None,
) -> Result:
    """Play a match between `move(turn)` functions, one for each side, with no clock.

    What a function raises reaches the caller, and an illegal move raises `IllegalMoveError`.
    """
    # Not at the top: the referee is slow to import, and needs the name `protocol`, which is a
    # bot's own to use.
    from arena.packages import require_own

    require_own("protocol")
    from arena.referee.untimed import play_untimed

    rules = _set_up(game, options, len(bots))
    if len(bots) != len(rules.sides) or not all(map(callable, bots)):
        raise ValueError(f"give a move(turn) function for each of the {len(rules.sides)} sides")
    record = play_untimed(rules, bots, _seed_bytes(seed))
    return Result(scores=record.scores, ranks=record.ranks)


def _events_of_deal(turn: Any) -> list[Event]:
    """The events from the last `deal` on. A turn's are taken in once, however often it asks."""
    last_turn, events = turn.memory.get(_MEMORY_KEY, (None, []))
    if last_turn is not turn:
        events = events + turn.events
        start = max((at for at, event in enumerate(events) if event["do"] == "deal"), default=0)
        events = events[start:]
        turn.memory[_MEMORY_KEY] = (turn, events)
    return list(events)


def _rules_of(name: str) -> type[Game]:
    rules = built_in(name)
    if rules is None:
        raise ValueError(f"the simulator has no game '{name}'. {suggest(name, GAMES)}")
    return rules


def _set_up(name: str, options: Mapping[str, Any] | None, bots: int | None = None) -> Game:
    chosen = (options or {}).items()
    given = {key: Given(value, "options") for key, value in chosen if value is not None}
    try:
        return set_up(_rules_of(name), given, bots)
    except InputError as error:
        raise ValueError(str(error)) from None


def _seed_bytes(seed: int) -> bytes:
    return derive(b"", "simulator", seed)
