"""From the download to the gradebook, against marks that were worked out beforehand.

A bot that plays earns 4, the report up to 5 more, and lateness costs a quarter: out of 9, in a
gradebook column out of 90.
"""

import csv

import pytest
from assignments import REPORT, assignment
from commanding import arena, write
from downloads import CODE, zipped

pytestmark = pytest.mark.slow

PLAYS, CRASHES = CODE["first"], "def move(turn):\n    raise RuntimeError\n"
HEADER = "student,points,reason,item,late\n"


def marks(here, downloads, gradebook, adjustments, column):
    assignment('[[rubric]]\ncheck = "faults"\npoints = 4\n', REPORT, "[late]\nshare_off = '25%'")
    for files in downloads:
        (here / "download.zip").write_bytes(zipped(files))
        arena("import", "download.zip", "--out", "class")
    write("book.csv", gradebook)
    write("changes.csv", HEADER + adjustments)
    arena("grade", "a.toml", "class", "--out", "grades", "--adjust", "changes.csv")
    (here / "changes.csv").unlink()
    arena("grade", "a.toml", "class", "--out", "grades", "--gradebook", "book.csv")
    with (here / "grades/book-filled.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row.get("ID") != ""]
    return [float(row[column]) if row[column] else None for row in rows]


def test_canvas(here):
    first = {
        "leeann_4001_9001_bot.py": PLAYS,
        "chanbo_LATE_4002_9002_bot.py": PLAYS,
        "diazcy_4003_9003_bot.py": CRASHES,
        "team_1_4004_9004_bot.py": PLAYS,
        "gil_flo4006_question_55_9006_bot.py": PLAYS,
        "ho_gus4007_question_55_9007_bot.py": CRASHES,
        "itohal_LATE_4008_9008_bot.py": CRASHES,
    }
    resubmitted = {
        "diazcy_LATE_4003_9103_bot-1.py": "from helper import pick\nmove = pick\n",
        "diazcy_LATE_4003_9104_helper-1.py": PLAYS.replace("def move", "def pick"),
    }
    people = ["Lee, Ann", "Chan, Bo", "Diaz, Cy", "Eze, Di", "Fox, Ed", "Gil, Flo", "Ho, Gus"]
    rows = "".join(f'"{name}",{id},\n' for id, name in enumerate([*people, "Ito, Hal"], 4001))
    reports = {4001: 5, 4002: 4, 4003: 2, 4004: 3, 4006: 1, 4007: 2, 4008: 0}
    adjustments = "".join(f"{id},{mark},,Report\n" for id, mark in reports.items())
    adjustments += "4001,-1,No tests\n4003,,Was ill,,no\n4007,+0.5,Nearly\n4008,7,Oral exam\n"
    gradebook = f"Student,ID,Seep bot (7)\nPoints Possible,,90.00\n{rows}"
    found = marks(here, [first, resubmitted], gradebook, adjustments, "Seep bot (7)")
    # Canvas itself copies the team's mark from Di to Ed.
    assert found == [80, 60, 60, 70, None, 50, 25, 70]


def test_moodle(here):
    file = "_assignsubmission_file/bot.py"
    first = {f"Red_2{file}": PLAYS, f"Blue_3{file}": CRASHES, f"Green_1{file}": CRASHES}
    groups = ["Red", "Blue", "Red", "Blue", "Green", "Gold"]
    rows = "".join(
        f"Participant {id},Student {'ABCDEF'[id - 1]},Submitted,{group},,90.00,Yes\n"
        for id, group in enumerate(groups, 1)
    )
    gradebook = (
        f"Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed\n{rows}"
    )
    adjustments = "Red,5,,Report\nBlue,4,,Report,yes\nGreen,1,,Report\nGreen,3,Agreed\n"
    found = marks(here, [first, {f"Blue_3{file}": PLAYS}], gradebook, adjustments, "Grade")
    assert found == [90, 60, 90, 60, 30, None]
