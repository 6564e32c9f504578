"""A contest's folder: what a release stored, what is not one, and backups."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commanding import ROOT, holds, unpack, write
from contests import at_rest, contest_file, rows, running, until

import arena
from arena import InputError
from arena.api.contest import back_up, invite, stored_sets
from arena.referee.replay import replay


@pytest.fixture
def shown(here):
    unpack(ROOT / "tests/data/contest/format-1.tar.xz")
    return json.loads(Path("shown.json").read_text())


@pytest.mark.parametrize("folder", ["cup", "copy"])
def test_a_stored_contest_and_its_backup_open_whole(shown, folder):
    back_up(Path("cup"), Path("copy"))
    with at_rest(out=folder) as (contest, _):
        now = {
            "standings": contest.standings().to_json()["standings"],
            "profile": contest.profile("ann").to_json(),
            "history": [point.to_json() for point in contest.history("ann")[:-1]],
            "failed": contest.upload("ann", 3).to_json(),
            "challenges": [each.to_json() for each in contest.challenges("ann")],
            "sets": [each.to_json() for each in stored_sets(Path(folder))],
        }
        for key, value in now.items():
            assert holds(value, shown[key]), key
        assert {name: contest.who(key).name for name, key in shown["keys"].items()} == {
            name: name for name in shown["keys"]
        }
        assert contest.who(shown["organiser"]).is_organiser and contest.progress().paused
        for record in contest.replay(1, None).records.values():
            replay(contest.about.game, record)


@pytest.mark.slow
def test_a_stored_contest_goes_on_to_its_final(shown):
    with running() as contest:
        contest.close_now()
        until(contest, lambda: rows(contest)["Bö <b>"].version == 2)
        assert contest.progress().phase == "closed"  # as it is paused
        contest.resume()
        until(contest, lambda: contest.progress().phase == "published")
    verified = arena.verify("cup/final", seed_hash=shown["seed_hash"])
    assert sorted(row.bot for row in verified.standings) == ["Bö <b>", "ann"]


def change(query):
    with closing(sqlite3.connect("cup/contest.sqlite")) as db:
        db.execute(query)


@pytest.mark.parametrize(
    ("harm", "said"),
    [
        (lambda: change("PRAGMA user_version = 99"), "has format 99.*Upgrade"),
        (lambda: change("PRAGMA application_id = 5"), "not a contest's database"),
        (lambda: change("DROP TABLE pairs"), "'pairs' is missing or altered"),
        (lambda: write("cup/contest.sqlite", "x" * 5000), "is damaged"),
        (lambda: shutil.rmtree("cup/bots"), "is missing. Restore it"),
        (lambda: Path("cup/contest.sqlite").unlink(), "holds other files"),
    ],
    ids=range(6),
)
def test_a_folder_that_cannot_be_served_is_refused_plainly(shown, harm, said):
    harm()
    with pytest.raises(InputError, match=said), running():
        pass


def test_invite_and_backup_need_a_contest_and_overwrite_nothing(here):
    with pytest.raises(InputError, match="no such folder"):
        invite(Path("cup"), ["ann"])
    contest_file()
    with at_rest():
        for to, said in [("cup.toml", "is there already"), ("cup/copy", "inside")]:
            with pytest.raises(InputError, match=said):
                back_up(Path("cup"), Path(to))
