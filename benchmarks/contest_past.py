"""Gives a contest a past for `contest.py`: real uploads, and made-up verdicts and results."""

import random
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from arena.api.contest_file import read_contest_file
from arena.checking.checklist import Check
from arena.contest import entrants, versions
from arena.contest.folder import serving
from arena.contest.live import Live
from arena.contest.opening import bring_into_line
from arena.contest.roster import Player
from arena.contest.sets import Finish, StoredSide, WholeSet, add_sets
from arena.contest.trial import Pace, Trial
from arena.contest.unpacker import unpack_next
from arena.intake.reader import Reader
from arena.progress import Reporter
from arena.referee.function_seat import FunctionSeat
from arena.referee.referee import Referee
from arena.settings.request import Request

BOT = "# {mark}\ndef move(turn):\n    return turn.random.choice(turn.legal)\n"
PASSED = Trial([Check("It plays", True)], "", Pace(0.005, 0.002, 0.2), "", 0)
SETS_AT_ONCE = 2000
SETS_A_TABLE = 5


def make_past(
    file: Path, out: Path, entrants_in_all: int, generations: int, matches: int
) -> dict[str, str]:
    """The keys, by name. All its bots play at random, and so all its results are even chances."""
    wanted = read_contest_file(file, Request(), Reporter())
    seats = [FunctionSeat(lambda turn: turn.random.choice(turn.legal)) for _ in "ab"]
    played = Referee(wanted.settings.terms, bytes(16), ["one", "other"], seats).play()
    record = replace(played, times_us=[random.randint(50, 150) for _ in played.moves]).pack()
    with serving(out) as folder, closing(Reader()) as reader:
        bring_into_line(folder, wanted.rules, wanted.settings, wanted.house)
        live = Live(folder, wanted.rules, wanted.settings, Reporter())
        with live.database.writing() as db:
            invited = entrants.admit(db, [f"p{n}" for n in range(entrants_in_all)])
        names = [each.name for each in invited]
        # All upload at first; then half at a time, so that each version meets two of each rival's.
        turns = [names, *[names[::2], names[1::2]] * (generations - 1)]
        for number, uploaders in enumerate(turns):
            _upload(live, reader, uploaders, number)
            sets = (matches * (number + 1) // len(turns) - live.board.matches + 1) // 2
            players = list(live.roster.players.values())
            while sets > 0:
                tables = (random.sample(players, 2) for _ in range(SETS_AT_ONCE // SETS_A_TABLE))
                some = [_set_of(table, record) for table in tables for _ in range(SETS_A_TABLE)]
                with live.database.writing(durable=False) as db:
                    add_sets(db, some[:sets], None, notable=False)
                live.board, sets = live.rater.refresh(live.roster), sets - SETS_AT_ONCE
    return {each.name: each.key for each in invited}


def _upload(live: Live, reader: Reader, names: list[str], turn: int) -> None:
    with live.database.writing() as db:
        for name in names:
            code = BOT.format(mark=f"{name} {turn}").encode()
            versions.add_version(db, entrants.find_entrant(db, name).id, "bot.py", code)
    while unpack_next(live.folder, live.rules, reader, {}):
        pass
    with live.changing() as db:
        for version in versions.waiting_versions(db):
            versions.store_trial(db, version, PASSED, live.rules)


def _set_of(players: list[Player], record: bytes) -> WholeSet:
    winners = random.getrandbits(1), random.getrandbits(1)
    sides = []
    for side, player in enumerate(players):
        finishes = [
            Finish(1, False, 60) if won == side else Finish(2, False, 40) for won in winners
        ]
        sides.append(StoredSide(player.entrant, player.bot.id, player.bot.revision, finishes, {}))
    return WholeSet(sides, [record, record])
