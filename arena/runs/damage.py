"""Tells a damaged run from a fault of the arena's own, once something has failed."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from arena.errors import ArenaError, InputError
from arena.referee.record import Record
from tournaments.damage import hidden_damage
from tournaments.database import StoreError, damaged, is_damage
from tournaments.digest import results_digest
from tournaments.match_store import seal_of
from tournaments.store import Store


@contextmanager
def damage_explained(store: Store) -> Iterator[None]:
    """A failure in a run that is whole stays what it is."""
    try:
        yield
    except (InputError, ArenaError, OSError, StoreError):
        raise
    except Exception as error:
        if cause := _cause(store, error):
            raise InputError(str(damaged(store.path, cause))) from error
        if isinstance(error, sqlite3.OperationalError):
            raise ArenaError(f"{store.path} could not be used: {error}.") from None
        raise


def _cause(store: Store, error: Exception) -> str | None:
    if isinstance(error, sqlite3.Error) and not isinstance(error, sqlite3.IntegrityError):
        return str(error) if is_damage(error) else None
    try:
        return None if store.is_blank else next(_causes(store), None)
    except sqlite3.Error as failure:
        return str(failure) if is_damage(failure) else None


def _causes(store: Store) -> Iterator[str]:
    yield from hidden_damage(store)
    for match in store.stored_matches():
        if match.seal != seal_of(match.record):
            yield f"the record of {match.key} has been altered"
    bots = store.bots()
    for group in store.fault_groups():
        try:
            record = Record.unpack(store.record(group.first) or b"")
            record.first_fault(bots[group.bot].name, group.kind)
        except (ValueError, KeyError, StopIteration):
            yield f"a fault is counted that the record of {group.first} does not have"
    if (digest := store.state().digest) and digest != results_digest(store):
        yield "it no longer has the digest that it was finished with"
