"""Late entries, replacements, withdrawals and rejudging."""

import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path

import pytest
from commanding import ONE_DEAL, arena, by_bot, exported, run_json, strict_json, write

from tournaments.round_robin import added_tables

COMMON = ("--sets", 1, "--seed", 1, *ONE_DEAL)
CLASS = ("seep", "greedy", "e/*", *COMMON, "--out", "r")


def query(sql):
    with closing(sqlite3.connect("r/arena.sqlite")) as database:
        return database.execute(sql).fetchall()


def change(*words):
    """What the command logged, how many matches it played, and its standings."""
    before = len(query("SELECT 1 FROM matches"))
    done = arena("run", *words, "--format", "json")
    events = [line.partition(": ")[2] for line in done.stderr.splitlines() if "Change to" in line]
    assert set(events) <= {event for (event,) in query("SELECT event FROM history")}
    return events, len(query("SELECT 1 FROM matches")) - before, by_bot(strict_json(done.stdout))


@pytest.mark.slow
def test_each_change_plays_only_what_it_touches_and_deletes_nothing(refused):
    write("e/ann.py")
    write("e/bo.py", "def move(turn): return turn.legal[-1]")
    arena("run", *CLASS)
    write("e/al.py", "def move(turn): return turn.random.choice(turn.legal)")
    assert change(*CLASS) == (["added al"], 6, by_bot(run_json("seep", "greedy", "e/*", *COMMON)))

    seen = {record["seed"] for record in exported("r")}
    write("e/bo.py", "def move(turn): return len(turn.legal) // 2")
    assert "--replace bo" in refused("run", *CLASS)
    events, played, rows = change(*CLASS, "--replace", "bo")
    assert (events[0][:11], played, rows["bo"]["matches"]) == ("replaced bo", 6, 6)
    assert not seen & {record["seed"] for record in exported("r") if "bo" in record["bots"]}
    assert change(*CLASS, "--replace", "bo")[:2] == ([], 0)

    assert "--withdraw ann" in refused("run", "seep", "greedy", "e/bo.py", "e/al.py", *CLASS[3:])
    assert "Did you mean 'ann'?" in refused("run", *CLASS, "--withdraw", "anne")
    events, played, rows = change("--out", "r", "--withdraw", "ann")
    assert (events, played, set(rows)) == (["withdrew ann"], 0, {"greedy", "al", "bo"})
    assert change(*CLASS) == ([], 0, rows)
    assert "needs at least 2" in refused("run", *CLASS, "--withdraw", "al", "--withdraw", "bo")
    assert change(*CLASS, "--replace", "ann")[:2] == (["added ann"], 6)
    assert len(query("SELECT 1 FROM matches")) == 24
    arena("verify", "r")


@pytest.mark.slow
def test_rejudging_plays_the_same_cards_under_corrected_limits(refused):
    write("e/big.py", "import time\nx = b'x' * 80_000_000\ntime.sleep(0.2)\ndef move(t): return 0")
    write("e/ann.py")
    assert by_bot(run_json(*CLASS, "--memory-mb", 64))["big"]["faults"] == {"memory": 4}
    seeds = sorted(record["seed"] for record in exported("r"))
    assert "memory_mb was 64 and is now 512" in refused("run", *CLASS)
    assert "players was 2" in refused("run", *CLASS, "--rejudge", "big", "--option", "players=4")
    events, played, rows = change(*CLASS, "--rejudge", "big")
    assert events == ["corrected a setting: memory_mb was 64 and is now 512", "rejudging big"]
    assert (played, rows["big"]["faults"], rows["big"]["matches"]) == (4, {}, 4)
    assert sorted(record["seed"] for record in exported("r")) == seeds
    assert change(*CLASS, "--rejudge", "big")[:2] == ([], 0)


@pytest.mark.slow
def test_the_table_size_stays_as_it_was_at_the_start(here):
    arena("run", "sweep", "greedy", "random", *COMMON, "--out", "r")
    summary = run_json("sweep", "greedy", "random", "late=greedy", *COMMON, "--out", "r")
    assert (summary["options"]["players"], summary["matches"]) == (2, 6)


@pytest.mark.parametrize(
    ("others", "size", "meetings"), [(5, 2, 1), (5, 4, 6), (199, 4, 3), (17, 16, 15)]
)
def test_a_newcomer_meets_every_other_bot_equally_often(others, size, meetings):
    tables = list(added_tables("new", range(others), size))
    assert len({frozenset(table) for table in tables}) == len(tables)
    counts = Counter(bot for table in tables for bot in table)
    assert (counts.pop("new"), set(counts.values())) == (len(tables), {meetings})


@pytest.mark.slow
def test_matches_added_after_the_seed_is_revealed_use_a_new_one(here):
    words = ("seep", "greedy", "random", "--seed", "open", *ONE_DEAL)
    arena("run", *words, "--sets", 1, "--out", "r")
    assert "Seed: open" in arena("verify", "r", "--reveal-seed").stdout
    arena("run", *words, "--sets", 2, "--out", "r")
    arena("run", *words, "--sets", 2, "--out", "other")
    same = [a["seed"] == b["seed"] for a, b in zip(exported("r"), exported("other"), strict=True)]
    assert same == [True, True, False, False]
    assert "Seed: " not in arena("verify", Path("r")).stdout


@pytest.mark.slow
def test_a_late_entry_of_the_same_file_name_leaves_the_first_its_results(here):
    arena("run", "seep", "random", write("ann/bot.py"), *COMMON, "--out", "r")
    late = write("bo/bot.py", "def move(turn): return turn.legal[-1]")
    events, played, rows = change("seep", "random", "ann/bot.py", late, *COMMON, "--out", "r")
    assert (events, played, set(rows)) == (["added bo/bot"], 4, {"random", "bot", "bo/bot"})


@pytest.mark.slow
def test_an_entry_can_neither_pass_for_a_gauntlets_opponent_nor_import_one(here):
    write("e/greedy.py")
    write("e/ann.py", "from ref import move")
    write("e/ref.py")
    against = ("--pairing", "gauntlet", "--against", "greedy", "--against", "e/ref.py")
    rows = by_bot(run_json("seep", "e/ann.py", "e/greedy.py", *against, *COMMON))
    assert (set(rows), rows["ann"]["faults"]) == (
        {"ann", "e/greedy", "greedy", "ref"},
        {"start": 4},
    )
