"""Takes each stored set into the sums, exactly once, and makes a new board from them."""

import json
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from arena.contest.board import Board, Tally
from arena.contest.database import Connection, Database
from arena.contest.fit import Information, Links, field_of, fit
from arena.contest.roster import Roster
from arena.contest.sets import drop_oldest, read_sides
from arena.contest.sums import NewSets, links_of
from arena.contest.views import Rating
from tournaments.ratings import CENTRE, ELO, bound_of, half_width
from tournaments.results import Flags, Floats

SETS_AT_ONCE = 2000
WELL_KNOWN = (1.96 * ELO / 50) ** 2  # the information for 50 Elo either way: 185 even matches
WIDEST_MARGIN = 1000  # a wider interval says nothing, and would flatten a chart
HISTORY_SECONDS = 5
HISTORY_SHARE = 0.05  # of a version's age: its points are dense while its rating moves
ADD_TO_PAIRS = "ON CONFLICT DO UPDATE SET " + ", ".join(
    f"{column} = {column} + excluded.{column}" for column in ("wins", "draws", "losses", "scatter")
)


class Rater:
    """For one thread. What it keeps in memory changes only after the database has."""

    def __init__(self, database: Database, sides: int, record_bytes: int) -> None:
        self._database, self._sides, self._record_bytes = database, sides, record_bytes
        with database.reading() as db:
            pairs = db.execute("SELECT * FROM pairs ORDER BY one, other")
            self._links = links_of(np.fromiter(pairs, (float, 6)), sides)
            stored = db.rows("version, json(tally)", "FROM tallies")
        self._tallies = {version: Tally(**tally) for version, tally in stored}
        self._strength: Floats = np.zeros(1)
        self._charted: dict[int, float] = {}

    def is_behind(self) -> bool:
        with self._database.reading() as db:
            return bool(db.value("SELECT 1 FROM sets WHERE id > ?", db.state().rated_up_to))

    def refresh(self, roster: Roster) -> Board:
        with self._database.reading() as db:
            state, size = db.state(), 1 + (db.value("SELECT max(id) FROM versions") or 0)
            rest = f"FROM sets WHERE id > ? ORDER BY id LIMIT {SETS_AT_ONCE}"
            rows = db.rows("id, challenge IS NULL, json(sides)", rest, state.rated_up_to)
        sets = [read_sides(sides) for _, rated, sides in rows if rated]
        new, links, tallies = NewSets(sets) if sets else None, self._links, dict(self._tallies)
        if new:
            links = links.plus(links_of(new.pair_rows(None), self._sides))
            tallies |= new.added_to(self._tallies)
        start = np.pad(self._strength, (0, size - len(self._strength)))
        strength = self._strength = fit(_counted(links, roster), start)
        if new:
            pair_rows = new.pair_rows(strength)
            links = self._links.plus(links_of(pair_rows, self._sides))
        matches = state.rated_matches + (new.matches if new else 0)
        board = _board(_counted(links, roster), strength, tallies, roster, matches)
        changed = {v: tally for v, tally in tallies.items() if tally is not self._tallies.get(v)}
        if rows:
            with self._database.writing(durable=False) as db:
                if new:
                    db.insert("INSERT INTO pairs", pair_rows.tolist(), ADD_TO_PAIRS)
                    self._chart(db, board, roster, new.versions)
                stored = ((version, json.dumps(vars(tally))) for version, tally in changed.items())
                db.insert("REPLACE INTO tallies", stored)
                db.set_state(rated_up_to=rows[-1][0], rated_matches=matches)
                drop_oldest(db, self._record_bytes)
            self._links, self._tallies = links, tallies
        return board

    def _chart(self, db: Connection, board: Board, roster: Roster, played: Sequence[int]) -> None:
        points = []
        for version in roster.players.keys() & board.ratings.keys() & set(played):
            player, rating = roster.players[version], board.ratings[version]
            wait = max(HISTORY_SECONDS, HISTORY_SHARE * (board.at - player.uploaded))
            if board.at >= self._charted.get(version, 0) + wait:
                self._charted[version] = board.at
                point = player.entrant, int(board.at), player.bot.revision
                points.append((*point, rating.rating, rating.low, rating.high))
        db.insert("REPLACE INTO history", points)


def _counted(links: Links, roster: Roster) -> Links:
    struck = np.array([*roster.struck], np.int64)
    return links.only(~(np.isin(links.one, struck) | np.isin(links.other, struck)))


def _board(
    links: Links, strength: Floats, tallies: dict[int, Tally], roster: Roster, matches: int
) -> Board:
    """It also brings the margins and the pins in `tallies` up to date."""
    scored = links.sums(links.scored, links.conceded, len(strength))
    conceded = links.sums(links.conceded, links.scored, len(strength))
    known, playing = Information(links, strength), np.array(sorted(roster.players), np.int64)
    rated, well_known = scored + conceded > 0, known.own >= WELL_KNOWN
    elo = _anchored(ELO * strength, rated, well_known, tallies, roster)
    centre = well_known[playing] if well_known[playing].sum() >= 2 else rated[playing]
    field = field_of(known, playing, centre if centre.sum() >= 2 else np.zeros_like(centre))
    for position, version in enumerate(playing.tolist()):
        if rated[version]:
            tally = tallies[version]
            margin = half_width(float(field.clustered[position, position]), tally.sets)
            is_pinned_now = tally.pin is None and well_known[version]
            pin = float(elo[version]) if is_pinned_now else tally.pin
            if (margin := margin and round(margin, 1), pin) != (tally.margin, tally.pin):
                tallies[version] = replace(tally, margin=margin, pin=pin)
    return Board(
        at=time.time(),
        matches=matches,
        tallies=tallies,
        ratings=dict(_ratings(elo, rated, tallies)),
        bounds={v: bound_of(scored[v], conceded[v]) for v in roster.players if rated[v]},
        positions={version: position for position, version in enumerate(playing.tolist())},
        strength=strength[playing],
        field=field,
    )


def _anchored(
    elo: Floats, rated: Flags, well_known: Flags, tallies: Mapping[int, Tally], roster: Roster
) -> Floats:
    """Shifted so that the pinned versions, retired ones too, are on average at their pins.

    Until there is one, the house bots average 1500; or all do, if no house bot is rated.
    """
    pins = {v: t.pin for v, t in tallies.items() if t.pin is not None and well_known[v]}
    house = [version for version, player in roster.players.items() if player.house]
    first = [version for version in house if rated[version]] or np.flatnonzero(rated).tolist()
    fixed = pins or dict.fromkeys(first, CENTRE)
    return elo + (np.mean([at - elo[version] for version, at in fixed.items()]) if fixed else 0)


def _ratings(
    elo: Floats, rated: Flags, tallies: Mapping[int, Tally]
) -> Iterator[tuple[int, Rating]]:
    for version, value in zip(np.flatnonzero(rated).tolist(), elo[rated].tolist(), strict=True):
        if (margin := tallies[version].margin) is None or margin > WIDEST_MARGIN:
            yield version, Rating(round(value, 1), None, None)
        else:
            yield version, Rating(*(round(value + way * margin, 1) for way in (0, -1, 1)))
