"""Spares a run the wait for a bot that fails to start, or times out, in match after match."""

from collections import defaultdict
from dataclasses import dataclass

from arena.referee.record import Fault, Record
from arena.referee.seat import FaultError, FaultKind, Seat
from protocol.codec import Message

SLOW_FAULTS = (FaultKind.START, FaultKind.TIMEOUT)


@dataclass
class _Streak:
    length: int = 0
    to_sit_out: int = 0
    last: Fault | None = None


class SittingOutSeat(Seat):
    def __init__(self, error: FaultError) -> None:
        self._error = error

    def prepare(self, start_ms: int) -> None:
        raise self._error

    def ask(self, message: Message, limit_ms: int) -> tuple[Message | None, int]:
        raise self._error


class FaultStreaks:
    """After a streak of such faults a bot sits out 1, 2, 4... matches, with a try after each."""

    def __init__(self) -> None:
        self._streaks: dict[int, _Streak] = defaultdict(_Streak)

    def seat_for(self, bot: int) -> Seat | None:
        """A seat that fails at once, if the bot is to sit this match out."""
        streak = self._streaks[bot]
        if not streak.to_sit_out or streak.last is None:
            return None
        streak.to_sit_out -= 1
        reason = (
            f"sat this match out, after failing in its last {streak.length} (give_up_after); "
            f"in the last of those it {streak.last.reason}"
        )
        return SittingOutSeat(FaultError(FaultKind(streak.last.kind), reason))

    def observe(self, bot: int, side: int, record: Record, give_up_after: int) -> None:
        """Take note of a match that the bot really played."""
        own = (fault for fault in record.faults if fault.seat in record.sides[side])
        streak = self._streaks[bot]
        if fault := next((fault for fault in own if fault.kind in SLOW_FAULTS), None):
            streak.length, streak.last = streak.length + 1, fault
            if 0 < give_up_after <= streak.length:
                streak.to_sit_out = 2 ** (streak.length - give_up_after)
        elif record.ending != "forfeit" or side in record.forfeits:
            streak.length = 0  # but not if another's forfeit ended the match before it could fail
