import os
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import pytest
from commanding import ARENA, strict_json
from commanding import arena as command

import arena
from arena.referee.record import Record
from arena.runs.folder import reading

COMMANDS = (
    *(("verify", "r"), ("table", "r"), ("export", "r"), ("replay", "r")),
    *(("report", "r", "--out", "site"), ("run", "--out", "r")),
)


def execute(run, sql, *values):
    with closing(sqlite3.connect(run / "arena.sqlite")) as database, database:
        return database.execute(sql, values).fetchall()


def setting(name, value):
    return f"UPDATE settings SET value = '{value}' WHERE name = '{name}'"


def assert_refused_everywhere(refused, cause):
    for words in COMMANDS:
        error = refused(*words)
        assert "arena.sqlite is damaged" in error and cause in error, words
    for function in (arena.open_run, arena.verify, lambda run: arena.run(out=run)):
        with pytest.raises(arena.InputError, match="damaged"):
            function("r")


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        (setting("clock", "{"), "'clock' in its settings is not valid JSON"),
        (setting("sets", '"many"'), "sets cannot be 'many'"),
        (setting("sets", "0"), "impossible number of sets"),
        (setting("options", "[]"), "options cannot be []"),
        (setting("options", '{"deals": NaN}'), "not finite"),
        ("DELETE FROM settings WHERE name = 'game'", "lacks the setting 'game'"),
        ("UPDATE notes SET value = '[1]' WHERE name = 'sandbox'", "sandbox cannot be [1]"),
        ("UPDATE params SET params = '3'", "params cannot be 3"),
        ("UPDATE bots SET name = x'00' WHERE id = 1", "bots.name holds blob"),
        ("UPDATE bots SET digest = '../..'", "impossible id or digest"),
        ("UPDATE tables SET bots = '[1,'", "not a JSON list"),
        ("DELETE FROM seeds", "no seed"),
        ("DROP TABLE faults", "'faults' is missing"),
    ],
)
def test_every_command_names_the_damage(run, refused, sql, cause):
    execute(run, sql)
    assert_refused_everywhere(refused, cause)


@pytest.mark.parametrize("size", [50, 20_000, -16_384, -1])
def test_a_database_that_is_cut_short(run, refused, size):
    path = run / "arena.sqlite"
    path.write_bytes(path.read_bytes()[:size])
    assert_refused_everywhere(refused, "")


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("UPDATE results SET rank = 'first'", "results.rank holds text"),
        ("UPDATE faults SET kind = 'other'", "a fault is counted that the record of"),
        ("UPDATE matches SET record = substr(record, 1, 200)", "it is cut short"),
    ],
)
def test_damage_among_the_matches(run, refused, in_process, sql, cause):
    execute(run, sql)
    error = refused("table", run)
    assert "damaged" in error and cause in error
    assert in_process("verify", run)[0] in (1, 2)


@pytest.mark.parametrize(
    "change", [{"seed": "x"}, {"seats": []}, {"bots": [1, 2]}, {"deals": [{}]}, {"notes": [1]}]
)
def test_a_record_of_the_wrong_shape(run, refused, change):
    ((data,), *_) = execute(run, "SELECT record FROM matches")
    execute(run, "UPDATE matches SET record = ?", replace(Record.unpack(data), **change).pack())
    assert "the record of t1s1r1 is damaged" in refused("export", run)
    assert "the record of t1s1r1 is damaged" in refused("replay", run, "t1s1r1")


def test_a_match_that_has_one_bot_twice(run, refused):
    execute(run, "UPDATE results SET bot_id = 1")
    assert "a result for each bot" in refused("replay", run)


def test_a_mistake_of_the_arena_s_own_is_not_called_damage(run):
    with pytest.raises(ZeroDivisionError), reading(run):
        raise ZeroDivisionError


def test_a_reading_that_stops_half_way_leaves_no_lock(run):
    with reading(run) as stored:
        next(records := stored.records())
    execute(run, "DELETE FROM history")
    del records


KILLED = """
import os, pathlib
from arena.runs.folder import writing
with writing(pathlib.Path("r")) as run:
    run.store.save_settings({"sets": 9})
    os._exit(0)
"""


@pytest.mark.slow
@pytest.mark.parametrize("then", ["nothing", "read once", "copied without its index"])
def test_a_killed_run_opens_when_it_is_read_only(run, then):
    if os.geteuid() == 0 and not shutil.which("setpriv"):
        pytest.skip("root needs setpriv to be held to a file's mode")
    subprocess.run([sys.executable, "-c", KILLED], check=True)
    if then == "read once":
        arena.open_run(run)
    elif then != "nothing":
        (run / "arena.sqlite-shm").unlink()
    for path in (*run.glob("arena.sqlite*"), run):
        path.chmod(0o500)
    no_privilege = ["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0)
    words = [*no_privilege, *ARENA, "table", run, "--format", "json"]
    done = subprocess.run(words, capture_output=True, text=True)
    run.chmod(0o700)
    assert done.returncode == 0, done.stderr
    assert strict_json(done.stdout)["sets"] == 9


@pytest.mark.slow
def test_a_file_that_cannot_be_written_is_named(run, monkeypatch):
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")  # Python would keep the cut-off .pyc files

    def small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    error = command("report", run, "--out", "site", status=1, preexec_fn=small_files).stderr
    assert "Error: site/" in error and "File too large" in error
