"""Who takes part, and their keys. A key is random, so a plain hash of it cannot be undone."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from typing import NamedTuple

from arena.contest.database import Connection
from arena.contest.names import Names, checked_name, quoted, tidy
from arena.contest.refusals import ClosedError, NotFoundError, WrongCodeError
from arena.contest.views import Caller, Invitation
from arena.errors import InputError
from arena.text import count, printable, shorten

KEY_BYTES = 16
REASON_CHARACTERS = 500
MOST_PROBLEMS = 20


class Entrant(NamedTuple):
    id: int
    name: str
    house: bool
    disqualified: str | None
    chosen: int | None


def find_entrant(db: Connection, name: str) -> Entrant:
    columns = "id, name, key_hash IS NULL, disqualified, chosen"
    # A house bot's name is as the file has it, which need not be tidy.
    rest = "FROM entrants WHERE name IN (?1, ?2) ORDER BY name != ?1"
    if not (rows := db.rows(columns, rest, printable(name), printable(tidy(name)))):
        raise NotFoundError(f"There is no entrant {quoted(name)}.")
    number, name, house, disqualified, chosen = rows[0]
    return Entrant(number, name, bool(house), disqualified, chosen)


def acting_entrant(db: Connection, name: str) -> Entrant:
    """One who may still change what they have entered."""
    entrant = find_entrant(db, name)
    if entrant.disqualified is not None:
        raise ClosedError("You are disqualified. Ask the organiser.")
    require_open(db)
    return entrant


def require_open(db: Connection) -> None:
    if not db.state().is_open:
        raise ClosedError("The contest has closed: its entries are final.")


def identify(db: Connection, key: str) -> Caller | None:
    hashed = _hash(key)
    if (name := db.value("SELECT name FROM entrants WHERE key_hash = ?", hashed)) is not None:
        return Caller(name)
    return Caller(None) if hashed == db.state().organiser_hash else None


def new_organiser_key(db: Connection) -> str:
    db.set_state(organiser_hash=_hash(key := secrets.token_hex(KEY_BYTES)))
    db.log("The organiser has a new key.")
    return key


def admit(db: Connection, given: Sequence[str]) -> list[Invitation]:
    if not given:
        return []
    require_open(db)
    most = db.state().max_entrants
    present = db.value("SELECT count(*) FROM entrants WHERE key_hash IS NOT NULL")
    if present + len(given) > most:
        raise ClosedError(
            f"The contest has room for {count(max(0, most - present), 'more entrant')}. "
            f"Its organiser can raise max_entrants, which is {most:,}."
        )
    invited = [Invitation(name, secrets.token_hex(KEY_BYTES)) for name in _new_names(db, given)]
    rows = ((each.name, _hash(each.key), time.time()) for each in invited)
    db.insert("INSERT INTO entrants (name, key_hash, joined)", rows)
    return invited


def join(db: Connection, code: str, name: str, right_code: str | None) -> Invitation:
    if right_code is None:
        raise WrongCodeError("This contest is by invitation only. Ask its organiser.")
    if _hash(tidy(code).casefold()) != _hash(tidy(right_code).casefold()):
        raise WrongCodeError("That is not the join code. Ask the organiser for it.")
    (invitation,) = admit(db, [name])
    db.log(f"{invitation.name} joined with the code.")
    return invitation


def replace_keys(db: Connection, names: Sequence[str]) -> list[Invitation]:
    invited = []
    for entrant in dict.fromkeys(find_entrant(db, name) for name in names):
        if entrant.house:
            raise InputError(f"{quoted(entrant.name)} is a house bot, and has no key.")
        invited.append(Invitation(entrant.name, key := secrets.token_hex(KEY_BYTES)))
        db.run("UPDATE entrants SET key_hash = ? WHERE id = ?", _hash(key), entrant.id)
        db.log(f"{entrant.name} has a new key.")
    return invited


def set_disqualified(db: Connection, name: str, reason: str | None) -> None:
    """None reinstates."""
    entrant = find_entrant(db, name)
    if db.state().final_begun:
        raise ClosedError(
            "The final has begun, and is a run of its own. Change that, with "
            "`arena run --out DIR/final --disqualify NAME`, where DIR is the contest's folder."
        )
    if entrant.house:
        raise InputError(f"{quoted(name)} is a house bot. Take it out of the contest's file.")
    if reason is not None:
        reason = shorten(printable(tidy(reason)), REASON_CHARACTERS)
    db.run("UPDATE entrants SET disqualified = ? WHERE id = ?", reason, entrant.id)
    how = "reinstated." if reason is None else f"disqualified. {reason}"
    db.log(f"{entrant.name} was {how}".rstrip())


def _new_names(db: Connection, given: Sequence[str]) -> list[str]:
    taken = Names(name for (name,) in db.rows("name", "FROM entrants"))
    names, problems = list[str](), []
    for text in given:
        try:
            name = checked_name(text)
        except InputError as error:
            problems.append(str(error))
            continue
        if (other := taken.like(name)) is None:
            taken.add(name)
            names.append(name)
        elif other != name:
            problems.append(f"{quoted(name)} looks too like {quoted(other)}. Choose another name.")
        elif name in names:
            problems.append(f"{quoted(name)} is listed twice. Give each a name of their own.")
        else:
            problems.append(f"{quoted(name)} is taken. Choose another name.")
    if problems:
        more = [f"There are {len(problems) - MOST_PROBLEMS:,} more."] * (
            len(problems) > MOST_PROBLEMS
        )
        nobody = ["Nobody was invited."] * (len(given) > 1)
        raise InputError("\n".join([*problems[:MOST_PROBLEMS], *more, *nobody]))
    return names


def _hash(key: str) -> str:
    return hashlib.sha256(key.strip().encode(errors="replace")).hexdigest()
