"""What earlier releases stored. Never make an archive again: add one for each format."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commanding import ROOT, holds, run_json, strict_json, unpack

import arena
from arena.runs.folder import writing
from tournaments.database import FORMAT

ARCHIVES = sorted((ROOT / "tests/data/runs").glob("format-?.tar.xz"))
KINDS = ["cup", "cup-stopped", "comparison", "gauntlet", "changed", "revealed", "own-game"]


@pytest.fixture(params=ARCHIVES, ids=lambda path: path.name)
def unpacked(request, here):
    unpack(request.param)


@pytest.fixture
def kinds(here):
    """See tests/data/make_stored.py."""
    unpack(ROOT / "tests/data/runs/format-1-kinds.tar.xz")


def pinned(name):
    return json.loads(Path(f"{name}.json").read_text())


def verifies(run, table):
    hashes = {"digest": table["digest"], "seed_hash": table["seed_hash"]}
    checks = arena.verify(run, trust_game=True, **hashes).checks
    return [check for check in checks if not check.passed] == []


def format_of(run):
    with closing(sqlite3.connect(f"{run}/arena.sqlite")) as database:
        return database.execute("PRAGMA user_version").fetchone()[0]


def test_the_current_format_has_an_archive():
    assert f"format-{FORMAT}.tar.xz" in [path.name for path in ARCHIVES]


@pytest.mark.parametrize("game", ["seep", "swoop", "sweep", "saskop"])
def test_a_stored_run_gives_its_table_and_records_and_verifies(unpacked, game):
    table, run = pinned(f"{game}.table"), arena.open_run(game)
    records = [json.loads(line) for line in Path(f"{game}.jsonl").read_text().splitlines()]
    assert holds(run.to_json(), table)
    assert holds(list(run.records()), records)
    assert verifies(game, table)


@pytest.mark.slow
def test_a_stored_run_can_be_extended(unpacked):
    assert run_json("--out", "swoop", "--sets", 2)["matches"] == 6


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_of_run_opens_and_verifies_without_a_change_to_its_file(kinds, name):
    before, table = Path(name, "arena.sqlite").read_bytes(), pinned(f"{name}.table")
    assert holds(arena.open_run(name).to_json(), table)
    assert verifies(name, table)
    assert Path(name, "arena.sqlite").read_bytes() == before


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=[pytest.mark.slow] * (name not in ("cup", "comparison")))
        for name in KINDS
    ],
)
def test_each_kind_of_run_resumes_to_what_its_own_release_gave(kinds, in_process, name):
    status, printed = in_process(*pinned(f"{name}.resume"), "--out", name, "--format", "json")
    assert status == (name == "comparison"), printed.err
    now, then = strict_json(printed.out), pinned(f"{name}.resumed")
    for varying in ("timing", "digest", "sandbox"):
        del then[varying]
    for worst in then.get("worst", ()):
        worst["command"] = worst["command"].replace("copy", name)
    assert holds(now, then)
    assert verifies(name, now)
    assert format_of(name) == (1 if name in ("cup", "revealed") else FORMAT)


def test_an_upgraded_run_keeps_its_published_digest(kinds):
    table = pinned("revealed.table")
    with writing(Path("revealed")) as run, run.store.transaction():
        pass
    assert (format_of("revealed"), verifies("revealed", table)) == (FORMAT, True)


@pytest.mark.slow
def test_an_earlier_releases_sample_can_be_restored_and_given_parameters(kinds):
    (copy,) = Path("gauntlet/bots").glob("3e0b2f3b*")
    shutil.rmtree(copy)
    with pytest.raises(arena.InputError, match=r"add replace=\['search-lite'\]"):
        arena.run(out="gauntlet", sets=2)
    arena.run(out="gauntlet", params={"search-lite": {"effort": "x"}}, replace=["search-lite"])
    (faults,) = arena.open_run("gauntlet").faults
    assert "could not convert string to float: 'x'" in faults.log


def test_a_refused_change_leaves_the_format_as_it_was(kinds):
    with pytest.raises(arena.InputError, match="left as it is"):
        arena.run(out="revealed", move_ms=5)
    assert format_of("revealed") == 1


@pytest.mark.parametrize("name", ["cup", "revealed"])
def test_an_old_log_still_tells_that_the_run_was_finished(kinds, name):
    with closing(sqlite3.connect(f"{name}/arena.sqlite")) as database, database:
        database.execute("DELETE FROM notes WHERE name = 'digest'")
        database.execute("UPDATE bots SET digest = 'other' WHERE id = 1")
    assert f"but the run gave {pinned(f'{name}.table')['digest']}" in str(arena.verify(name))


def test_a_run_that_cannot_be_written_to_opens(kinds, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: False)  # root may write anywhere
    assert holds(arena.open_run("changed").to_json(), pinned("changed.table"))
