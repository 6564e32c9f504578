"""The ladder's sets in the database. A set is stored whole, and dropped whole when it is old."""

import json
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import msgpack

from arena.contest.database import Connection
from arena.contest.roster import Player
from arena.contest.views import PlayedSet, SetSide
from arena.referee.record import Record
from tournaments.outcomes import Outcome

BYTES_A_SEAT = 150  # in the indexes, and lost at the ends of pages
NOTABLE_SHARE = 0.25
DROPPED_AT_ONCE = 2000


class Finish(NamedTuple):
    """A side's, in one match."""

    rank: int
    forfeit: bool
    score: float | None


class StoredSide(NamedTuple):
    entrant: int
    version: int
    number: int
    finishes: Sequence[Finish]
    """One for each rotation."""
    faults: dict[str, int]


class WholeSet(NamedTuple):
    sides: Sequence[StoredSide]
    records: Sequence[bytes]

    @classmethod
    def of(cls, players: Sequence[Player], rotations: Sequence[Outcome]) -> "WholeSet":
        sides = []
        for player in players:
            own = [side for each in rotations for side in each.sides if side.bot == player.bot.id]
            finishes = [Finish(side.rank, side.forfeit, side.score) for side in own]
            faults = dict(sum((Counter(side.faults) for side in own), Counter[str]()))
            bot = player.bot
            sides.append(StoredSide(player.entrant, bot.id, bot.revision, finishes, faults))
        return cls(sides, [each.record for each in rotations])


def add_sets(
    db: Connection, sets: Sequence[WholeSet], challenge: int | None, notable: bool
) -> None:
    seats, total = [], 0
    for sides, records in sets:
        text, data = json.dumps(sides, separators=(",", ":")), msgpack.packb(records)
        total += (size := len(text) + len(data) + BYTES_A_SEAT * len(sides))
        row = (time.time(), challenge, notable, size, text)
        number = db.run("INSERT INTO sets VALUES (NULL, ?, ?, ?, ?, ?)", *row)
        db.run("INSERT INTO records VALUES (?, ?)", number, data)
        places = [sum(finish.rank for finish in side.finishes) for side in sides]
        seats += [
            (side.entrant, number, challenge is None, place > min(places), bool(side.faults))
            for side, place in zip(sides, places, strict=True)
        ]
    db.insert("INSERT INTO seats", seats)
    _count_bytes(db, notable, total)
    if challenge is not None:
        db.run("UPDATE challenges SET played = played + ? WHERE id = ?", len(sets), challenge)


def drop_oldest(db: Connection, most_bytes: int) -> None:
    """Only sets that the ratings have taken in."""
    state = db.state()
    for notable, excess in (
        (False, state.ordinary_bytes - most_bytes * (1 - NOTABLE_SHARE)),
        (True, state.notable_bytes - most_bytes * NOTABLE_SHARE),
    ):
        rest = f"FROM sets WHERE notable = ? AND id <= ? ORDER BY id LIMIT {DROPPED_AT_ONCE}"
        oldest = db.rows("id, bytes", rest, notable, state.rated_up_to) if excess > 0 else []
        doomed, freed = [], 0
        for number, size in oldest:
            if freed < excess:
                doomed.append(number)
                freed += size
        if doomed:
            _drop(db, doomed)
            _count_bytes(db, notable, -freed)


def read_sides(stored: Sequence[Sequence[Any]]) -> list[StoredSide]:
    return [
        StoredSide(entrant, version, number, [Finish(*each) for each in finishes], faults)
        for entrant, version, number, finishes, faults in stored
    ]


def played_sets(db: Connection, rest: str, *parameters: Any) -> list[PlayedSet]:
    """`rest` is the query from its FROM on."""
    rows = db.rows("sets.id, at, challenge IS NULL, json(sides)", rest, *parameters)
    entrants = json.dumps([*{side[0] for *_, sides in rows for side in sides}])
    named = db.rows(
        "id, name", "FROM entrants WHERE id IN (SELECT value FROM json_each(?))", entrants
    )
    names = {row[0]: row[1] for row in named}
    return [
        PlayedSet(number, at, bool(rated), [*_shown(read_sides(sides), names)])
        for number, at, rated, sides in rows
    ]


def records_of(db: Connection, number: int) -> dict[str, Record]:
    """As they were played: with the seed, and with every bot's output."""
    packed = msgpack.unpackb(db.value("SELECT data FROM records WHERE set_id = ?", number))
    return {f"s{number}r{n}": Record.unpack(data) for n, data in enumerate(packed, 1)}


def _shown(sides: Sequence[StoredSide], names: dict[int, str]) -> Iterator[SetSide]:
    """A win is sole first place, a draw is shared first place, and all else is a loss."""
    firsts = [[each.rank == 1 and not each.forfeit for each in side.finishes] for side in sides]
    winners = [sum(match) for match in zip(*firsts, strict=True)]
    for side, own in zip(sides, firsts, strict=True):
        wins = sum(first and sharing == 1 for first, sharing in zip(own, winners, strict=True))
        results = wins, sum(own) - wins, len(own) - sum(own)
        yield SetSide(names[side.entrant], side.number, *results, sum(side.faults.values()))


def _drop(db: Connection, numbers: Sequence[int]) -> None:
    listed, ids = "(SELECT value FROM json_each(?))", json.dumps(numbers)
    seats = "SELECT json_extract(side.value, '$[0]'), sets.id FROM sets, json_each(sides) AS side"
    db.run(f"DELETE FROM seats WHERE (entrant, set_id) IN ({seats} WHERE sets.id IN {listed})", ids)
    db.run(f"DELETE FROM records WHERE set_id IN {listed}", ids)
    db.run(f"DELETE FROM sets WHERE id IN {listed}", ids)


def _count_bytes(db: Connection, notable: bool, more: int) -> None:
    room = "notable_bytes" if notable else "ordinary_bytes"
    db.set_state(**{room: getattr(db.state(), room) + more})
