"""A contest's SQLite file, for many threads and more than one process."""

import json
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, LifoQueue
from threading import Lock
from typing import Any, Literal

from arena.errors import ArenaError, InputError
from arena.text import shorten
from tournaments.database import BUSY_SECONDS, PAGE_BYTES, damaged, is_damage

FORMAT = 1
APPLICATION_ID = 0x41524E43  # "ARNC"
JOURNAL_BYTES = 64 * 2**20
EVENTS_KEPT = 1000
EVENT_CHARACTERS = 4000

EventKind = Literal["log", "failure", "failed upload"]


@dataclass(frozen=True)
class State:
    seed: str = ""
    """The final's."""
    terms: Mapping[str, Any] = field(default_factory=dict)
    """The settings of the latest start."""
    deadline: float | None = None
    max_entrants: int = 0
    url: str | None = None
    organiser_hash: str | None = None
    paused: bool = False
    closed: bool = False
    final_begun: bool = False
    published: str | None = None
    """The digest of the final as the site shows it."""
    published_seed: bool = False
    rated_up_to: int = 0
    rated_matches: int = 0
    ordinary_bytes: int = 0
    notable_bytes: int = 0

    @property
    def is_open(self) -> bool:
        return not self.closed and (self.deadline is None or time.time() < self.deadline)


class Connection(sqlite3.Connection):
    """Rows cross as one JSON text. A step for each would queue for Python's lock each time."""

    def rows(self, columns: str, rest: str, *parameters: Any) -> list[list[Any]]:
        inner = f"SELECT json_array({columns}) AS item {rest}"
        outer = f"SELECT '[' || coalesce(group_concat(item), '') || ']' FROM ({inner})"
        found: list[list[Any]] = json.loads(self.value(outer, *parameters))
        return found

    def insert(self, into: str, rows: Iterable[Iterable[Any]], on_conflict: str = "") -> None:
        if items := [list(row) for row in rows]:
            columns = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(len(items[0])))
            query = f"{into} SELECT {columns} FROM json_each(?) WHERE true {on_conflict}"
            self.execute(query, (json.dumps(items),))

    def value(self, query: str, *parameters: Any) -> Any:
        """None if there is no row."""
        return next(iter(self.execute(query, parameters).fetchone() or ()), None)

    def run(self, query: str, *parameters: Any) -> int:
        """The id of the row that it inserts."""
        return self.execute(query, parameters).lastrowid or 0

    def state(self) -> State:
        rows = self.rows("name, value", "FROM state")
        return State(**{name: json.loads(value) for name, value in rows})

    def set_state(self, **values: Any) -> None:
        self.insert("REPLACE INTO state", ((k, json.dumps(v)) for k, v in values.items()))

    def log(self, text: str, kind: EventKind = "log") -> None:
        text = shorten(text, EVENT_CHARACTERS).encode(errors="replace").decode()
        self.run("INSERT INTO events VALUES (NULL, ?, ?, ?)", kind, time.time(), text)
        oldest = "SELECT id FROM events WHERE kind = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2"
        self.run(f"DELETE FROM events WHERE kind = ?1 AND id <= ({oldest})", kind, EVENTS_KEPT)


class Database:
    def __init__(self, path: Path, may_create: bool = False) -> None:
        self._path, self._idle, self._writer = path, LifoQueue[Connection](), Lock()
        try:
            with closing(self._connect()) as db:
                if may_create and not db.value("SELECT count(*) FROM sqlite_master"):
                    _create(db)
                self._require_own(db)
                db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.Error as error:
            if is_damage(error):
                raise InputError(str(damaged(path, error))) from None
            raise ArenaError(f"{path} could not be used: {error}.") from None

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """As it was at one moment. It waits for nobody."""
        with self._borrowed() as db, db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def writing(self, durable: bool = True) -> Iterator[Connection]:
        """All is stored, or nothing. Unless `durable`, a power cut may take it back, whole."""
        with self._writer, self._borrowed() as db, db:
            db.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            db.execute("BEGIN IMMEDIATE")
            yield db

    def state(self) -> State:
        with self._borrowed() as db:
            return db.state()

    def copy_to(self, path: Path) -> None:
        path.touch(mode=0o600)
        with self._borrowed() as db, closing(sqlite3.connect(path)) as copy:
            db.backup(copy)

    def close(self) -> None:
        while not self._idle.empty():
            self._idle.get().close()

    @contextmanager
    def _borrowed(self) -> Iterator[Connection]:
        db = None
        try:
            try:
                db = self._idle.get_nowait()
            except Empty:
                db = self._connect()
            yield db
        except sqlite3.Error as error:
            if isinstance(error, sqlite3.OperationalError) or is_damage(error):
                raise ArenaError(f"the contest's database could not be used: {error}.") from None
            raise
        finally:
            if db:
                self._idle.put(db)

    def _connect(self) -> Connection:
        db = sqlite3.connect(
            f"{self._path.absolute().as_uri()}?mode=rw",
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            factory=Connection,
            uri=True,
        )
        db.execute(f"PRAGMA journal_size_limit = {JOURNAL_BYTES}")
        return db

    def _require_own(self, db: Connection) -> None:
        if not db.value("SELECT count(*) FROM sqlite_master"):
            raise InputError(f"{self._path.parent}: this contest never began. Serve it first.")
        if db.value("PRAGMA application_id") != APPLICATION_ID:
            raise InputError(f"{self._path} is not a contest's database.")
        if (stored := db.value("PRAGMA user_version")) > FORMAT:
            raise InputError(
                f"{self._path} has format {stored}, and this version reads up to format {FORMAT}. "
                "Upgrade the arena to open it."
            )
        with closing(sqlite3.connect(":memory:", factory=Connection)) as model:
            _create(model)
            tables = ("name, sql", "FROM sqlite_master WHERE type = 'table'")
            for name in {row[0] for row in model.rows(*tables)}:
                columns = ("name, type", "FROM pragma_table_info(?)", name)
                if db.rows(*columns) != model.rows(*columns):
                    cause = f"its table '{name}' is missing or altered"
                    raise InputError(str(damaged(self._path, cause)))


def _create(db: Connection) -> None:
    schema = Path(__file__).with_name(f"format_{FORMAT}.sql").read_text("utf-8")
    marks = f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
    db.executescript(f"PRAGMA page_size = {PAGE_BYTES}; BEGIN; {schema}\n{marks} COMMIT;")
