"""What pages show of entrants and their versions. Each reads a few rows, by an index."""

import json
from collections.abc import Iterator
from typing import Any

from arena.checking.checklist import Check
from arena.contest import views
from arena.contest.database import Connection, EventKind
from arena.contest.entrants import Entrant, find_entrant
from arena.contest.live import Live
from arena.contest.refusals import NotFoundError
from arena.contest.sets import played_sets, records_of
from arena.contest.versions import WAITING, disk_bytes, past_hour, waiting_versions
from arena.text import count

HISTORY_POINTS = 200
MOST_SETS = 100
FAULTS_SHOWN = 20
EVENTS_SHOWN = 50
VERSION = "id, number, at, stage, discarded"


def profile(db: Connection, live: Live, name: str) -> views.Profile:
    entrant = find_entrant(db, name)
    rest = "FROM versions WHERE entrant = ? AND stage = 'passed' ORDER BY number DESC"
    passed = db.rows(VERSION, rest, entrant.id)
    return views.Profile(
        entrant.name,
        entrant.house,
        entrant.disqualified is not None,
        next((row for row in live.standings().standings if row.bot == entrant.name), None),
        [views.Version(**_version(live, entrant, *row)) for row in passed],
        _opponents(db, entrant.chosen),
    )


def history(db: Connection, live: Live, name: str) -> list[views.RatingAt]:
    """The latest point before each of some even steps in time, and the rating now."""
    entrant, own = find_entrant(db, name), "FROM history WHERE entrant = ?1"
    first, last = (db.value(f"SELECT {end}(at) {own}", entrant.id) or 0 for end in ("min", "max"))
    steps = HISTORY_POINTS - 2
    moments = json.dumps([first + (last - first) * n // steps for n in range(steps + 1)])
    latest = f"SELECT (SELECT max(at) {own} AND at <= value) FROM json_each(?2)"
    rest = f"{own} AND at IN ({latest}) ORDER BY at"
    rows = db.rows("at, number, rating, low, high", rest, entrant.id, moments)
    points, board = [views.RatingAt(*row) for row in rows], live.board
    player = live.roster.players.get(entrant.chosen or 0)
    if player and (rating := board.ratings.get(player.bot.id)) and board.at > last:
        points.append(views.RatingAt(board.at, player.bot.revision, **vars(rating)))
    return points


def sets_of(
    db: Connection, name: str, lost: bool, before: int | None, most: int
) -> list[views.PlayedSet]:
    index, which = ("INDEXED BY seats_lost", "rated AND lost") if lost else ("", "rated")
    rest = (
        f"FROM seats {index} JOIN sets ON sets.id = set_id "
        f"WHERE entrant = ? AND {which} AND set_id < ? ORDER BY set_id DESC LIMIT ?"
    )
    below = 2**62 if before is None else before
    return played_sets(db, rest, find_entrant(db, name).id, below, max(0, min(most, MOST_SETS)))


def whole_replay(db: Connection, number: int) -> views.Replay:
    """Not yet fit to be shown to anyone."""
    if not 0 < number < 2**62 or not (sets := played_sets(db, "FROM sets WHERE id = ?", number)):
        raise NotFoundError("There is no such set. The oldest are dropped to make room.")
    return views.Replay(sets[0], records_of(db, number))


def own_faults(db: Connection, name: str) -> Iterator[views.OwnFault]:
    """The first of each match, from the latest sets that have one."""
    entrant = find_entrant(db, name)
    rest = (
        "FROM seats INDEXED BY seats_with_faults JOIN sets ON sets.id = set_id "
        f"WHERE entrant = ? AND faults ORDER BY set_id DESC LIMIT {FAULTS_SHOWN}"
    )
    for played in played_sets(db, rest, entrant.id):
        version = next(side.version for side in played.sides if side.name == entrant.name)
        for match, record in records_of(db, played.id).items():
            own = [f for f in record.faults if record.bots[record.side_of(f.seat)] == entrant.name]
            for fault in own[:1]:
                what = fault.kind, fault.reason, fault.deal, fault.move, fault.log
                yield views.OwnFault(played.id, match, played.at, version, *what)


def account(db: Connection, live: Live, name: str) -> views.Account:
    entrant, rules = find_entrant(db, name), live.rules
    uploads = [views.Upload(**fields) for _, fields in _uploads(db, live, entrant, None)]
    left = rules.uploads_per_hour - len(past_hour(db, "versions", entrant.id))
    return views.Account(
        entrant.name,
        entrant.disqualified,
        uploads,
        disk_bytes(db, entrant.id),
        max(0, min(left, rules.max_uploads - len(uploads))),
        max(0, rules.challenges_per_hour - len(past_hour(db, "challenges", entrant.id))),
    )


def upload_report(db: Connection, live: Live, name: str, number: int) -> views.UploadReport:
    for version, fields in _uploads(db, live, find_entrant(db, name), number):
        query = "SELECT checks, notes, log FROM reports WHERE version = ?"
        checks, notes, log = db.execute(query, (version,)).fetchone() or ("[]", "[]", "")
        checks = [Check(*check) for check in json.loads(checks)]
        return views.UploadReport(**fields, checks=checks, notes=json.loads(notes), log=log)
    raise NotFoundError(f"There is no version {number}.")


def overview(db: Connection, live: Live) -> views.Overview:
    rows = db.rows(
        "name, key_hash IS NULL, joined, disqualified, "
        "max(iif(versions.id = chosen, number, NULL)), count(number), coalesce(sum(bytes), 0)",
        "FROM entrants LEFT JOIN versions ON entrant = entrants.id GROUP BY name ORDER BY name",
    )
    activity = live.activity
    return views.Overview(
        members=[views.Member(name, bool(house), *rest) for name, house, *rest in rows],
        queue=[
            views.QueuedUpload(each.name, each.number, each.at, _waiting(live, each.id))
            for each in waiting_versions(db)
        ],
        in_play=activity.in_play,
        idle="" if activity.in_play else _why_idle(db, live),
        failures=_events(db, "failure"),
        failed_uploads=_events(db, "failed upload"),
        log=_events(db, "log"),
        sandbox=live.sandbox,
    )


def _why_idle(db: Connection, live: Live) -> str:
    state, playing = db.state(), len(live.roster.players)
    if state.paused:
        return "The contest is paused."
    if not state.is_open:
        return "The ladder ended at the deadline."
    if playing < live.sides:
        return f"A table needs {live.sides} bots, and the ladder has {count(playing, 'bot')}."
    return "No worker is free."


def _events(db: Connection, kind: EventKind) -> list[views.Event]:
    rest = f"FROM events WHERE kind = ? ORDER BY id DESC LIMIT {EVENTS_SHOWN}"
    return [views.Event(*row) for row in db.rows("at, text", rest, kind)]


def _uploads(
    db: Connection, live: Live, entrant: Entrant, number: int | None
) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each one's id, and the fields of an `Upload`."""
    earlier = f"SELECT count(*) FROM versions WHERE {WAITING} AND id < own.id"
    columns = f"filename, bytes, problem, iif({WAITING}, ({earlier}), 0), {VERSION}"
    rest = "FROM versions AS own WHERE entrant = ? AND number = coalesce(?, number)"
    for filename, size, problem, ahead, *row in db.rows(
        columns, f"{rest} ORDER BY number DESC", entrant.id, number
    ):
        private = {"filename": filename, "size": size, "problem": problem, "ahead": ahead}
        yield row[0], _version(live, entrant, *row) | private


def _version(
    live: Live, entrant: Entrant, version: int, number: int, at: float, stage: str, discarded: int
) -> dict[str, Any]:
    """The fields of a `Version`."""
    board = live.board
    tally = board.tally(version)
    verdicts = {"failed": "failed", "passed": "playing" if version == entrant.chosen else "retired"}
    return {
        "number": number,
        "uploaded": at,
        "status": "discarded" if discarded else verdicts.get(stage) or _waiting(live, version),
        "rating": board.ratings.get(version),
        **{key: getattr(tally, key) for key in ("matches", "wins", "draws", "losses", "faults")},
    }


def _waiting(live: Live, version: int) -> views.Status:
    return "checking" if version in live.activity.checking else "waiting"


def _opponents(db: Connection, version: int | None) -> list[views.Opponent]:
    both_ways = (
        "SELECT other AS rival, wins, draws, losses FROM pairs WHERE one = ?1 "
        "UNION ALL SELECT one, losses, draws, wins FROM pairs WHERE other = ?1"
    )
    rest = (
        f"FROM ({both_ways}) JOIN versions ON versions.id = rival "
        "JOIN entrants ON entrants.id = entrant GROUP BY entrant "
        "ORDER BY sum(wins + draws + losses) DESC, name"
    )
    rows = db.rows("name, sum(wins), sum(draws), sum(losses)", rest, version)
    return [views.Opponent(*row) for row in rows]
