"""Disputes with real bots, and in runs that earlier releases stored. See also test_rulings.py."""

import csv
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commanding import ONE_DEAL, ROOT, start_arena, strict_json, unpack, wait_for, write

import arena

CONTEST = """
    game = "seep"
    bots = ["greedy", "ann=greedy", "e/*"]
    seed = 1
    sets = 1
    cards = "common"
    [[stages]]
    advance = 2
    [[stages]]
    pairing = "knockout"
"""


@pytest.fixture
def done(in_process):
    def run(*words):
        status, printed = in_process(*words)
        assert status == 0, printed.out + printed.err
        return printed

    return run


def lines(printed):
    return [strict_json(line) for line in printed.out.splitlines()]


@pytest.mark.slow
def test_a_contest_from_its_pause_to_its_play_off(done, refused):
    write("e/eve.py")
    command = ("run", write("t.toml", CONTEST), *ONE_DEAL, "--jobs", 1, "--out", "r")
    paused = done(*command, "--until-stage", 1)
    assert "To go on: arena run --out r" in paused.err
    assert "after which the run is paused" in done("verify", "r").out
    assert "would give away cards" in refused("verify", "r", "--reveal-seed")
    assert {record["stage"] for record in lines(done("export", "r"))} == {1}
    done("report", "r", "--out", "paused")
    assert list(Path("paused/replays").iterdir())

    done(*command)
    done("verify", "r", "--reveal-seed")
    assert "--disqualify eve" in refused(*command, "--withdraw", "eve")
    ruled = done(
        *command, "--disqualify", "eve", "--reason", "Dr <b>Who</b>\x1b", "--format", "markdown"
    )
    assert "Disqualified, and not ranked: eve" in ruled.out
    assert not {"<b>", "\x1b"} & {
        ruled.out[n : n + k] for n in range(len(ruled.out)) for k in (1, 3)
    }
    gone = lines(done("export", "r", "--set-aside"))
    match = next(record["match"] for record in gone if "eve" in record["bots"])
    assert "no longer counts" in done("replay", "r", match).err
    assert "eve" in done("export", "r", "--match", match, "--format", "csv").out

    table = done(*command, "--play-off", "ann", "--play-off", "greedy", "--format", "json")
    (play_off,) = strict_json(table.out)["play_offs"]
    assert (play_off["stage"], play_off["round"], play_off["matches"]) == (2, 1, 2)
    assert [r["round"] for r in lines(done("export", "r")) if r["play_off"]] == [None, None]
    assert len(list(csv.DictReader(done("export", "r", "--format", "csv").out.splitlines()))) == 8
    done("verify", "r")
    done("report", "r", "--out", "site", "--anonymous")
    assert not any(b"Who" in path.read_bytes() for path in Path("site").glob("*.*"))

    with closing(sqlite3.connect("r/arena.sqlite")) as database, database:
        database.execute("DELETE FROM matches WHERE table_id = ?", (int(match[1]),))
    assert not arena.verify("r")


@pytest.mark.slow
def test_a_rejudging_that_is_killed_resumes(done):
    command = ("run", "seep", "greedy", "random", "c=random", "--pairing", "knockout", *ONE_DEAL)
    command += ("--sets", 1, "--seed", 1, "--jobs", 1, "--out", "r", "--format", "json")
    before = strict_json(done(*command).out)
    with start_arena(*command, "--rejudge", "greedy") as process:
        wait_for(lambda: arena.open_run("r").digest != before["digest"])
        process.kill()
    assert arena.verify("r")
    assert (
        strict_json(done(*command, "--rejudge", "greedy").out)["standings"] == before["standings"]
    )
    assert len(lines(done("export", "r", "--set-aside"))) <= before["matches"]
    assert arena.verify("r")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cup", "cup-stopped", "changed"])
def test_a_run_of_an_earlier_release_takes_rulings(here, name):
    unpack(ROOT / "tests/data/runs/format-1-kinds.tar.xz")
    before = json.loads(Path(f"{name}.table.json").read_text())
    last = before["standings"][-1]["bot"]
    after = arena.run(out=name, disqualify=last, until_stage=1, jobs=1)
    assert last not in [row.bot for row in after.standings]
    assert arena.verify(name)
    if before["digest"]:
        undone = arena.run(out=name, reinstate=last, jobs=1)
        assert [(row.bot, row.wins) for row in undone.standings] == [
            (row["bot"], row["wins"]) for row in before["standings"]
        ]
        assert arena.verify(name)
