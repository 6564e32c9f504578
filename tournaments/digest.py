"""Hashes that show whether a run's results have been altered."""

import hashlib
import json

from tournaments.store import Store


def results_digest(store: Store) -> str:
    """Covers the settings, the seeds' hashes, the bots, the tables and every record ever stored."""
    digest = hashlib.sha256()

    def take(value: object) -> None:
        digest.update(json.dumps(value, sort_keys=True).encode() + b"\n")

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
    return digest.hexdigest()
