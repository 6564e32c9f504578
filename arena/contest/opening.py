"""Brings a contest's folder into line with its file, at each start."""

import json
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from arena.contest import versions
from arena.contest.challenges import cancel_unplayable
from arena.contest.database import Connection, State
from arena.contest.folder import HAS_FILES, ContestFolder
from arena.contest.names import Names, quoted
from arena.contest.rules import Rules
from arena.errors import InputError
from arena.hosting.entries import Entry
from arena.hosting.manifest import MANIFEST, read_manifest
from arena.intake.upload import Unpacked
from arena.options import spelled
from arena.runs.seeds import new_seed, seed_hash
from arena.settings.settings import Settings
from arena.spelling import argument
from tournaments.plan import Plan

MAY_ONLY_RISE = ("memory_mb", "processes", "scratch_mb")
LADDER_TABLES = ("sets", "records", "seats", "pairs", "tallies", "history")


def bring_into_line(
    folder: ContestFolder, rules: Rules, settings: Settings, house: Sequence[Entry]
) -> None:
    terms = json.loads(json.dumps(settings.stored() | {"rules": settings.game.revision}))
    with folder.database.writing() as db:
        state = db.state()
        if not state.seed:
            db.set_state(seed=(seed := new_seed()))
            db.log(f"The contest began. The hash of the final's seed is {seed_hash(seed)}.")
        elif problems := [*_incomparable(state.terms, terms)]:
            _start_afresh(db, folder, problems)
        if state.final_begun:
            _require_same_final(state, rules, settings, folder)
        else:
            _enter_house(db, folder, house)
            if state.seed and rules.deadline != state.deadline:
                db.set_state(closed=False)
                db.log("The deadline was changed in the file.")
        db.set_state(terms=terms, deadline=rules.deadline, max_entrants=rules.max_entrants)
        if rules.url:
            db.set_state(url=rules.url)
        cancel_unplayable(db)
        _require_files(db, folder)


def _incomparable(old: Mapping[str, Any], new: Mapping[str, Any]) -> Iterator[str]:
    """The changes after which a new result would not mean what an old one did."""
    if old["game"] != new["game"]:
        yield f"the game was {old['game']} and is now {new['game']}"
        return
    if (old["game_file"], old["rules"]) != (new["game_file"], new["rules"]):
        yield "the game's rules are not the same"
    before, after = ({"on_fault": t["on_fault"], **t["options"], **t["clock"]} for t in (old, new))
    for key, value in before.items():
        if after.get(key) != value:
            yield f"{key} was {spelled(value)} and is now {spelled(after.get(key))}"
    for key in MAY_ONLY_RISE:
        if new["limits"][key] < old["limits"][key]:
            yield f"{key} was {old['limits'][key]} and is now less, {new['limits'][key]}"


def _start_afresh(db: Connection, folder: ContestFolder, problems: Sequence[str]) -> None:
    """Only the house bots' results are at stake until an entrant uploads."""
    uploaded = db.value(f"SELECT 1 {versions.WITH_ENTRANT} WHERE key_hash NOT NULL")
    if uploaded or db.state().final_begun:
        raise InputError(
            f"{folder.path} holds a contest whose bots were checked and rated on other terms, and "
            "is left as it is:\n"
            + "".join(f"  - {problem}\n" for problem in problems)
            + f"Undo that, or begin a new contest in another folder with {argument('out')}."
        )
    for table in (*LADDER_TABLES, "versions", "reports"):
        db.run(f"DELETE FROM {table}")
    db.run("UPDATE entrants SET chosen = NULL, chosen_over = 0")
    db.set_state(rated_matches=0, ordinary_bytes=0, notable_bytes=0)
    db.log(f"The ladder began again, as {'; '.join(problems)}.")


def _require_same_final(
    state: State, rules: Rules, settings: Settings, folder: ContestFolder
) -> None:
    if rules.deadline != state.deadline and (rules.deadline or 0) > time.time():
        raise InputError(
            f"The final in {folder.path} has begun, so the deadline cannot be put off. Undo that."
        )
    plans = (Plan.from_stored(state.terms), settings.plan)
    # A newer arena may have a newer revision of a pairing. The run keeps its own.
    before, now = (
        (plan.cards, plan.measure.by, [replace(stage, pairing_revision=0) for stage in plan.stages])
        for plan in plans
    )
    if before != now:
        raise InputError(
            "The final has begun, so the file no longer sets its stages, cards or `by`. Undo the "
            f"change. More sets or rounds can be asked of the run: arena run --out {folder.final}"
        )


def _enter_house(db: Connection, folder: ContestFolder, house: Sequence[Entry]) -> None:
    """A house bot whose files or parameters have changed gets a new version."""
    people = Names(name for (name,) in db.rows("name", "FROM entrants WHERE key_hash NOT NULL"))
    listed = []
    for entry in house:
        if other := people.like(entry.name):
            raise InputError(
                f"The house bot {quoted(entry.name)} would pass for the entrant {quoted(other)}. "
                "Give it another name, as NAME=BOT."
            )
        db.run(
            "INSERT OR IGNORE INTO entrants (name, joined) VALUES (?, ?)", entry.name, time.time()
        )
        entrant = db.value("SELECT id FROM entrants WHERE name = ?", entry.name)
        listed.append(_house_version(db, folder, entrant, entry))
    others = "key_hash IS NULL AND versions.id NOT IN (SELECT value FROM json_each(?))"
    gone = f"(SELECT versions.id {versions.WITH_ENTRANT} WHERE {others})"
    db.run(f"UPDATE entrants SET chosen = NULL WHERE chosen IN {gone}", json.dumps(listed))
    db.run(f"UPDATE versions SET discarded = 1 WHERE id IN {gone}", json.dumps(listed))


def _house_version(db: Connection, folder: ContestFolder, entrant: int, entry: Entry) -> int:
    with tempfile.TemporaryDirectory(dir=folder.staging) as staging:
        entry.snapshot.freeze(frozen := Path(staging, "frozen"), entry.digest)
        folder.keep(frozen, entry.digest)
    params = json.dumps(entry.params, sort_keys=True)
    same = f"entrant = ? AND digest = ? AND params = ? AND {HAS_FILES}"
    version: int = db.value(f"SELECT id FROM versions WHERE {same}", entrant, entry.digest, params)
    if version is None:
        version = versions.add_version(db, entrant, entry.name, None)
        builds = bool(read_manifest(folder.bots / entry.digest / MANIFEST).build)
        versions.store_unpacked(db, version, Unpacked(entry.digest, 0, builds, []))
        db.run("UPDATE versions SET params = ? WHERE id = ?", params, version)
    return version


def _require_files(db: Connection, folder: ContestFolder) -> None:
    rest = f"{versions.WITH_ENTRANT} WHERE {HAS_FILES}"
    for name, number, digest in db.rows("name, number, digest", rest):
        if not (folder.bots / digest / MANIFEST).is_file():
            raise InputError(
                f"{folder.bots / digest}, which is version {number} of {quoted(name)}, is missing. "
                "Restore it from a backup."
            )
