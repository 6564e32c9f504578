"""A run's SQLite file: opening it, and bringing an earlier format up to date."""

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FORMAT = 2
APPLICATION_ID = 0x4152454E  # "AREN"
PAGE_BYTES = 16384  # records of a kilobyte or two waste much of a smaller page
BUSY_SECONDS = 30


class StoreError(Exception):
    """The file is not a database that this version can read."""


class Database:
    """It always shows the latest format. The file is upgraded only with its first change."""

    def __init__(self, path: Path, writable: bool = False) -> None:
        """A reader sees the database as it was at this moment, whatever is written later."""
        self._writable = writable
        mode = "rwc" if writable else "rw" if os.access(path, os.W_OK) else "ro"
        self._db = sqlite3.connect(
            f"{path.absolute().as_uri()}?mode={mode}",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
        )
        try:
            self._open(path)
        except BaseException:
            self._db.close()
            raise

    def _open(self, path: Path) -> None:
        try:
            self.is_blank = not self._value("SELECT count(*) FROM sqlite_master")
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError as error:
            raise StoreError(f"{path} is damaged, or is not a run's database ({error}).") from None
        if not self.is_blank and self._value("PRAGMA application_id") != APPLICATION_ID:
            raise StoreError(f"{path} is some other program's database.")
        if (stored := self._value("PRAGMA user_version")) > FORMAT:
            raise StoreError(
                f"{path} has format {stored}, and this version reads up to format {FORMAT}. "
                "Upgrade the arena to open it."
            )
        if self._writable:
            self._db.execute(f"PRAGMA page_size = {PAGE_BYTES}")
            self._allow_readers(path)
            self._db.execute("PRAGMA synchronous = NORMAL")
        self._db.execute("PRAGMA temp_store = MEMORY")
        self._db.execute("BEGIN")
        if not self.is_blank:
            self._upgrade("temp")
        self._db.execute("COMMIT" if self._writable else "PRAGMA query_only = ON")

    def _allow_readers(self, path: Path) -> None:
        """So that a run can be read as it goes. The switch itself waits for any reader."""
        try:
            self._db.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StoreError(
                f"Another command is reading {path}. Let it end, then retry."
            ) from None

    def close(self) -> None:
        if self._writable:
            # Back to one file, which opens on read-only media too. A reader may prevent it.
            with contextlib.suppress(sqlite3.Error):
                self._db.execute("PRAGMA busy_timeout = 0")
                self._db.execute("PRAGMA journal_mode = DELETE")
        self._db.close()

    @contextlib.contextmanager
    def transaction(self) -> Iterator[None]:
        """All that is written inside is stored, or none of it."""
        self._db.execute("BEGIN IMMEDIATE")
        with self._db:
            if not self.is_blank and self._value("PRAGMA user_version") < FORMAT:
                self._upgrade_file()
            yield

    def create_schema(self) -> None:
        self._db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
        self._upgrade_file()
        self.is_blank = False

    def size_in_bytes(self) -> int:
        return int(self._value("PRAGMA page_count") * self._value("PRAGMA page_size"))

    def _upgrade_file(self) -> None:
        stand_ins = self._db.execute("SELECT name FROM sqlite_temp_master WHERE type = 'table'")
        for (table,) in stand_ins.fetchall():
            self._db.execute(f"DROP TABLE temp.{table}")
        self._upgrade("main")
        self._db.execute(f"PRAGMA user_version = {FORMAT}")

    def _upgrade(self, schema: str) -> None:
        """Run the steps that the file lacks. A table in `temp` hides one of its name in `main`."""
        for number in range(self._value("PRAGMA user_version") + 1, FORMAT + 1):
            script, statement = Path(__file__).with_name(f"format_{number}.sql"), ""
            for line in script.read_text("utf-8").replace("main.", f"{schema}.").splitlines(True):
                if sqlite3.complete_statement(statement := statement + line):
                    self._db.execute(statement)  # executescript would commit
                    statement = ""

    def _value(self, query: str, *parameters: Any) -> Any:
        return self._db.execute(query, parameters).fetchone()[0]
