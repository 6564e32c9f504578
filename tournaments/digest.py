"""The hash that shows whether anything that a run publishes has been altered."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import asdict, replace

from tournaments.store import REVEALED, Store

MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", re.ASCII)
ROWS_AT_ONCE = 1000


def seal(store: Store) -> None:
    """Mark the run as finished, by its digest. Call it inside a transaction."""
    entry = store.log("")  # first, so that the digest covers its time
    store.save_state(replace(store.state(), sealed_at=entry))
    digest = results_digest(store)
    store.save_state(replace(store.state(), digest=digest))
    store.reword_log(entry, _finished(digest), digest)


def results_digest(store: Store) -> str:
    """It stays the same when the seed is revealed afterwards."""
    digest = hashlib.sha256()

    def take(value: object) -> None:
        digest.update(json.dumps(value, sort_keys=True, default=repr).encode() + b"\n")

    take(store.settings())
    take([seed.hash for seed in store.seeds()])
    bots = store.bots().values()
    take([(bot.id, bot.name, bot.revision, bot.digest, bot.active) for bot in bots])
    if params := {bot.id: bot.params for bot in bots if bot.params}:  # format 1 had none
        take(params)
    for table in store.tables(retired_too=True):
        take(table)
    for match in store.stored_matches():
        take([match.key, match.seed_id, len(match.record)])
        digest.update(match.record)
    if rulings := store.state().rulings:
        take([asdict(ruling) for ruling in rulings])
    if (entry := store.state().sealed_at) is not None:  # an earlier release's digest ends here
        for value in _all_else(store, entry):
            take(value)
    return digest.hexdigest()


def has_its_own_ending(store: Store, digest: str) -> bool:
    """The end of the history is written after the digest, so it is checked and not hashed."""
    if (entry := store.state().sealed_at) is None:
        return True
    endings = [[_finished(digest)], [_finished(digest), REVEALED]]
    rows = store.history(since=entry)
    if not all(MOMENT.fullmatch(at) for at, _ in rows):
        return False
    return [event for _, event in rows] in endings[: 2 if store.seeds()[-1].revealed else 1]


def _all_else(store: Store, entry: int) -> Iterator[object]:
    state, history, ending = store.state(), store.history(), store.history(since=entry)
    yield [state.entrants, state.sandbox and asdict(state.sandbox)]
    yield [history[: len(history) - len(ending)], [at for at, _ in ending[:1]]]
    *earlier, last = store.seeds()
    yield [*(bool(seed.revealed) for seed in earlier), bool(last.revealed) and not ending[1:]]
    for table in ("results", "faults"):
        rows = store.select(f"SELECT * FROM {table} ORDER BY 1, 2, 3, 4, 5", {})
        while some := rows.fetchmany(ROWS_AT_ONCE):
            yield some


def _finished(digest: str) -> str:
    return f"finished with the digest {digest}"
