"""From an upload to the version that plays."""

import os
import time
from contextlib import closing
from pathlib import Path

import pytest
from commanding import FIRST_MOVE, family, write
from contests import QUICK, at_rest, contest_file, enter, judge, rows, send, zipped

from arena import InputError
from arena.api.contest import ClosedError, NotFoundError, TooLargeError, TooOftenError
from arena.cache import cache_folder
from arena.contest import versions
from arena.contest.trial import Trial
from arena.contest.unpacker import remove_unneeded, unpack_next
from arena.intake.reader import Reader


@pytest.fixture
def cup(here, reading_in_process):
    contest_file("upload_mb = 1\ndisk_mb = 2\nuploads_per_hour = 6\nchallenges_per_hour = 2")
    with at_rest() as (contest, live):
        contest.invite(["ann", "bo"])
        yield contest, live


def statuses(contest, name="ann"):
    return [upload.status for upload in reversed(contest.account(name).uploads)]


def built_by(command):
    return zipped({"bot.toml": f'build = "{command}"\nrun = "python a.py"', "source.txt": "x"})


def unpack_all(live):
    with closing(Reader()) as reader:
        while unpack_next(live.folder, live.rules, reader, {}):
            pass


def test_neither_a_failure_nor_a_late_verdict_displaces_the_newest_working_version(cup):
    contest, live = cup
    for _ in range(4):
        send(contest, "ann")
    assert [upload.ahead for upload in contest.account("ann").uploads] == [3, 2, 1, 0]
    judge(live, "ann", 2)
    judge(live, "ann", 1)
    judge(live, "ann", 3, passed=False)
    assert statuses(contest) == ["retired", "playing", "failed", "waiting"]
    assert contest.upload("ann", 3).problem == "It did not."
    assert [version.number for version in contest.profile("ann").versions] == [2, 1]


def test_going_back_holds_against_earlier_uploads_and_not_against_later_ones(cup):
    contest, live = cup
    enter(contest, live, "ann"), enter(contest, live, "ann"), send(contest, "ann")
    contest.choose("ann", 1)
    with pytest.raises(InputError, match="has not passed"):
        contest.choose("ann", 3)
    with pytest.raises(NotFoundError):
        contest.choose("bo", 1)
    judge(live, "ann", 3)
    assert rows(contest)["ann"].version == 1
    enter(contest, live, "ann")
    assert statuses(contest) == ["retired", "retired", "retired", "playing"]


@pytest.mark.parametrize(
    ("filename", "content", "problem"),
    [
        ("C:\\fakepath\\my bot.py", b"\xef\xbb\xbfdef move(turn):\r\n    return 0\r\n", ""),
        ("../../up.zip", zipped({"mine/bot.py": FIRST_MOVE, "__MACOSX/._x": "?"}), ""),
        ("\0" + "é" * 500 + ".py", FIRST_MOVE, ""),
        ("a.zip", built_by("cp source.txt a.py"), ""),
        ("a.zip", built_by("sh source.txt ./a.py"), ""),
        ("a.zip", built_by("cp none.py a.py"), "needs 'none.py'"),
        ("a.zip", built_by("python -m py_compile a.py"), "needs 'a.py'"),
        ("bot.py", "def move(:", "syntax error on line 1"),
        ("bot.zip", b"PK\x03\x04 cut short", "damaged"),
        ("bot.zip", zipped({"../out.py": FIRST_MOVE}), "leads outside"),
        ("bot.zip", zipped({"bot.py": FIRST_MOVE, "data": bytes(3 * 2**20)}), "Discard an old"),
        ("bot.zip", zipped({f"{n}/x.py": "#" for n in range(300)}), "Discard an old"),
        ("essay.pdf", b"%PDF-1.4", "Hand in"),
    ],
    ids=range(13),
)
def test_an_upload_is_unpacked_as_an_import_would(cup, filename, content, problem):
    contest, live = cup
    send(contest, "ann", content, filename)
    unpack_all(live)
    report = contest.upload("ann", 1)
    assert report.status == ("failed" if problem else "waiting") and problem in report.problem
    assert len(list(live.folder.bots.glob("*/bot.toml"))) == (not problem)
    assert os.getcwd() not in repr(report) and not any(live.folder.staging.iterdir())  # noqa: PTH109


def test_size_and_disk_are_limited_and_discarding_makes_room(cup):
    contest, live = cup
    with pytest.raises(TooLargeError, match="at most 1 MiB"):
        send(contest, "ann", bytes(2**20 + 1))
    with pytest.raises(InputError, match="empty"):
        send(contest, "ann", b"")
    large = [zipped({"bot.py": FIRST_MOVE, "data": os.urandom(900_000)}) for _ in range(3)]
    send(contest, "ann", large[0], "a.zip"), send(contest, "ann", large[1], "a.zip")
    send(contest, "bo", large[1], "a.zip")
    unpack_all(live)
    with pytest.raises(TooLargeError, match="2 MiB that an entrant has"):
        send(contest, "ann", large[2], "a.zip")
    contest.discard("ann", 1), contest.discard("ann", 2)
    with live.folder.removal_lock():  # as a backup does
        remove_unneeded(live.folder, ())
    assert len(list(live.folder.bots.iterdir())) == 2
    remove_unneeded(live.folder, ())
    assert len(list(live.folder.bots.iterdir())) == 1  # which is bo's too
    assert send(contest, "ann", large[2], "a.zip") == 3


def test_the_version_that_plays_cannot_be_discarded(cup):
    contest, live = cup
    enter(contest, live, "ann"), enter(contest, live, "ann")
    with pytest.raises(InputError, match="is playing"):
        contest.discard("ann", 2)
    contest.discard("ann", 1)
    with pytest.raises(InputError, match="was discarded"):
        contest.choose("ann", 1)


def test_the_rate_is_limited_for_each_entrant_and_says_how_long_to_wait(cup, monkeypatch):
    contest, _ = cup
    for _ in range(6):
        send(contest, "ann")
    with pytest.raises(TooOftenError, match="6 uploads in an hour") as error:
        send(contest, "ann")
    assert (contest.account("ann").uploads_left, send(contest, "bo")) == (0, 1)
    later = time.time() + error.value.retry_after
    monkeypatch.setattr(time, "time", lambda: later)
    assert send(contest, "ann") == 7


def test_challenges_are_limited(cup):
    contest, live = cup
    enter(contest, live, "ann")
    for rival, sets, said in [
        ("bo", 1, "no version"),
        ("ann", 1, "never meet"),
        ("bo", 6, "1 to 5"),
    ]:
        with pytest.raises(InputError, match=said):
            contest.challenge("ann", rival, sets)
    enter(contest, live, "bo")
    assert [contest.challenge("ann", "bo").sets for _ in range(2)] == [5, 5]
    with pytest.raises(TooOftenError):
        contest.challenge("ann", "bo")


def test_nothing_changes_after_the_deadline_but_a_verdict_on_what_was_in_time(here, monkeypatch):
    contest_file("deadline = 2099-01-01T00:00:00Z")
    with at_rest() as (contest, live):
        enter(contest, live, "ann"), send(contest, "ann")
        deadline = contest.progress().deadline
        monkeypatch.setattr(time, "time", lambda: deadline)
        for late in (send, lambda c, n: c.choose(n, 1), lambda c, n: c.discard(n, 2)):
            with pytest.raises(ClosedError):
                late(contest, "ann")
        judge(live, "ann", 2)
        assert (contest.progress().phase, rows(contest)["ann"].version) == ("closed", 2)
    assert Path("cup").stat().st_mode & 0o077 == 0


def test_the_build_of_a_version_that_is_discarded_in_its_check_is_removed(cup):
    contest, live = cup
    send(contest, "ann", built_by("true"), "a.zip")
    unpack_all(live)
    with live.database.reading() as db:
        (checking,) = versions.waiting_versions(db)
    contest.discard("ann", 1)
    built = write(cache_folder("builds") / "discarded" / "a.py").parent
    with live.changing() as db:
        versions.store_trial(db, checking, Trial([], "", QUICK, built.name, 4096), live.rules)
    remove_unneeded(live.folder, ())
    assert not built.exists() and contest.account("ann").disk_bytes == 0


@pytest.mark.slow
def test_no_upload_is_blamed_for_a_reader_that_died_while_it_was_idle(here):
    contest_file()
    with at_rest() as (contest, live), closing(Reader()) as reader:
        contest.invite(["ann"])
        for _ in range(2):
            send(contest, "ann")
            unpack_next(live.folder, live.rules, reader, {})
            assert set(statuses(contest)) == {"waiting"}
            (process,) = family(None, "arena.intake.reader")
            process.kill()
            os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
