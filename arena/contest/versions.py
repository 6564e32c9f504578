"""An upload's life in the database: received, unpacked, passed or failed, chosen, discarded."""

import json
import time
from collections.abc import Sequence
from dataclasses import astuple
from typing import NamedTuple

from arena.checking.checklist import Check
from arena.contest.database import Connection
from arena.contest.entrants import Entrant, acting_entrant, find_entrant
from arena.contest.refusals import ClosedError, NotFoundError, TooLargeError, TooOftenError
from arena.contest.rules import Rules
from arena.contest.trial import Pace, Trial
from arena.errors import InputError
from arena.intake.limits import MIB
from arena.intake.upload import Unpacked
from arena.settings.params import Params
from arena.text import count, shorten

HOUR = 3600
REPORTS_KEPT = 100
PROBLEM_CHARACTERS = 1000
UNPACKS = "It unpacks to a bot"
WAITING = "stage IN ('received', 'unpacked') AND NOT discarded"
WITH_ENTRANT = "FROM versions JOIN entrants ON entrants.id = entrant"


class Waiting(NamedTuple):
    id: int
    entrant: int
    name: str
    number: int
    at: float
    filename: str
    digest: str | None
    """None until it is unpacked."""
    params: Params
    builds: bool


def waiting_versions(db: Connection) -> list[Waiting]:
    """Oldest first. A disqualified entrant's are set aside."""
    columns = "versions.id, entrant, name, number, at, filename, digest, json(params), builds"
    rest = f"{WITH_ENTRANT} WHERE {WAITING} AND disqualified IS NULL ORDER BY versions.id"
    return [Waiting(*row) for row in db.rows(columns, rest)]


def disk_bytes(db: Connection, entrant: int) -> int:
    return int(db.value("SELECT total(bytes) FROM versions WHERE entrant = ?", entrant))


def room_for(db: Connection, version: Waiting, rules: Rules) -> int:
    """What the entrant's other versions leave."""
    own: int = db.value("SELECT bytes FROM versions WHERE id = ?", version.id)
    return rules.disk_mb * MIB - disk_bytes(db, version.entrant) + own


def past_hour(db: Connection, table: str, entrant: int) -> list[float]:
    """When the entrant's recent uploads or challenges were made, oldest first."""
    rest = f"FROM {table} WHERE entrant = ? AND at > ? ORDER BY at"
    return [at for (at,) in db.rows("at", rest, entrant, time.time() - HOUR)]


def require_within_rate(times: Sequence[float], most: int, noun: str) -> None:
    if len(times) >= most:
        wait = times[-most] + HOUR - time.time()
        minutes = count(int(wait // 60) + 1, "minute")
        raise TooOftenError(
            f"The limit is {count(most, noun)} in an hour. Try again in {minutes}.", wait
        )


def may_upload(db: Connection, name: str, size: int, rules: Rules) -> Entrant:
    entrant = acting_entrant(db, name)
    if size > rules.upload_mb * MIB:
        raise TooLargeError(
            f"An upload is at most {rules.upload_mb} MiB. Send only what the bot needs."
        )
    if _last_number(db, entrant.id) >= rules.max_uploads:
        raise ClosedError(
            f"You have made all {count(rules.max_uploads, 'upload')} that an entrant may. "
            "The organiser can raise max_uploads."
        )
    require_within_rate(past_hour(db, "versions", entrant.id), rules.uploads_per_hour, "upload")
    if disk_bytes(db, entrant.id) + size > rules.disk_mb * MIB:
        raise TooLargeError(no_room(rules))
    return entrant


def no_room(rules: Rules) -> str:
    return (
        f"With this one, your versions would take more than the {rules.disk_mb:,} MiB that an "
        "entrant has. Discard an old version, or make this one smaller."
    )


def add_version(db: Connection, entrant: int, filename: str, data: bytes | None) -> int:
    """Its id. A house bot comes with no `data`."""
    version = db.run(
        "INSERT INTO versions (entrant, number, at, filename, stage, bytes) "
        "VALUES (?, ?, ?, ?, 'received', ?)",
        *(entrant, _last_number(db, entrant) + 1, time.time(), filename, len(data or b"")),
    )
    if data is not None:
        db.run("INSERT INTO uploads VALUES (?, ?)", version, data)
    db.run("INSERT INTO reports VALUES (?, '[]', '[]', '')", version)
    old = "SELECT id FROM versions WHERE entrant = ? ORDER BY number DESC LIMIT -1 OFFSET ?"
    db.run(f"DELETE FROM reports WHERE version IN ({old})", entrant, REPORTS_KEPT)
    return version


def store_unpacked(db: Connection, version: int, bot: Unpacked) -> None:
    db.run("DELETE FROM uploads WHERE version = ?", version)
    db.run("UPDATE reports SET notes = ? WHERE version = ?", json.dumps(bot.notes), version)
    db.run(
        "UPDATE versions SET stage = 'unpacked', digest = ?, bytes = ?, builds = ? "
        "WHERE id = ? AND NOT discarded",
        *(bot.digest, bot.size, bot.builds, version),
    )


def store_refusal(db: Connection, version: Waiting, reason: str) -> None:
    db.run("DELETE FROM uploads WHERE version = ?", version.id)
    _store_checks(db, version, [Check(UNPACKS, False, reason)], "")


def store_trial(db: Connection, version: Waiting, trial: Trial, rules: Rules) -> None:
    """If it passed it plays, unless a later upload has passed, or its author has since chosen."""
    checks = [Check(UNPACKS, True), *trial.checks]
    if trial.built_bytes:
        db.run(  # also of one that was discarded meanwhile, so that its build is removed
            "UPDATE versions SET bytes = iif(discarded, 0, bytes + ?), built = ? WHERE id = ?",
            *(trial.built_bytes, trial.built, version.id),
        )
        is_house = find_entrant(db, version.name).house
        if disk_bytes(db, version.entrant) > rules.disk_mb * MIB and not is_house:
            checks.append(Check("Its build fits on your disk", False, no_room(rules)))
    if _store_checks(db, version, checks, trial.log):
        store_pace(db, version.id, trial.pace)
        db.run(
            "UPDATE entrants SET chosen = ?1, chosen_over = ?2 WHERE id = ?3 AND chosen_over < ?2",
            *(version.id, version.number, version.entrant),
        )


def store_pace(db: Connection, version: int, pace: Pace) -> None:
    query = f"UPDATE versions SET ({', '.join(Pace._fields)}) = (?, ?, ?) WHERE id = ?"
    db.run(query, *pace, version)


def choose(db: Connection, name: str, number: int) -> None:
    entrant = acting_entrant(db, name)
    version, stage, discarded = _find(db, entrant, number)
    if discarded or stage != "passed":
        why = "was discarded" if discarded else "has not passed its check"
        raise InputError(f"Version {number} {why}, so it cannot play. Choose another.")
    query = "UPDATE entrants SET chosen = ?, chosen_over = ? WHERE id = ?"
    db.run(query, version, _last_number(db, entrant.id), entrant.id)


def discard(db: Connection, name: str, number: int, by_organiser: bool) -> None:
    entrant = find_entrant(db, name) if by_organiser else acting_entrant(db, name)
    version, stage, _ = _find(db, entrant, number)
    if version == entrant.chosen:
        raise InputError(f"Version {number} is playing. Choose or upload another first.")
    if stage != "failed":
        db.run("UPDATE versions SET discarded = 1, bytes = 0 WHERE id = ?", version)
        db.run("DELETE FROM uploads WHERE version = ?", version)
    if by_organiser:
        db.log(f"The organiser discarded version {number} of {entrant.name}.")


def _store_checks(db: Connection, version: Waiting, checks: Sequence[Check], log: str) -> bool:
    """Whether it has now passed. One that was discarded meanwhile gets no verdict."""
    if not db.value(f"SELECT 1 FROM versions WHERE id = ? AND {WAITING}", version.id):
        return False
    stored = json.dumps([astuple(check) for check in checks])
    db.run("UPDATE reports SET checks = ?, log = ? WHERE version = ?", stored, log, version.id)
    failed = next((check for check in checks if check.passed is False), None)
    if failed is None:
        db.run("UPDATE versions SET stage = 'passed' WHERE id = ?", version.id)
        return True
    problem = shorten(failed.detail, PROBLEM_CHARACTERS).encode(errors="replace").decode()
    query = "UPDATE versions SET stage = 'failed', bytes = 0, problem = ? WHERE id = ?"
    db.run(query, problem, version.id)
    db.log(f"{version.name}, version {version.number}: {problem}", "failed upload")
    return False


def _find(db: Connection, entrant: Entrant, number: int) -> tuple[int, str, bool]:
    rest = "FROM versions WHERE entrant = ? AND number = ?"
    for version, stage, discarded in db.rows("id, stage, discarded", rest, entrant.id, number):
        return version, stage, bool(discarded)
    raise NotFoundError(f"There is no version {number}.")


def _last_number(db: Connection, entrant: int) -> int:
    return db.value("SELECT max(number) FROM versions WHERE entrant = ?", entrant) or 0
