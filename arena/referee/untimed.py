"""A match between functions for their author's tests: no clock, and a fault is an exception."""

from collections.abc import Callable, Sequence
from typing import Any

from arena.games.base import Game
from arena.games.match import IllegalMoveError, Match
from arena.referee.function_seat import FunctionSeat
from arena.referee.record import Record
from arena.referee.referee import Referee, Terms
from protocol.codec import Message


class UntimedSeat(FunctionSeat):
    """A breakpoint or a busy machine must not change a test's result."""

    def ask(self, message: Message, limit_ms: int) -> tuple[Message, int]:
        return super().ask(message, limit_ms)[0], 0


def play_untimed(game: Game, bots: Sequence[Callable[[Any], Any]], seed: bytes) -> Record:
    seats = [UntimedSeat(bots[game.side_of[seat]]) for seat in range(game.players)]
    names = [f"side {side}" for side in range(len(bots))]
    return Referee(Terms(game), seed, names, seats, watch=_raise_any_fault).play()


def _raise_any_fault(match: Match, record: Record) -> None:
    if record.faults:
        fault = record.faults[0]
        raise IllegalMoveError(f"In deal {fault.deal}, seat {fault.seat} {fault.reason}.")
