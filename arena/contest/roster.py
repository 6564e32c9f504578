"""The versions that play: one for each entrant who has one and is not disqualified."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from arena.contest.database import Connection
from arena.contest.trial import Pace
from arena.contest.versions import WITH_ENTRANT
from tournaments.store import Bot


class Player(NamedTuple):
    bot: Bot
    """Its id is the version's, its name the entrant's, and its revision the version's number."""
    entrant: int
    house: bool
    uploaded: float
    pace: Pace
    """As last stored."""


@dataclass(frozen=True)
class Roster:
    players: Mapping[int, Player]
    """By the version's id."""
    struck: frozenset[int]
    """The versions of disqualified entrants, whose results count for nobody."""


def load_roster(db: Connection) -> Roster:
    columns = (
        "versions.id, name, number, digest, json(params), "
        "entrant, key_hash IS NULL, at, match_seconds, slowest_seconds, start_seconds"
    )
    rest = "FROM entrants JOIN versions ON versions.id = chosen WHERE disqualified IS NULL"
    players = {}
    for version, name, number, digest, params, entrant, house, at, *pace in db.rows(columns, rest):
        bot = Bot(version, name, number, digest, True, params)
        players[version] = Player(bot, entrant, bool(house), at, Pace(*pace))
    struck = db.rows("versions.id", f"{WITH_ENTRANT} WHERE disqualified IS NOT NULL")
    return Roster(players, frozenset(version for (version,) in struck))
