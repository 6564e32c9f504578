"""A contest's file, and what may change in it between starts."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from commanding import ROOT, write
from contests import at_rest, contest_file, enter, rows, running, send

import arena
from arena import InputError
from arena.api.contest import ClosedError
from arena.contest.rules import KEYS, read_rules
from arena.tomlfile import TomlFile

SIX_IN_LONDON = datetime(2030, 3, 14, 18, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "deadline",
    ["2030-03-14T19:00:00+01:00", "2030-03-14 18:00:00Z", '"2030-03-14 18:00 UTC"'],
)
def test_a_deadline_is_one_moment_however_it_is_written(here, deadline):
    assert read_rules(TomlFile(contest_file(f"deadline = {deadline}"))).deadline == SIX_IN_LONDON


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("deadline = 2030-03-14T18:00:00", "a time zone"),
        ("deadline = 2030-03-14", "a time zone"),
        ('deadline = "friday"', "a time zone"),
        ("deadline = 0001-01-01T00:00:00+01:00", "a time zone"),
        ('dedline = "x"', "Did you mean 'deadline'?"),
        ("upload_mb = 500", "from 1 to 64"),
        ('upload_mb = "5"', "without quotes"),
        ('join_code = "ab"', "at least 6"),
        ('url = "javascript:alert(1)"', "https://"),
        ("sets = 5", "Move it above the first [section]"),
        ("title = 5", "must be text"),
    ],
)
def test_a_mistake_is_refused_with_its_line_by_every_command(here, line, cure):
    file = contest_file(line, bots=["random", "greedy"])
    for command in (lambda: arena.run(file), lambda: running().__enter__()):
        with pytest.raises(InputError, match=r"cup\.toml, line 10") as error:
            command()
        assert cure in str(error.value)
    assert not Path("cup").exists()


def test_a_file_saved_on_windows_reads_like_a_clean_one(here):
    clean = read_rules(
        TomlFile(contest_file('title = "Café"\njoin_code = "123456"\nupload_mb = 2'))
    )
    text = '\ufeff[Contest]\r\n\r\nTitle = " Café "\r\nJoin-Code = 123456\r\nUPLOAD_MB = 2.0\r\n'
    Path("messy.toml").write_bytes(text.encode())
    assert read_rules(TomlFile(Path("messy.toml"))) == clean


def test_a_seed_is_refused_since_the_file_is_published(here):
    contest_file(top="seed = 1")
    with pytest.raises(InputError, match=r"line 4: a contest draws secret seeds"), running():
        pass


def test_without_full_confinement_it_starts_only_when_told_so(here, monkeypatch):
    contest_file(top="")
    monkeypatch.setenv("PATH", str(here))
    with pytest.raises(InputError, match="bubblewrap cannot be used"), running():
        pass
    said = []
    with running(sandbox="off", progress=said.append):
        assert "the sandbox is off" in str(said[0])


@pytest.mark.slow
def test_check_and_run_take_the_file_and_its_public_copy_has_no_secret(in_process):
    contest_file('join_code = "open sesame"', bots=["random", "greedy"])
    with at_rest() as (contest, _):
        about = contest.about
    assert "sesame" not in repr(about) and about.can_join
    for file in ("cup.toml", write("public.toml", about.public_file)):
        assert in_process("check", "random", "--game", file, "--sandbox", "off")[0] == 0
    assert in_process("check", "--game", "cup.toml")[0] == 0
    assert arena.run("cup.toml", sets=1).matches == 2


def test_harmless_changes_are_taken(here):
    contest_file("deadline = 2030-03-14T18:00:00Z")
    with at_rest() as (contest, live):
        enter(contest, live, "ann")
        seed = live.database.state().seed
    contest_file("deadline = 2020-03-14T18:00:00Z")
    with at_rest() as (contest, _), pytest.raises(ClosedError):
        contest.close_now()
        send(contest, "ann")
    contest_file('title = "New"\nupload_mb = 1', more="[limits]\nmemory_mb = 1024")
    with at_rest() as (contest, live):
        assert (contest.about.rules.title, send(contest, "ann")) == ("New", 2)
        assert live.database.state().seed == seed


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"game": "swoop"}, "the game was seep and is now swoop"),
        ({"players": 4}, "players was 2 and is now 4"),
        ({"more": "[clock]\nmove_ms = 5"}, "move_ms was 1000 and is now 5"),
        ({"more": "[limits]\nmemory_mb = 64"}, "memory_mb was 512 and is now less"),
        ({"top": 'on_fault = "substitute"'}, "on_fault was"),
    ],
)
def test_other_terms_are_refused_once_an_entrant_has_uploaded(here, change, said):
    contest_file(**change)
    with at_rest() as (contest, _):
        contest.invite(["ann"])
    contest_file()
    with at_rest() as (contest, live):
        enter(contest, live, "ann")
    contest_file(**change)
    with pytest.raises(InputError, match=said), at_rest():
        pass
    contest_file()
    with at_rest() as (contest, _):
        assert list(rows(contest)) == ["ann"]


def test_house_bots_come_and_go_and_a_changed_one_is_a_new_version(here):
    def queue(*bots):
        contest_file(bots=bots)
        with at_rest() as (contest, _):
            return [(each.name, each.version) for each in contest.overview().queue]

    write("own.py")
    assert queue("own.py", "random") == queue("own.py", "random") == [("own", 1), ("random", 1)]
    write("own.py", "def move(turn):\n    return turn.legal[-1]")
    assert queue("own.py", "greedy") == [("own", 2), ("greedy", 1)]
    with at_rest() as (contest, _):
        contest.invite(["Ann"])
    with pytest.raises(InputError, match="would pass for the entrant 'Ann'"):
        queue("ann=random")


def test_every_key_is_documented():
    page = (ROOT / "docs/ladder.md").read_text()
    assert [key.name for key in KEYS if f"`{key.name}`" not in page] == []
