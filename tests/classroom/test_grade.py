import csv
import io
import json
import signal

import pytest
from assignments import CLOCK, COMPLIANCE, FAULTS, PROBE, REPORT, assignment, graded, rank, score
from commanding import ROOT, arena, start_arena, wait_for, write
from downloads import ABSENT, CLASS, CODE, canvas, moodle

from arena.classroom.grading.assignment import read_assignment
from arena.classroom.grading.entrants import find_opponents
from arena.classroom.grading.evidence import Played
from arena.hosting.sandbox import landlock
from arena.intake.expectations import Expectations
from arena.intake.importing import import_submissions

# It plays as "captures" does, so those who do too score exactly one half on duplicate deals.
TEACHERS = (
    "def best(turn):" + CODE["captures"].partition(":")[2] + "def move(turn):\n"
    "    print('TEACHER-LOG')\n    turn.note('TEACHER-NOTE')\n    return best(turn)\n"
)


def graded_class(here, platform):
    download, gradebook = platform(here)
    import_submissions(download, here / "class", Expectations(), print)
    before = gradebook.read_bytes()
    report = graded("class", "--gradebook", gradebook, "--seed", "only-for-this-test")
    assert gradebook.read_bytes() == before
    assert {id: s["verdict"] for id, s in report["students"].items()} == {
        s.id: s.verdict for s in CLASS
    }
    assert f"Student 99{', A.' * (platform is canvas)} ({ABSENT})" in report["said"]
    text = (here / report["gradebook"]["file"]).read_text(encoding="utf-8-sig")
    return report["students"], list(csv.DictReader(io.StringIO(text)))


def stored_matches(here, bot):
    (path,) = here.glob(f"grades/*/results/{bot}.json")
    blocks = json.loads(path.read_text())["matches"].values()
    return [Played(*row) for rows in blocks for row in rows]


@pytest.mark.slow
def test_from_a_canvas_zip_to_the_gradebook_and_private_pages(here):
    write("secret/reference.py", TEACHERS)
    assignment(score("secret/reference.py", 0.5), CLOCK, FAULTS)
    students, rows = graded_class(here, canvas)
    earned = {"captures": "20.00", "first": "8.00"}
    assert {row["ID"]: row["Seep bot (77)"] for row in rows if row["ID"]} == {
        s.id: earned.get(s.behaviour, "0.00") for s in CLASS
    } | {str(ABSENT): ""}

    folders = {id: (here / s["feedback"]).parent for id, s in students.items()}
    pages = {id: "".join(p.read_text() for p in f.iterdir()) for id, f in folders.items()}
    for id, text in pages.items():
        others = [s["bot"] for s in students.values() if s["id"] != id]
        others += [s["name"] for s in students.values() if s["name"] != students[id]["name"]]
        secrets = [*others, "only-for-this-test", "TEACHER-LOG", "TEACHER-NOTE", "secret/"]
        assert [secret for secret in secrets if secret in text] == []
    assert students["4011"]["same_as"] == [students["4012"]["bot"]]
    record = stored_matches(here, students["4001"]["bot"])[0].record()
    assert "TEACHER-LOG" in "".join(record.logs.values())  # so there was something to leave out
    assert "RuntimeError: not finished" in pages["4015"]
    assert "juggle" in pages["4017"]
    assert "syntax error on line 1" in pages["4019"]
    assert list(folders["4001"].glob("replay-*.html"))

    table = arena("grade", "a.toml", "class", "--format", "csv").stdout
    assert [row["points"] for row in csv.DictReader(io.StringIO(table))].count("10.0") == 6
    assert "| student15-4015 " in arena("grade", "a.toml", "class", "--format", "markdown").stdout


@pytest.mark.slow
def test_from_a_moodle_zip_to_the_worksheet(here):
    assignment(COMPLIANCE)
    _, rows = graded_class(here, moodle)
    # A bot that fails at its first move has passed three steps of seven.
    earned = {"captures": "100.00", "first": "100.00", "crashes": "42.86", "illegal": "42.86"}
    assert {row["Identifier"]: row["Grade"] for row in rows} == {
        f"Participant {s.id}": earned.get(s.behaviour, "0.00") for s in CLASS
    } | {f"Participant {ABSENT}": ""}


@pytest.mark.slow
def test_no_grade_depends_on_a_name_or_a_classmate(here, refused):
    assignment(score("random", 0.5))
    write("bots/one.py", "def move(turn):\n    print('<b>mine</b>')\n    return 0\n")
    alone = graded("bots")["students"]["one.py"]
    assert "&lt;b&gt;mine" in (here / alone["feedback"]).read_text()
    results = here / "grades/a-bots/results"
    first = (results / "one.json").read_bytes()

    def cards(bot):
        return {m.record().seed for m in stored_matches(here, bot) if m.set == 1}

    write("bots/another.py")
    write("bots/unready/notes.txt")
    report = graded("bots")
    assert "Grading 1 bot," in report["said"]
    assert report["students"]["another.py"]["checks"] == alone["checks"]
    assert report["students"]["unready"]["verdict"] == "broken"
    assert cards("another") == cards("one")

    write("bots/another.py", CODE["illegal"])
    assert graded("bots")["students"]["another.py"]["checks"][0]["share"] == 0
    assert "Grading 1 bot," in graded("bots", "--regrade", "another")["said"]
    assert len(list(results.glob("earlier/another.*"))) == 2
    assert (results / "one.json").read_bytes() == first

    assignment(score("random", 0))
    report = graded("bots")
    assert "Nothing new to play" in report["said"]
    assert report["students"]["one.py"]["points"] == 6
    assert "Did you mean 'another'" in refused("grade", "a.toml", "bots", "--regrade", "anothr")
    assert "graded with another" in refused("grade", "a.toml", "bots", "--seed", 1)


@pytest.mark.slow
@pytest.mark.skipif(not landlock.version(), reason="it needs confinement")
def test_secrets_stay_hidden_even_inside_a_mount(here):
    here.chmod(0o755)
    write("lent.txt")
    write("reference.py", "from tips import move")
    secrets = [write("tips.py"), "reference.py", write("bots/other/bot.py"), "grades/seed.json"]
    secrets.append(assignment(COMPLIANCE, score("reference.py", 0.5), sandbox="auto"))
    attempts = [(str(here / name), "r") for name in ("lent.txt", *secrets)]
    write("bots/probe.py", PROBE.format(attempts=attempts))
    student = graded("bots", "--mount", here, "--out", "grades")["students"]["probe.py"]
    assert "opened: [&#39;lent.txt&#39;]" in (here / student["feedback"]).read_text()


@pytest.mark.slow
def test_a_close_score_gets_more_sets_and_then_a_flag(here):
    write("same.py")
    write("bots/level.py")
    assignment(score("same.py", 0.5), score("same.py", 0), max_sets=4)
    student = graded("bots")["students"]["level.py"]
    assert [(c["sets"], c["too_near"]) for c in student["checks"]] == [(4, True), (2, False)]
    assert [flag.partition(":")[0] for flag in student["flags"]] == ["Too near to call"]


@pytest.mark.slow
def test_grading_goes_on_after_an_interruption(here):
    # The second bot hangs until the test lets it go on.
    write("bots/a.py")
    waits = f"import os, time\nwhile not os.path.exists({str(here / 'go')!r}): time.sleep(0.05)\n"
    write("bots/b.py", waits + CODE["first"])
    assignment("[clock]\nstart_ms = 100000\n", COMPLIANCE)
    process = start_arena("grade", "a.toml", "bots", "--jobs", 1)
    wait_for((here / "grades/a-bots/results/a.json").exists)
    process.send_signal(signal.SIGINT)
    assert "repeat the command" in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    write("go")
    report = graded("bots")
    assert "Grading 1 bot," in report["said"]
    assert [student["points"] for student in report["students"].values()] == [7, 7]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("sweep", 3), ("saskop", 4)])
def test_a_bot_is_level_with_itself_at_any_table(here, game, players):
    write("same.py")
    write("mine.py")
    parts = score("same.py", 0.75, "partial_from = 0.25"), score("absent.py", 0.5)
    assignment(*parts, game=game, options=f"players = {players}")
    report = graded("mine.py")
    checks = report["students"]["mine"]["checks"]
    assert [(check["share"], check["points"]) for check in checks] == [(0.5, 3), (None, 0)]
    assert "a check is left out" in report["said"]


def test_a_broken_opponent_gives_nobody_points(here, refused):
    write("broken.py", CODE["illegal"])
    write("bots/one.py")
    assignment(score("broken.py", 0.5))
    assert "the opponent broken failed in 2 matches" in refused("grade", "a.toml", "bots")
    assert not list(here.glob("grades/*/results/*"))


def test_the_worked_assignment_is_sound():
    worked = read_assignment(ROOT / "tournaments/examples/assignment/seep.toml")
    assert worked.out_of == 20
    assert len(find_opponents(worked, pytest.fail)) == 3


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ((CLOCK, score("random", 0.5, "partial = 0")), "line 17: 'partial' is not a key"),
        ((CLOCK.replace("clock", "clok"),), "Did you mean 'clock'?"),
        ((score("random", 70),), "line 12: at_least is a share from 0 to 1. For 70%, write 0.7"),
        ((score("gredy", 0.5),), "line 11: there is no bot 'gredy'. Did you mean 'greedy'?"),
        ((score("random", 0.5, "partial_from = 0.6"),), "must be below at_least"),
        (('[[rubric]]\ncheck = "score"\npoints = 1',), "line 10: this check has no against"),
        ((CLOCK, "on_fault = 'substitute'"), "Move it above the first [section]"),
        ((CLOCK.replace("[[rubric]]", "[rubric]"),), "in double brackets"),
        ((CLOCK.replace("rubric", "rubrik"),), "Did you mean 'rubric'?"),
        ((CLOCK, "[gradescope]\napt = ['a; b']"), "a list of packages"),
        ((), "no check has points"),
        ((CLOCK, "extra_credit = true"), "no check has points, but for extra credit"),
        ((CLOCK, "[late]\nshare_off = 10"), "line 13: share_off is a share from 0 to 1"),
        ((CLOCK, "[late]\npoints = 1"), "Did you mean 'points_off'?"),
        ((CLOCK, "[late]\nshare_off = 0.1\npoints_off = 1"), "line 14: [late] takes one line"),
        ((CLOCK, "[late]"), "[late] takes one line"),
        ((CLOCK, "points_off = 1"), "Move it under [late]"),
        ((CLOCK.replace("clock", "manual"),), "this check has no title"),
        ((REPORT, "at_least = 0.5"), "line 13: at_least is for check ="),
        ((CLOCK, "run = 'final'"), 'run is for check = "rank"'),
        ((rank("by_rank = [4, 1, 2]"),), "line 13: by_rank lists the points"),
        ((rank("by_rank = [5]"),), "falling from the check's 4"),
        ((rank("by_rank = 'top'"),), "like by_rank = [4, 2]"),
    ],
)
def test_a_mistake_in_the_assignment_is_placed(here, refused, parts, message):
    write("bots/one.py")
    assignment(*parts)
    assert message in refused("grade", "a.toml", "bots")
    assert not (here / "grades").exists()


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["canvas.zip"], "Import it first"),
        (["bots", "--out", "mine"], "holds other files"),
        (["bots", "--out", "bots/grades"], "among the bots' own files"),
        (["bots", "--gradebook", "canvas.csv"], "no Canvas or Moodle ids"),
        (["--gradescope", "canvas.zip"], "is no autograder"),
        ([], "Name whom to grade"),
    ],
)
def test_a_mistake_in_the_command_costs_nothing(here, refused, words, message):
    canvas(here, CLASS[:1])
    write("bots/one.py")
    write("mine/thesis.txt")
    assignment(CLOCK)
    before = {path: path.is_file() and path.read_bytes() for path in here.rglob("*")}
    assert message in refused("grade", "a.toml", *words)
    assert {path: path.is_file() and path.read_bytes() for path in here.rglob("*")} == before


def test_too_long_a_timeout_stops_the_autograder_only(here, refused):
    assignment(REPORT, CLOCK, "[gradescope]\nminutes = 600")
    said = refused("grade", "a.toml", "--gradescope", "a.zip")
    assert "line 17: Gradescope allows at most 40 minutes" in said
    assert read_assignment(here / "a.toml").autograder.minutes == 600
