"""An entry's own matches, faults, notes and logs, as files for its author."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from arena.referee.record import Record
from arena.spreadsheet import guarded
from arena.text import printable_lines

MOST_BYTES = 20_000_000
PIECE_BYTES = 30_000
HEADERS = {
    "matches.csv": ("match", "stage", "result", "place", "score", "forfeit", "opponents"),
    "faults.csv": ("match", "deal", "move", "kind", "reason", "log"),
    "notes.csv": ("match", "move", "note"),
    "logs.txt": (),
}


class OwnFile:
    """It holds only what has yet to be written, as all entries' files fill at once."""

    def __init__(self, name: str) -> None:
        self.name, self.matches, self.is_cut = name, 0, False
        self._waiting = _csv([HEADERS[name]]) if HEADERS[name] else ""
        self.size = len(self._waiting)

    def add(self, text: str) -> bool:
        """One match's part. Gives whether it is time to `take` a piece."""
        size = len(text.encode())
        self.is_cut = self.is_cut or self.size + size > MOST_BYTES
        if text and not self.is_cut:
            self._waiting += text
            self.size, self.matches = self.size + size, self.matches + 1
        return len(self._waiting) > PIECE_BYTES

    def take(self) -> str:
        piece, self._waiting = self._waiting, ""
        return piece


def parts_of(match: str, stage: int, record: Record, side: int) -> Iterator[tuple[str, str]]:
    """What a match adds to each file. `record` is as this side's author may see it."""
    seats, place, forfeit = record.sides[side], record.ranks[side], side in record.forfeits
    result = "loss" if forfeit or place > 1 else "draw" if record.ranks.count(1) > 1 else "win"
    opponents = ", ".join(bot for other, bot in enumerate(record.bots) if other != side)
    score = None if forfeit else record.scores[side]
    yield "matches.csv", _csv([(match, stage, result, place, score, int(forfeit), opponents)])
    faults = (fault for fault in record.faults if fault.seat in seats)
    yield "faults.csv", _csv((match, f.deal, f.move + 1, f.kind, f.reason, f.log) for f in faults)
    yield "notes.csv", _csv((match, at + 1, note) for at, note in sorted(record.notes.items()))
    logs = (
        line
        for seat, log in sorted(record.logs.items())
        for line in (f"=== {match}, seat {seat}: {result}", *printable_lines(log), "")
    )
    yield "logs.txt", "".join(f"{line}\n" for line in logs)


def _csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(guarded, row) for row in rows)
    return text.getvalue()
