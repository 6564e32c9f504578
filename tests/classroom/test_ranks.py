import csv
import shutil

import pytest
from assignments import REPORT, assignment, rank
from commanding import write
from downloads import CLASS, CODE, canvas

import arena

pytestmark = pytest.mark.slow
SHY = CODE["captures"].replace("max(", "min(")
RANDOM = "def move(turn):\n    return turn.random.choice(turn.legal)\n"
BOTS = {"ann": CODE["captures"], "bo": RANDOM, "cy": RANDOM, "di": SHY}
PLAY = {"options": {"deals": 1}, "seed": "s", "sandbox": "off", "jobs": 1}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """Ann is clearly the best student and Di the worst. Bo and Cy play alike."""
    top = tmp_path_factory.mktemp("ranks")
    bots = [write(top / f"bots/{name}.py", f"# {name}\n{code}") for name, code in BOTS.items()]
    bots[-1] = f"nickname={bots[-1]}"
    arena.run("seep", [*bots, "random"], sets=30, out=top / "final", **PLAY)
    return top


@pytest.fixture(autouse=True)
def copied(played, here):
    shutil.copytree(played, here, dirs_exist_ok=True)


def students(**arguments):
    return {s.name: s for s in arena.grade("a.toml", "bots", **arguments).students}


def marks(**arguments):
    return {name: s.checks[0].points for name, s in students(**arguments).items()}


def test_points_fall_evenly_among_students_and_close_ones_are_flagged():
    assignment(rank())
    graded = students()
    assert (graded["ann"].points, graded["di"].points) == (4, 0)
    assert graded["bo"].points + graded["cy"].points == 4
    assert [name for name, student in graded.items() if student.flags] == ["bo", "cy"]
    assert "does not separate it from cy" in graded["bo"].flags[0]
    assert "It came 1st of 4." in graded["ann"].feedback.read_text()
    assert "from cy" not in graded["bo"].feedback.read_text()


def test_as_extra_credit_with_no_flag_where_the_order_changes_nothing():
    assignment(rank("by_rank = [4, 1, 1]\nextra_credit = true"), REPORT)
    write("marks.csv", "student,points,reason,item\nann,5,,Report\n")
    grades = arena.grade("a.toml", "bots", adjust="marks.csv")
    assert grades.out_of == 5
    assert [(s.points, s.flags) for s in grades.students] == [(9, []), (1, []), (1, []), (0, [])]


def test_other_files_and_absent_bots_wait_for_the_teacher():
    assignment(rank("by_rank = [4]"))
    write("bots/ann.py", CODE["first"])
    write("bots/ed.py", "# late\n" + CODE["first"])
    assert marks() == {"ann": None, "bo": 0, "cy": 0, "di": 0, "ed": None}
    assert "other files than those graded" in students()["ann"].flags[0]
    write("marks.csv", "student,points,reason,item\nann,3,Agreed,Place in the tournament\n")
    assert marks(adjust="marks.csv")["ann"] == 3
    assert students()["ann"].flags == []


def test_a_copy_does_not_inherit_a_place():
    assignment(rank())
    shutil.copy("bots/ann.py", "bots/copy.py")
    assert (marks()["ann"], marks()["copy"]) == (4, None)


def test_one_bot_is_not_first_of_one():
    assignment(rank())
    assert arena.grade("a.toml", "bots/di.py").students[0].checks[0].points is None


def test_before_the_tournament_the_item_is_unmarked():
    assignment(rank())
    shutil.rmtree("final")
    assert set(marks().values()) == {None}


def test_those_who_tie_share_the_points_of_their_places():
    shutil.rmtree("final")
    twins = [write(f"bots/{name}.py", f"# {name}\n{CODE['first']}") for name in ("bo", "cy")]
    arena.run("seep", twins, sets=2, out="final", **PLAY)
    assignment(rank("by_rank = [4, 1]"))
    assert marks() == {"ann": None, "bo": 2.5, "cy": 2.5, "di": None}
    assert "does not separate it from cy" in students()["bo"].flags[0]


def test_a_knockout_gives_the_places_of_its_table():
    shutil.rmtree("final")
    run = arena.run("seep", "bots/*.py", sets=2, pairing="knockout", out="final", **PLAY)
    assignment(rank("by_rank = [4, 3]"))
    graded = students()
    assert [graded[row.bot].points for row in run.standings] == [4, 3, 0, 0]
    assert graded[run.standings[0].bot].flags  # two sets show little


def test_a_run_that_cannot_serve_is_refused(refused):
    assignment(rank(), game="saskop")
    assert "line 11: final is a run of seep" in refused("grade", "a.toml", "bots")
    assignment(rank())
    write("strangers/zed.py")
    assert "none of these students is in final" in refused("grade", "a.toml", "strangers")

    def stop(event):
        if isinstance(event, arena.Progress):
            raise KeyboardInterrupt

    shutil.rmtree("final")
    with pytest.raises(KeyboardInterrupt):
        arena.run("seep", "bots/*.py", sets=200, out="final", progress=stop, **PLAY)
    assert "final is not finished" in refused("grade", "a.toml", "bots")


def test_an_imported_class_reaches_the_gradebook_only_with_the_files_that_played(here, in_process):
    shutil.rmtree("final")
    download, gradebook = canvas(here, [CLASS[0], CLASS[6], CLASS[18]])  # the last is broken
    in_process("import", download, "--out", "class")
    arena.run("seep", "class/*", sets=6, out="final", **PLAY)
    assignment(rank())
    filled = arena.grade("a.toml", "class", gradebook=gradebook).gradebook.file.read_text()
    cells = {row[1]: row[6] for row in csv.reader(filled.splitlines())}
    assert [cells[id] for id in ("4001", "4007", "4019")] == ["20.00", "0.00", "0.00"]
    write("class/student01-4001/bot.py", CODE["first"])
    with pytest.raises(arena.InputError, match=r"student01-4001\. .* other files"):
        arena.grade("a.toml", "class", gradebook=gradebook)
