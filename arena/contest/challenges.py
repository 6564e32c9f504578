"""A few unrated sets against a rival, at an entrant's request."""

import time
from typing import NamedTuple

from arena.contest.database import Connection
from arena.contest.entrants import acting_entrant, find_entrant
from arena.contest.names import quoted
from arena.contest.refusals import ClosedError
from arena.contest.roster import Roster
from arena.contest.rules import Rules
from arena.contest.sets import played_sets
from arena.contest.versions import past_hour, require_within_rate
from arena.contest.views import Challenge
from arena.errors import InputError
from arena.text import count

SHOWN = 20
OPEN = "played < sets AND NOT cancelled"


class OpenChallenge(NamedTuple):
    id: int
    version: int
    rival: int
    sets_left: int


def add_challenge(
    db: Connection, name: str, rival_name: str, sets: int, rules: Rules, roster: Roster, sides: int
) -> None:
    entrant, rival = acting_entrant(db, name), find_entrant(db, rival_name)
    if not rules.challenges_per_hour:
        raise ClosedError("This contest has no challenges.")
    if not 1 <= sets <= rules.challenge_sets:
        raise InputError(f"A challenge is of 1 to {count(rules.challenge_sets, 'set')}.")
    if rival.id == entrant.id:
        raise InputError("Your own versions never meet. Name another rival.")
    if entrant.chosen is None:
        raise InputError("You have no version that plays. Upload one first.")
    if rival.chosen not in roster.players:
        raise InputError(f"{quoted(rival.name)} has no version that plays. Name another rival.")
    if len(roster.players) < sides:
        raise InputError(f"A table needs {sides} bots, and there are not yet so many.")
    most = rules.challenges_per_hour
    require_within_rate(past_hour(db, "challenges", entrant.id), most, "challenge")
    if (
        db.value(f"SELECT count(*) FROM challenges WHERE {OPEN} AND entrant = ?", entrant.id)
        >= most
    ):
        raise InputError(f"You have {count(most, 'challenge')} waiting. Let one be played first.")
    db.run(
        "INSERT INTO challenges (at, entrant, version, rival, sets) VALUES (?, ?, ?, ?, ?)",
        *(time.time(), entrant.id, entrant.chosen, rival.chosen, sets),
    )


def open_challenges(db: Connection) -> list[OpenChallenge]:
    rest = f"FROM challenges WHERE {OPEN} ORDER BY id"
    return [OpenChallenge(*row) for row in db.rows("id, version, rival, sets - played", rest)]


def cancel_unplayable(db: Connection) -> None:
    """Those of a version that no longer plays; and all, once the contest has closed."""
    playing = "(SELECT chosen FROM entrants WHERE chosen NOT NULL AND disqualified IS NULL)"
    playable = f"? AND version IN {playing} AND rival IN {playing}"
    query = f"UPDATE challenges SET cancelled = 1 WHERE {OPEN} AND NOT ({playable})"
    db.run(query, db.state().is_open)


def challenges_of(db: Connection, name: str) -> list[Challenge]:
    """The latest, newest first."""
    status = (
        "CASE WHEN played >= sets THEN 'done' WHEN cancelled THEN 'cancelled' ELSE 'waiting' END"
    )
    rows = db.rows(
        f"challenges.id, challenges.at, own.number, name, theirs.number, sets, {status}",
        "FROM challenges JOIN versions AS own ON own.id = version "
        "JOIN versions AS theirs ON theirs.id = rival "
        "JOIN entrants ON entrants.id = theirs.entrant "
        f"WHERE challenges.entrant = ? ORDER BY challenges.id DESC LIMIT {SHOWN}",
        find_entrant(db, name).id,
    )
    sets = "FROM sets WHERE challenge = ? ORDER BY id"
    for row in rows:
        row.append(played_sets(db, sets, row[0]))
    return [Challenge(*row) for row in rows]
