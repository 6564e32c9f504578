"""Spares a run the wait for a bot that fails to start, or times out, in match after match."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from arena.referee.record import Fault, Record
from arena.referee.seat import FaultError, FaultKind, Seat
from protocol.codec import Message
from tournaments.outcomes import Outcome

SLOW_FAULTS = (FaultKind.START, FaultKind.TIMEOUT)


@dataclass
class Streak:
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
    """Of one batch. After a streak a bot sits out 1, 2, 4... matches, with a try after each."""

    def __init__(self, give_up_after: int, opening: Mapping[int, Streak]) -> None:
        self._give_up_after = give_up_after
        self._streaks = defaultdict(Streak, {bot: replace(each) for bot, each in opening.items()})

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

    def observe(self, bot: int, side: int, record: Record) -> None:
        """Take note of a match that the bot really played."""
        own = (fault for fault in record.faults if fault.seat in record.sides[side])
        streak = self._streaks[bot]
        if fault := next((fault for fault in own if fault.kind in SLOW_FAULTS), None):
            streak.length, streak.last = streak.length + 1, fault
            if 0 < self._give_up_after <= streak.length:
                streak.to_sit_out = 2 ** min(streak.length - self._give_up_after, 30)
        elif record.ending != "forfeit" or side in record.forfeits:
            streak.length = 0  # but not if another's forfeit ended the match before it could fail


class NeverStarted:
    """The one thing that goes from table to table: that a bot has not started even once.

    Before its hello a bot is told nothing, so that cannot be the doing of any table.
    """

    def __init__(self, give_up_after: int) -> None:
        self._give_up_after = give_up_after
        self._started: set[int] = set()
        self._streaks: dict[int, Streak] = defaultdict(Streak)
        self._batches: dict[int, int] = defaultdict(int)

    def observe(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            for side, own in enumerate(outcome.sides):
                if own.moves or set(own.faults) != {FaultKind.START}:
                    self._started.add(own.bot)
                elif (streak := self._streaks[own.bot]).length < self._give_up_after:
                    record = Record.unpack(outcome.record)
                    streak.length += 1
                    streak.last = next(f for f in record.faults if record.side_of(f.seat) == side)

    def opening(self, bots: Iterable[int], matches: int) -> dict[int, Streak]:
        """For a new batch. Such a bot sits it all out, but for the 2nd, 4th, 8th... batch."""
        streaks = {}
        for bot in set(bots) - self._started:
            if 0 < self._give_up_after <= (streak := self._streaks[bot]).length:
                self._batches[bot] += 1
                is_tried = self._batches[bot] > 1 and self._batches[bot].bit_count() == 1
                streaks[bot] = replace(streak, to_sit_out=0 if is_tried else matches)
        return streaks
