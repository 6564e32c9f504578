"""Adjustments, manual items and the late rule. Most need no match: the teacher marks it all."""

import csv
import io
from pathlib import Path

import pytest
from assignments import FAULTS, REPORT, assignment
from commanding import strict_json, write
from downloads import CLASS, canvas, moodle

import arena
from arena.intake.expectations import Expectations
from arena.intake.importing import import_submissions

pytestmark = pytest.mark.usefixtures("reading_in_process")

HEADER = "student,points,reason,item,late,extra_credit\n"
ESSAY = REPORT.replace("Report", "Essay").replace("5", "15")
# 4003 is late, and 4013 is late too and has the name of 4014.
SOME = [student for student in CLASS if student.id in ("4001", "4002", "4003", "4013", "4014")]


def imported(here, platform=canvas, students=SOME):
    download, gradebook = platform(here, students)
    import_submissions(download, here / "class", Expectations(), print)
    return gradebook


def column(grades, key, title):
    rows = csv.DictReader(io.StringIO(grades.gradebook.file.read_text(encoding="utf-8-sig")))
    return {row[key][-4:]: row[title] for row in rows if row[key] and row[title]}


def by_id(grades):
    return {student.id: student for student in grades.students}


@pytest.fixture
def adjusted(here):
    """Everyone has 15 + 3 of 20 before these rows, which start at line 2."""
    imported(here)
    assignment(ESSAY, REPORT)

    def grade(rows, **arguments):
        marked = "".join(f"{s.id},15,,Essay\n{s.id},3,,Report\n" for s in SOME)
        write("changes.csv", f"{HEADER}{rows}\n{marked}")
        return arena.grade("a.toml", "class", adjust="changes.csv", out="grades", **arguments)

    return grade


@pytest.mark.slow
@pytest.mark.parametrize("platform", [canvas, moodle])
def test_the_final_mark_is_the_same_everywhere_and_is_kept(here, in_process, platform):
    gradebook = imported(here, platform)
    assignment(FAULTS, REPORT, CLOCK_BONUS, "[late]\nshare_off = '25%'")
    write(
        "changes.csv",
        HEADER
        + "".join(f"{student.id},4,Clear,report\n" for student in SOME)
        + "4001,+0.5,Found a bug\nÉTUDIANT 02,7.5,Oral exam\n4003,-2,No tests,,yes\n"
        + "4013,,Extension,,no\n",
    )
    expected = {"4001": 8.5, "4002": 7.5, "4003": 4, "4013": 8, "4014": 8}
    first = arena.grade("a.toml", "class", adjust="changes.csv", jobs=1)
    Path("changes.csv").unlink()
    later = arena.grade("a.toml", "class", gradebook=gradebook, regrade=["4001"], jobs=1)
    for grades in (first, later):
        assert {id: student.points for id, student in by_id(grades).items()} == expected
    assert [student.id for student in later.students if student.late] == ["4003"]
    names, most = (("ID", "Seep bot (77)"), 20) if platform is canvas else (WORKSHEET, 100)
    assert column(later, *names) == {id: f"{mark * most / 8:.2f}" for id, mark in expected.items()}

    def printed(form):
        return in_process("grade", "a.toml", "class", "--format", form)[1].out

    rows = {row["id"]: row for row in csv.DictReader(io.StringIO(printed("csv")))}
    assert {id: float(row["points"]) for id, row in rows.items()} == expected
    assert rows["4003"]["adjustments"].replace("'", "") == (
        "Late, 25% off (-2); Adjusted (-2): No tests"
    )
    assert {s["id"]: s["points"] for s in strict_json(printed("json"))["students"]} == expected
    assert "4002: Mark set to 7.5 (-0.5): Oral exam" in printed("table")
    pages = {id: student.feedback.read_text() for id, student in by_id(later).items()}
    for id, mark in expected.items():
        assert f'<p class="total">{mark} ' in pages[id]
    assert [id for id, page in pages.items() if "Oral exam" in page] == ["4002"]
    assert "Extension" in pages["4013"]


CLOCK_BONUS = '[[rubric]]\ncheck = "clock"\npoints = 1\nextra_credit = true\n'
WORKSHEET = "Identifier", "Grade"


@pytest.mark.parametrize(
    ("rows", "mark"),
    [
        ("4001,17.5,why", 17.5),
        ('"Student, 01","17,5",why', 17.5),
        ("class/student01-4001,0,why", 0),
        ("4001,+1,why\nstudent01-4001,-2,other", 17),
        ("4001,'+1,why", 19),
        ("4001,Add 1,why", 19),
        ("4001,set 1,why", 1),
        ("4001,\u22122,why", 16),
        ("4001,-30,why", 0),
        ("4001,+3,why,,,yes", 21),
        ("4001,+3,why,,,yes\n4001,+2,other", 23),
        ("4001,22,why,,,TRUE", 22),
        ("4001,,,Report\n4002,,", 18),
    ],
)
def test_what_a_row_does(adjusted, rows, mark):
    for grades in (adjusted(rows), arena.grade("a.toml", "class", out="grades")):
        assert (by_id(grades)["4001"].points, by_id(grades)["4001"].flags) == (mark, [])


def test_a_number_that_may_have_lost_its_plus_is_flagged(adjusted):
    for grades in (adjusted("4001,1,bonus"), arena.grade("a.toml", "class", out="grades")):
        (flag,) = by_id(grades)["4001"].flags
        assert "line 2 sets the mark to 1, from 18" in flag


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("4009,1,why", "line 2: there is no student '4009'"),
        ("40.01,1,why", "line 2: there is no student '40.01'"),
        (",1,why", "line 2: no student is named"),
        ("Student 14,1,why", "line 2: 'Student 14' could be student14-4013 or student14-4014"),
        ("4001,21,why", "line 2: the mark would be 21, past the maximum of 20"),
        ("4001,+3,why", "line 2: for student01-4001, the mark would be 21, past the maximum"),
        ("4001,+1,why,,,yes\n4001,+2.5,other", "line 3: for student01-4001, the mark would be"),
        ("4001,1,why,,,yes", "line 2: this 1 may have lost its plus"),
        ("4001,6,,Report", "line 2: the mark would be 6, past the maximum of 5"),
        ("4001,+1,,Report", "line 2: an item's points are set"),
        ("4001,1,,Reprt", "line 2: the rubric has no item 'Reprt'. Did you mean 'Report'?"),
        ("4001,12,why\nstudent01,13,why", "line 3: this and line 2 are both for student01-4001"),
        ("4001,12,why\n4001,+1,why", "line 3: this and line 2"),
        ("4001,-1,why\n4001,-1,why", "the same change for the same reason"),
        ("4001,,,,yes\n4001,,,,no", "disagree on lateness"),
        ("4001,,,,maybe", "line 2: late is 'maybe'"),
        ("4001,12,", "line 2: it has no reason"),
        ("4001,,why", "line 2: it has a reason, but no points"),
        ("4001,80%,why", "line 2: the points cell '80%' is not a number"),
        ("4001,nan,why", "line 2: 'nan' is not points"),
        ("4001,set -1,why", "is not points"),
        ("4009,1,why\n4008,1,why", "line 3: there is no student '4008'"),
    ],
)
def test_a_bad_row_is_named_and_no_mark_changes(here, adjusted, rows, message):
    def files():
        return {path: path.read_bytes() for path in here.glob("grades/**/*.*") if path.is_file()}

    adjusted("4002,-1,earlier")
    before = files()
    with pytest.raises(arena.InputError) as refusal:
        adjusted(rows)
    assert message in str(refusal.value)
    assert files() == before


def test_a_column_that_looks_meant_is_not_ignored(adjusted, refused):
    write("other.csv", "student,points,reason,Rubric item\n4001,4,Good,Report\n")
    assert "Call it item" in refused("grade", "a.toml", "class", "--adjust", "other.csv")


def test_a_new_file_replaces_the_old_and_says_what_it_drops(adjusted):
    adjusted("4001,-1,first")
    said = []
    write("new.csv", "student;points;reason\r\n4002;12,5;second\r\n")
    grades = arena.grade("a.toml", "class", out="grades", adjust="new.csv", progress=said.append)
    assert [student.points for student in grades.students if student.points] == [12.5]
    assert "lacks those of student01-4001" in " ".join(map(str, said))
    assert "first" in Path("grades/results/earlier/adjustments-kept.1.csv").read_text()


def test_kept_rows_are_checked_against_a_changed_rubric(adjusted):
    adjusted("")
    assignment(ESSAY, REPORT.replace("5", "2"))
    with pytest.raises(
        arena.InputError, match=r"adjustments-kept.csv, line 3: the mark would be 3"
    ):
        arena.grade("a.toml", "class", out="grades")


def test_an_unmarked_item_reaches_no_gradebook(here, refused):
    gradebook = imported(here, students=SOME[:3])
    assignment(REPORT)
    write("some.csv", HEADER + "4001,0,,Report\n4002,4,Oral exam\n4003,,,Report\n")
    error = refused("grade", "a.toml", "class", "--adjust", "some.csv", "--gradebook", gradebook)
    assert "'Report' is not marked for 1 student: student03-4003." in error
    assert not (here / "grades").exists()
    grades = arena.grade("a.toml", "class", adjust="some.csv")
    waiting = by_id(grades)["4003"]
    assert [s.id for s in grades.students if s.unmarked] == ["4003"]
    assert waiting.checks[0].points is None
    assert "This is not your final mark" in waiting.feedback.read_text()
    assert " 0+ " in str(grades)


@pytest.mark.parametrize(
    ("rule", "mark"), [("points_off = 2", 16), ("share_off = 0.1", 16.2), ("points_off = 50", 0)]
)
def test_the_late_rule(adjusted, rule, mark):
    assignment(ESSAY, REPORT, f"[late]\n{rule}")
    grades = adjusted("4001,,,,yes\n4013,,Ill,,no\n4002,19,Final,,yes")
    assert {id: student.points for id, student in by_id(grades).items()} == {
        "4001": mark,
        "4002": 19,
        "4003": mark,
        "4013": 18,
        "4014": 18,
    }


def test_a_reason_stays_text(adjusted, in_process):
    student = by_id(adjusted('4001,-1,"=1+1 `<b>`\x1b[2J"'))["4001"]
    assert "=1+1 <code>&lt;b&gt;</code>\\x1b[2J" in student.feedback.read_text()
    assert ",'=1+1" in Path("grades/adjustments-kept.csv").read_text()
    assert "\x1b" not in in_process("grade", "a.toml", "class", "--out", "grades")[1].out


def test_what_moodle_cannot_tell_or_take_is_pointed_out(here):
    gradebook, said = imported(here, moodle, SOME[:1]), []
    assignment(REPORT, "[late]\npoints_off = 1")
    write("more.csv", "student,points,reason,Extra Credit\n4001,6,Outstanding,yes\n")
    arena.grade("a.toml", "class", adjust="more.csv", gradebook=gradebook, progress=said.append)
    assert "does not say who was late" in str(said[0])
    assert "skip the marks above its maximum: student-01-4001" in str(said[-1])


def test_what_a_new_file_drops_is_named_though_it_has_the_student(adjusted):
    adjusted("4001,-1,No tests\n4003,,Was ill,,no")
    said = []
    adjusted("", progress=said.append)
    lost = "those of student01-4001 (the whole mark) and student03-4003 (lateness)."
    assert lost in " ".join(map(str, said))


def test_one_folder_of_an_import_is_as_late_as_with_its_class(here):
    imported(here)
    assignment(REPORT)
    (student,) = arena.grade("a.toml", "class/student03-4003").students
    assert student.late
