"""Made format-1.tar.xz, in the commit that added it. It must never be made again.

Usage: python make_contest.py EMPTY_FOLDER

It holds a contest's file, its folder as a backup taken while it ran, and `shown.json`: the keys,
and what that release showed. The last upload is acknowledged, and not yet unpacked.
"""

import io
import json
import os
import sys
import tarfile
import time
from pathlib import Path

from arena.api.contest import back_up, open_contest, stored_sets
from arena.contest import entrants, versions
from arena.contest.folder import visiting

FILE = """game = "seep"
bots = ["random"]
sets = 1
sandbox = "off"

[options]
deals = 1

[contest]
title = "The stored cup"
table_sets = 2
"""
FIRST = "def move(turn):\n    print('thinking')\n    return 0\n"
LAST = "def move(turn):\n    return turn.legal[-1]\n"
BROKEN = "def move(turn):\n    return 1 / 0\n"


def wait_for(condition):
    while not condition():
        time.sleep(0.1)


def is_rated(contest, name):
    return any(row.bot == name and row.sets >= 4 for row in contest.standings().standings)


os.chdir(sys.argv[1])
Path("cup.toml").write_text(FILE)
with open_contest(Path("cup.toml"), out="served") as contest:
    keys = {each.name: each.key for each in contest.invite(["ann", "Bö <b>", "cy"]).entrants}
    organiser = contest.new_organiser_key()
    for name, code in [("ann", FIRST), ("Bö <b>", FIRST), ("cy", LAST), ("ann", LAST)]:
        contest.submit(name, "bot.py", io.BytesIO(code.encode()))
        wait_for(lambda: not contest.overview().queue and is_rated(contest, name))  # noqa: B023
    contest.submit("ann", "bot.py", io.BytesIO(BROKEN.encode()))
    contest.choose("ann", 1)
    contest.challenge("ann", "Bö <b>", 1)
    wait_for(lambda: contest.challenges("ann")[0].status == "done" and not contest.overview().queue)
    contest.disqualify("cy", "copied")
    contest.pause()
    time.sleep(10)
    shown = {
        "keys": keys,
        "organiser": organiser,
        "seed_hash": contest.final().seed_hash,
        "standings": contest.standings().to_json()["standings"],
        "profile": contest.profile("ann").to_json(),
        "history": [point.to_json() for point in contest.history("ann")[:-1]],
        "failed": contest.upload("ann", 3).to_json(),
        "challenges": [each.to_json() for each in contest.challenges("ann")],
        "sets": [each.to_json() for each in stored_sets(Path("served"))],
    }
    back_up(Path("served"), Path("cup"))
with visiting(Path("cup")) as folder, folder.database.writing() as db:
    versions.add_version(db, entrants.find_entrant(db, "Bö <b>").id, "late.py", LAST.encode())
Path("shown.json").write_text(json.dumps(shown))
with tarfile.open("format-1.tar.xz", "w:xz") as archive:
    for part in ("cup.toml", "cup", "shown.json"):
        archive.add(part)
