"""What a run's database holds beside its matches: settings, seeds, bots, tables and history."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from tournaments.match_store import RATED, MatchStore
from tournaments.pairings import pairing_of
from tournaments.plan import Plan
from tournaments.rulings import PLAY_OFF_ROUNDS, Ruling, rejudgings

TABLES_AT_ONCE = 1000

SEATS_ANY_OF = (
    "EXISTS (SELECT 1 FROM json_each(tables.bots) WHERE value IN (SELECT value FROM json_each(?)))"
)
TABLES = "SELECT id, stage, round, bots, active FROM tables"
NEW_TABLE = "INSERT INTO tables (stage, round, bots) VALUES (?, ?, ?)"
REVEALED = "revealed the seed"


@dataclass(frozen=True)
class Protection:
    """A sandbox's level, and whether each guard holds in it."""

    level: str
    guards: Mapping[str, bool]


@dataclass(frozen=True)
class RunState:
    """What a run has found out or been told, as against what it was asked to play."""

    entrants: int = 0
    """How many bots it began with. The size of its tables follows from that for good."""
    digest: str | None = None
    """None until it is finished."""
    sealed_at: int | None = None
    """The entry of the history that gave the digest. None if that covers the results alone."""
    sandbox: Protection | None = None
    """The latest sitting's."""
    secrets: Sequence[str] = ()
    """The paths that were hidden from bots in any sitting."""
    rejudging: Sequence[str] = ()
    """The bots that have been judged again under the present settings."""
    rulings: Sequence[Ruling] = ()
    paused_after: int | None = None
    """The stage after which it waits for complaints."""

    @property
    def is_at_rest(self) -> bool:
        """Finished or paused, so that all that has been drawn is played."""
        return self.digest is not None or self.paused_after is not None


@dataclass(frozen=True, order=True)
class Bot:
    id: int
    name: str
    revision: int
    digest: str
    active: bool
    params: Mapping[str, Any] = field(default_factory=dict, compare=False)


class Table(NamedTuple):
    id: int
    stage: int
    round: int
    bots: list[int]
    active: bool

    @property
    def seats(self) -> frozenset[int]:
        return frozenset(self.bots)

    @property
    def play_off(self) -> int:
        """The number of its play-off, or 0."""
        return max(0, self.round - PLAY_OFF_ROUNDS)


class Seed(NamedTuple):
    id: int
    secret: str
    hash: str
    revealed: bool


def _table(row: Sequence[Any]) -> Table:
    table, stage, its_round, bots, active = row
    return Table(table, stage, its_round, json.loads(bots), bool(active))


class Store(MatchStore):
    def settings(self) -> dict[str, Any]:
        rows = self._db.execute("SELECT name, value FROM settings")
        return {name: json.loads(value) for name, value in rows}

    def save_settings(self, settings: Mapping[str, Any]) -> None:
        rows = [(name, json.dumps(value)) for name, value in settings.items()]
        self._db.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)

    def plan(self) -> Plan:
        return Plan.from_stored(self.settings())

    def state(self) -> RunState:
        rows, known = self._db.execute("SELECT * FROM notes"), RunState.__annotations__
        notes = {name: json.loads(value) for name, value in rows if name in known}
        sandbox = notes.pop("sandbox", None)
        rulings = [Ruling(**each) for each in notes.pop("rulings", ())]
        return RunState(**notes, sandbox=sandbox and Protection(**sandbox), rulings=rulings)

    def save_state(self, state: RunState) -> None:
        rows = [(name, json.dumps(value)) for name, value in asdict(state).items()]
        self._db.executemany("INSERT OR REPLACE INTO notes VALUES (?, ?)", rows)

    def reveal_seeds(self) -> None:
        if self._db.execute("UPDATE seeds SET revealed = 1 WHERE NOT revealed").rowcount:
            self.log(REVEALED, self.state().digest)

    def seeds(self) -> list[Seed]:
        rows = self._db.execute("SELECT id, secret, hash, revealed FROM seeds ORDER BY id")
        return [Seed(*row) for row in rows]

    def add_seed(self, secret: str, its_hash: str) -> None:
        self._db.execute("INSERT INTO seeds (secret, hash) VALUES (?, ?)", (secret, its_hash))

    def bots(self) -> dict[int, Bot]:
        rows = self._db.execute(
            "SELECT id, name, revision, digest, active, coalesce(params, '{}') "
            "FROM bots LEFT JOIN params ON bot_id = id ORDER BY id"
        )
        return {r[0]: Bot(r[0], r[1], r[2], r[3], r[4], json.loads(r[5])) for r in rows}

    def active_bots(self) -> dict[str, Bot]:
        return {bot.name: bot for bot in self.bots().values() if bot.active}

    def bots_at(self, table: int) -> dict[str, Bot]:
        bots = self.bots()
        return {bots[bot].name: bots[bot] for bot in self.table(table).bots}

    def add_bot(self, name: str, digest: str, params: Mapping[str, Any] | None = None) -> int:
        """The bot's id. A name that was there before gets the next revision."""
        revision = 1 + self._value("SELECT count(*) FROM bots WHERE name = ?", name)
        query = "INSERT INTO bots (name, revision, digest) VALUES (?, ?, ?)"
        bot = self._db.execute(query, (name, revision, digest)).lastrowid or 0
        if params:
            self._insert("params", bot, json.dumps(params))
        return bot

    def withdraw(self, bot: int) -> None:
        """Its matches stay stored, but no longer count."""
        self._db.execute("UPDATE bots SET active = 0 WHERE id = ?", (bot,))
        self._db.execute(f"UPDATE tables SET active = 0 WHERE {SEATS_ANY_OF}", (f"[{bot}]",))

    def readmit(self, bot: int) -> None:
        self._db.execute("UPDATE bots SET active = 1 WHERE id = ?", (bot,))

    def renew_tables(self, successors: Mapping[int, int]) -> None:
        """Retire these bots' tables, and add them anew, unplayed, with each bot's successor."""
        if not successors:
            return
        query = f"SELECT id, stage, round, bots FROM tables WHERE active AND {SEATS_ANY_OF}"
        for table, stage, its_round, bots in self._db.execute(
            query, (str([*successors]),)
        ).fetchall():
            self.retire_table(table)
            renewed = [successors.get(bot, bot) for bot in json.loads(bots)]
            self._db.execute(NEW_TABLE, (stage, its_round, json.dumps(renewed)))
        for old, new in successors.items():
            self._db.execute("UPDATE bots SET active = ? WHERE id = ?", (old == new, old))

    def table(self, table: int) -> Table:
        query = f"{TABLES} WHERE id = ?"
        return _table(self._db.execute(query, (table,)).fetchone())

    def retire_table(self, table: int) -> None:
        self._db.execute("UPDATE tables SET active = 0 WHERE id = ?", (table,))

    def tables(
        self, retired_too: bool = False, stage: int | None = None, its_round: int | None = None
    ) -> Iterator[Table]:
        """A few at a time, so that results can be added meanwhile.

        Those whose results are rated; or with `retired_too` all, play-offs' included.
        """
        query = (
            f"{TABLES} WHERE ({RATED} OR ?) "
            "AND stage = coalesce(?, stage) AND round = coalesce(?, round) AND id > ? "
            f"ORDER BY id LIMIT {TABLES_AT_ONCE}"
        )
        last = 0
        while rows := self._db.execute(query, (retired_too, stage, its_round, last)).fetchall():
            last = rows[-1][0]
            yield from map(_table, rows)

    def add_tables(
        self, tables: Iterable[Sequence[int]], stage: int = 1, its_round: int = 1
    ) -> None:
        """One that was set aside in this very round comes back, with its results."""
        spare = self._spare_tables(stage, its_round)
        for bots in tables:
            if same := spare.get(frozenset(bots)):
                self._db.execute("UPDATE tables SET active = 1 WHERE id = ?", (same.pop(0),))
            else:
                self._db.execute(NEW_TABLE, (stage, its_round, json.dumps(list(bots))))

    def _spare_tables(self, stage: int, its_round: int) -> dict[frozenset[int], list[int]]:
        """By their bots, oldest first: those that were set aside, but not for their own results."""
        query = f"{TABLES} WHERE NOT active AND stage = ? AND round = ? ORDER BY id"
        bots, rulings = self.bots(), self.state().rulings
        spare: dict[frozenset[int], list[int]] = {}
        for table in map(_table, self._db.execute(query, (stage, its_round))):
            if not rejudgings(rulings, table.id, [bots[bot].name for bot in table.bots]):
                spare.setdefault(table.seats, []).append(table.id)
        if spare and stage == 1 and not pairing_of(self.plan().stages[0], 2).by_rounds:
            # It has no table twice, so an older copy is one that an earlier release rejudged.
            return {seats: tables[-1:] for seats, tables in spare.items()}
        return spare

    def last_table(self) -> int:
        return int(self._value("SELECT coalesce(max(id), 0) FROM tables"))

    def play_off_tables(self) -> list[Table]:
        """Those that count."""
        query = f"{TABLES} WHERE active AND round > ?"
        return [_table(row) for row in self._db.execute(query, (PLAY_OFF_ROUNDS,))]

    def tables_by_round(self) -> dict[tuple[int, int], int]:
        """How many tables each stage and round has."""
        query = f"SELECT stage, round, count(*) FROM tables WHERE {RATED} GROUP BY stage, round"
        return {(stage, its_round): tables for stage, its_round, tables in self._db.execute(query)}

    def log(self, event: str, digest: str | None = None) -> int:
        """The entry's id. Give the `digest` if the run stands finished after this event."""
        entry = self._db.execute("INSERT INTO history (event) VALUES ('')").lastrowid or 0
        self.reword_log(entry, event, digest)
        return entry

    def reword_log(self, entry: int, event: str, digest: str | None) -> None:
        self._db.execute("UPDATE history SET event = ? WHERE id = ?", (event, entry))
        self._db.execute("INSERT OR REPLACE INTO finishes VALUES (?, ?)", (entry, digest))

    def logged_digest(self) -> str | None:
        """The digest with which the run stood finished after the last event, if it did."""
        digest: str | None = self._value(
            "SELECT max(digest) FROM finishes WHERE history_id = (SELECT max(id) FROM history)"
        )
        return digest

    def history(self, since: int | None = None) -> list[tuple[str, str]]:
        query = "SELECT at, event FROM history WHERE id >= coalesce(?, id) ORDER BY id"
        return self._db.execute(query, (since,)).fetchall()
