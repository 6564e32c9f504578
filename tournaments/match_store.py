"""The matches in a run's database: their records, results and faults."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from tournaments.database import Database
from tournaments.outcomes import MatchKey, Outcome, SideOutcome
from tournaments.rulings import PLAY_OFF_ROUNDS

RATED = f"active AND round <= {PLAY_OFF_ROUNDS}"
ACTIVE = f"table_id IN (SELECT id FROM tables WHERE {RATED})"
COUNTING = "table_id IN (SELECT id FROM tables WHERE active)"  # play-offs too
SET_ASIDE = f"NOT {COUNTING}"
KEY = "table_id, set_number, rotation"


class StoredMatch(NamedTuple):
    key: MatchKey
    seed_id: int
    seal: bytes
    record: bytes


class FaultGroup(NamedTuple):
    """One bot's faults of one kind, and the first match that has one."""

    bot: int
    kind: str
    times: int
    matches: int
    first: MatchKey


def seal_of(record: bytes) -> bytes:
    return hashlib.blake2b(record, digest_size=8).digest()


class MatchStore(Database):
    def count_matches(self) -> int:
        return int(self._value(f"SELECT count(*) FROM matches WHERE {ACTIVE}"))

    def matches_by_seed(self) -> dict[int, int]:
        return dict(self._db.execute("SELECT seed_id, count(*) FROM matches GROUP BY seed_id"))

    def played(self, table: int, sets: range) -> set[MatchKey]:
        query = f"SELECT {KEY} FROM matches WHERE table_id = ? AND set_number BETWEEN ? AND ?"
        return {MatchKey(*row) for row in self._db.execute(query, (table, sets[0], sets[-1]))}

    def seed_of_set(self, table: int, number: int) -> int | None:
        """Once it is begun. A table that comes back half played may be older than the seed."""
        query = "SELECT min(seed_id) FROM matches WHERE table_id = ? AND set_number = ?"
        seed: int | None = self._value(query, table, number)
        return seed

    def add_outcomes(self, outcomes: Iterable[Outcome], seed_id: int) -> None:
        """`seed_id` is for the sets that these begin."""
        for outcome in outcomes:
            key = outcome.key
            seed = self.seed_of_set(key.table, key.set) or seed_id
            self._insert("matches", *key, seed, seal_of(outcome.record), outcome.record)
            for side, (*result, faults) in enumerate(outcome.sides):
                self._insert("results", *key, side, *result)
                for kind, times in faults.items():
                    self._insert("faults", *key, outcome.sides[side].bot, kind, times)

    def result_rows(self, which: str = ACTIVE) -> sqlite3.Cursor:
        """The rows of the `results` table, by default those that are rated, in order of key."""
        return self._db.execute(f"SELECT * FROM results WHERE {which} ORDER BY {KEY}, side")

    def play_off_rows(self, number: int) -> sqlite3.Cursor:
        own = "table_id IN (SELECT id FROM tables WHERE active AND round = ?)"
        query = f"SELECT * FROM results WHERE {own} ORDER BY {KEY}, side"
        return self._db.execute(query, (PLAY_OFF_ROUNDS + number,))

    def fault_groups(self, stage: int | None = None) -> list[FaultGroup]:
        # Beside min(), SQLite takes the bare columns from the row that has the minimum.
        rows = self._db.execute(
            f"SELECT bot_id, kind, sum(times), count(*), {KEY}, "
            "min((table_id * 1000000000 + set_number) * 100 + rotation) "
            f"FROM faults JOIN tables ON id = table_id WHERE {RATED} "
            "AND stage = coalesce(?, stage) GROUP BY bot_id, kind",
            (stage,),
        )
        return [
            FaultGroup(bot, kind, times, matches, MatchKey(*key))
            for bot, kind, times, matches, *key, _ in rows
        ]

    def record(self, key: MatchKey) -> bytes | None:
        data: bytes | None = self._value(
            f"SELECT max(record) FROM matches WHERE ({KEY}) = (?, ?, ?)", *key
        )
        return data

    def records(self, which: str = COUNTING) -> Iterator[tuple[MatchKey, bytes]]:
        query = f"SELECT {KEY}, record FROM matches WHERE {which} ORDER BY {KEY}"
        for *key, record in self._db.execute(query):
            yield MatchKey(*key), record

    def stored_matches(self) -> Iterator[StoredMatch]:
        """Every match, whether or not it still counts."""
        query = f"SELECT {KEY}, seed_id, seal, CAST(record AS BLOB) FROM matches ORDER BY {KEY}"
        for *key, seed_id, seal, record in self._db.execute(query):
            yield StoredMatch(MatchKey(*key), seed_id, seal, record)

    def sides_of(self, key: MatchKey) -> list[SideOutcome]:
        where = f"WHERE ({KEY}) = (?, ?, ?)"
        faults = self._db.execute(f"SELECT bot_id, kind, times FROM faults {where}", key).fetchall()
        rows = self._db.execute(f"SELECT * FROM results {where} ORDER BY side", key).fetchall()
        sides = []
        for row in rows:
            own = {kind: times for bot, kind, times in faults if bot == row[4]}
            sides.append(SideOutcome._make([*row[4:], own]))
        if [row[3] for row in rows] != list(range(len(rows))):
            return []
        return sides if sum(len(side.faults) for side in sides) == len(faults) else []

    def keys_without_record(self) -> Iterator[MatchKey]:
        counted = f"SELECT {KEY} FROM results UNION SELECT {KEY} FROM faults"
        return map(MatchKey._make, self._db.execute(f"{counted} EXCEPT SELECT {KEY} FROM matches"))

    def select(self, query: str, parameters: Mapping[str, Any]) -> sqlite3.Cursor:
        """For `tournaments.queries`."""
        return self._db.execute(query, parameters)

    def _insert(self, table: str, *values: Any) -> None:
        self._db.execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", values)
