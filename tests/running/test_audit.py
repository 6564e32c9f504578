import re
import shlex
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from commanding import ONE_DEAL, arena, exported, strict_json, write

from arena.api.trust import stored_settings
from arena.checking.verification import verify_run
from arena.referee.record import Record
from arena.runs.folder import reading
from tournaments.match_store import seal_of

MATCH = "table_id = 2 AND set_number = 2 AND rotation = 1"
FLAKY = """
    def move(turn):
        turn.note("thinking")
        assert turn.random.random() > 0.02, "unlucky"
        return 0
"""


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("audit")
    words = (
        "seep",
        "greedy",
        "random",
        write(folder / "flaky.py", FLAKY),
        "--sets",
        3,
        "--seed",
        1,
    )
    printed = arena("run", *words, *ONE_DEAL, "--out", folder / "r").stderr
    (folder / "flaky.py").unlink()
    return folder / "r", *re.findall(r": ([0-9a-f]{64})", printed)


@pytest.fixture
def run(original, here):
    return Path(shutil.copytree(original[0], "my run"))


def execute(run, sql, *values):
    with closing(sqlite3.connect(run / "arena.sqlite")) as database, database:
        return database.execute(sql, values).fetchall()


def problems(run, digest=None):
    with reading(run) as stored:
        checks = verify_run(stored, stored_settings(stored), digest, None)
    return "\n".join(check.detail for check in checks if not check.passed)


@pytest.mark.slow
def test_an_untouched_run_passes_with_the_hashes_that_it_printed(original, run):
    _, seed_hash, digest = original
    text = arena("verify", run, "--digest", digest, "--seed-hash", seed_hash).stdout
    assert "(18 matches)" in text
    assert arena("table", run).stdout in text
    assert "not 0abc" in arena("verify", run, "--digest", "0abc", status=1).stdout
    assert "not 0abc" in arena("verify", run, "--seed-hash", "0abc", status=1).stdout


@pytest.mark.parametrize(
    ("sql", "words"),
    [
        (f"UPDATE results SET rank = 3 - rank WHERE {MATCH}", "t2s2r1: its stored result is not"),
        (f"UPDATE results SET time_us = 0 WHERE {MATCH}", "t2s2r1: its stored result is not"),
        ("INSERT INTO faults VALUES (2, 2, 1, 2, 'crash', 1)", "t2s2r1: its stored result is not"),
        (f"UPDATE matches SET record = x'00' WHERE {MATCH}", "t2s2r1: its record does not hold"),
        (f"DELETE FROM matches WHERE {MATCH}", "t2s2r1 is missing"),
        (f"DELETE FROM results WHERE {MATCH}", "t2s2r1: its stored result is not"),
        ("UPDATE seeds SET secret = '2'", "seed 1 does not have the hash"),
        ("INSERT INTO seeds VALUES (2, 'x', 'y', 0)", "was still secret"),
        ("UPDATE bots SET name = 'me' WHERE name = 'greedy'", "seed or seating"),
        ("UPDATE tables SET active = 0 WHERE id = 1", "their digest is"),
    ],
)
def test_an_altered_database_is_found_out(run, sql, words):
    execute(run, sql)
    assert words in problems(run)


@pytest.mark.parametrize(
    ("alter", "words"),
    [
        (lambda r: replace(r, ranks=r.ranks[::-1]), "do not give its scores and ranks"),
        (lambda r: replace(r, moves=[r.moves[0], *r.moves[:-1]]), "move 2 is illegal"),
        (lambda r: replace(r, deals=[r.deals[0] | {"first": 1 - r.deals[0]["first"]}]), "deal 1"),
        (lambda r: replace(r, moves=[3, *r.moves[1:]]), "does not hold"),
        (lambda r: replace(r, ending="minutes"), "stops before its end"),
        (lambda r: replace(r, notes={0: "forged"}), "its record has been altered"),
    ],
)
def test_an_altered_record_is_named(run, alter, words):
    ((data,),) = execute(run, f"SELECT record FROM matches WHERE {MATCH}")
    execute(run, f"UPDATE matches SET record = ? WHERE {MATCH}", alter(Record.unpack(data)).pack())
    assert re.search(f"t2s2r1: .*{words}", problems(run))


def test_a_forger_who_covers_every_track_is_caught_by_the_published_digest(original, run):
    ((data,),) = execute(run, f"SELECT record FROM matches WHERE {MATCH}")
    forged = replace(Record.unpack(data), notes={0: "forged"}).pack()
    execute(run, f"UPDATE matches SET record = ?, seal = ? WHERE {MATCH}", forged, seal_of(forged))
    execute(run, "DELETE FROM notes WHERE name = 'digest'")
    assert "but the run gave" in problems(run)
    execute(run, "DELETE FROM history WHERE event LIKE 'finished%'")
    assert problems(run) == ""
    assert "their digest is" in problems(run, original[2])


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE notes SET value = json_set(value, '$.level', 'better') WHERE name = 'sandbox'",
        "UPDATE notes SET value = '7' WHERE name = 'entrants'",
        "DELETE FROM notes WHERE name = 'sealed_at'",
        "UPDATE history SET event = 'Sandbox: better.' WHERE id = 2",
        "UPDATE history SET at = '2001' WHERE event LIKE 'finished%'",
        "UPDATE history SET event = event || ', and fairly' WHERE event LIKE 'finished%'",
        "DELETE FROM history WHERE id = 1",
        "INSERT INTO history (id, event) VALUES (0, 'invented')",
        "INSERT INTO history (event) VALUES ('invented')",
        "INSERT INTO history (event) VALUES ('revealed the seed')",
        "UPDATE seeds SET revealed = 1",
        f"UPDATE results SET side = side + 5 WHERE {MATCH}",
    ],
)
def test_the_digest_covers_all_that_is_published(original, run, sql):
    execute(run, sql)
    assert problems(run, original[2])


def test_revealing_the_seed_keeps_the_digest_and_cannot_be_hidden(original, run, in_process):
    in_process("verify", run, "--reveal-seed")
    assert problems(run, original[2]) == ""
    execute(run, "UPDATE seeds SET revealed = 0")
    assert problems(run, original[2])


def test_the_time_of_the_revealing_can_hold_no_claim(original, run, in_process):
    in_process("verify", run, "--reveal-seed")
    execute(run, "UPDATE history SET at = 'greedy cheated' WHERE event = 'revealed the seed'")
    assert problems(run, original[2])


@pytest.mark.slow
def test_altered_bots_fail_and_deleted_ones_do_not(run):
    write(next(run.glob("bots/*/flaky.py")), "changed = True")
    assert "flaky: " in arena("verify", run, status=1).stdout
    shutil.rmtree(run / "bots")
    assert "3 bots not in the folder" in arena("verify", run).stdout


@pytest.mark.slow
def test_a_fault_comes_with_one_command_that_shows_it_again(run):
    text = arena("table", run, "--faults").stdout
    assert text.count("AssertionError: unlucky") == 1
    (command,) = re.findall(r"arena (play .*)", text)
    again = strict_json(arena(*shlex.split(command), "--format", "json").stdout)
    (stored,) = (record for record in exported(run) if record["match"] in command)
    assert again["faults"] == stored["faults"] != []
    mended = arena(*shlex.split(command), f"flaky={write('mended.py')}").stdout
    assert "Fault" not in mended
