"""From the names in a download to the rows of a gradebook."""

import csv
import io
import json

import pytest
from assignments import FAULTS, REPORT, assignment
from commanding import strict_json, write
from downloads import CODE, zipped

from arena.classroom.gradebook.filling import fill_gradebook, read_gradebook
from arena.errors import InputError
from arena.intake.expectations import Expectations
from arena.intake.importing import import_submissions
from arena.intake.roster import ROSTER

pytestmark = pytest.mark.usefixtures("reading_in_process")

BOT = CODE["first"]
FILE = "_assignsubmission_file/bot.py"
ENGLISH = "Identifier,Full name,Status,Group,Grade,Maximum Grade,Grade can be changed"
GERMAN = "ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Bewertung kann geändert werden"
RED_AND_BLUE = [("Ann Lee", "Red"), ("Bo Chan", "Blue"), ("Cy Diaz", "Red"), ("Di Eze", "Blue")]
PEOPLE = ["Lee, Ann", "Chan, Bo", "Diaz, Cy", "Eze, Di", "Fox, Ed", "Gil, Flo"]


@pytest.fixture(autouse=True)
def in_a_folder(here):
    pass


def take(names, warn=print):
    files = names if isinstance(names, dict) else dict.fromkeys(names, BOT)
    (path := write("download.zip")).write_bytes(zipped(files))
    rows = import_submissions(path, path.with_name("class"), Expectations(), warn)
    return [row.entrant for row in rows]


def worksheet(students, header=ENGLISH, without=(), locks=("Yes",) * 9, maximum="10.00"):
    word = "Participant " if header == ENGLISH else "Teilnehmer/in"
    rows = [header.split(",")] + [
        [f"{word}{id}", name, "Submitted", group, "", maximum, locks[id - 1]]
        for id, (name, group) in enumerate(students, 1)
    ]
    text = io.StringIO()
    csv.writer(text).writerows([c for i, c in enumerate(row) if i not in without] for row in rows)
    return write("book.csv", text.getvalue())


def gradebook(names=PEOPLE, first=4001):
    rows = "".join(f'"{name}",{id},\n' for id, name in enumerate(names, first))
    return write("book.csv", f"Student,ID,Seep bot (7)\nPoints Possible,,10.00\n{rows}")


def fill(names, book):
    """The entrants earn 1, 2, 3... points, in the order of their ids."""
    entrants = sorted(take(names), key=lambda entrant: entrant.id)
    return fill_gradebook(read_gradebook(book), {e: n for n, e in enumerate(entrants, 1)}, 10)


def marks(names, book):
    """Read back from the file. A row that is not filled gives its outcome."""
    filled = fill(names, book)
    book.write_bytes(filled.data)
    pairs = zip(read_gradebook(book).students, filled.rows, strict=True)
    return [float(s.grade.replace(",", ".")) if s.grade else row.outcome for s, row in pairs]


@pytest.mark.parametrize("header", [ENGLISH, GERMAN])
@pytest.mark.parametrize("without", [(), (1,)], ids=["named", "blind"])
def test_a_moodle_team_is_found_by_its_group_and_not_by_its_number(header, without):
    book = worksheet(RED_AND_BLUE, header, without)
    assert marks([f"Red_2{FILE}", f"Blue_3{FILE}"], book) == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("group", "in_file"),
    [("R&D", "Ramp;D"), ("R&amp;D", "RD"), ("A/B: it's_us", "AB its us"), ("Équipe", "Équipe")],
)
def test_a_group_is_known_after_moodle_cleaned_its_name(group, in_file):
    book = worksheet([("Ann Lee", "Other"), ("Bo Chan", group)])
    assert marks([f"{in_file}_1{FILE}"], book) == ["without_submission", 1]


def test_groups_that_one_file_name_fits_get_nothing():
    book = worksheet([("Ann Lee", "A/B"), ("Bo Chan", "AB"), ("Cy Diaz", "C"), ("Di Eze", "C#")])
    names = [f"AB_1{FILE}", f"C_2{FILE}", f"C#_3{FILE}"]
    assert marks(names, book) == ["disputed", "disputed", 2, 3]


def test_a_renamed_group_takes_nobodys_row():
    filled = fill([f"Green_1{FILE}", f"Red_2{FILE}"], worksheet(RED_AND_BLUE))
    assert [row.grade for row in filled.rows] == [2, None, 2, None]
    assert [one.name for one in filled.not_in_gradebook] == ["Green"]


@pytest.mark.parametrize("without", [(3,), (1, 3)], ids=["named", "blind"])
def test_teams_are_refused_without_the_group_column(without):
    with pytest.raises(InputError, match="needs its Group column"):
        fill([f"Red_2{FILE}", f"Blue_3{FILE}"], worksheet(RED_AND_BLUE, without=without))


@pytest.mark.parametrize("joint", ["_", "/", "_/"])
def test_the_default_group_is_one_entrant(joint):
    start = f"Default group_assignsubmission_file{joint}"
    names = {f"{start}bot.py": "from util import move", f"{start}util.py": BOT, f"Red_2{FILE}": BOT}
    assert [(e.bot, e.ready) for e in take(names)] == [("default-group-0", True), ("red-2", True)]
    assert marks(names, worksheet([("Ann Lee", "Red"), ("Bo Chan", "Default group")])) == [2, 1]


@pytest.mark.parametrize("second", ["Bo Chan", "Participant"])
def test_an_older_moodle_gives_each_member_a_folder(second):
    names = [f"Red-Ann Lee_1{FILE}", f"Blue-{second}_2{FILE}"]
    assert marks(names, worksheet(RED_AND_BLUE[:2])) == [1, 2]


@pytest.mark.parametrize(("header", "word"), [(ENGLISH, "Participant"), (GERMAN, "Teilnehmerin")])
@pytest.mark.parametrize("without", [(3,), (1, 3)], ids=["sees names", "does not"])
def test_blind_marking_goes_by_id_and_says_so(header, word, without):
    filled = fill([f"{word}_2{FILE}"], worksheet(RED_AND_BLUE, header, without))
    assert [(r.id, r.matched_by) for r in filled.rows if r.grade] == [("2", "id alone")]
    assert "Submitted" not in [row.name for row in filled.rows]


@pytest.mark.parametrize(("header", "yes", "no"), [(ENGLISH, "Yes", "No"), (GERMAN, "Ja", "Nein")])
@pytest.mark.parametrize("maximum", ["100", "100.000", "100,000", "100.00000"])
def test_a_locked_row_is_not_filled(header, yes, no, maximum):
    book = worksheet(RED_AND_BLUE[:2], header, locks=(no, yes), maximum=maximum)
    assert marks([f"Ann Lee_1{FILE}", f"Bo Chan_2{FILE}"], book) == ["locked", 20]


def test_extra_credit_is_written_and_moodles_limit_is_told():
    (entrant,) = take([f"Ann Lee_1{FILE}"])
    filled = fill_gradebook(read_gradebook(worksheet(RED_AND_BLUE)), {entrant: 11}, 10)
    assert b",11.00," in filled.data
    assert "above the maximum: Ann Lee (1)" in filled.advice[0]


@pytest.mark.parametrize(
    ("start", "listed"),
    [
        ("müllerzoë_4002", "Zoë Müller"),
        ("mullerzoe_4002", "Mu\u0308ller, Zoe\u0308"),
        ("obrienvandykemaryjo_LATE_4002", "Mary-Jo O'Brien van Dyke"),
        ("doejanemarie_4002", "Jane Doe"),
        ("doejane_4002", "Doe, Jane Marie"),
        ("王小明_4002", "小明 王"),
        ("anon_4002", "Anon"),
        ("mller_zo4002_question_5", "Müller, Zoë"),
        ("_4002_question_5", "王, 小明"),
        ("student_104002_question_5", "Student 10"),
    ],
)
def test_a_name_is_known_as_canvas_squashes_it(start, listed):
    filled = fill([f"{start}_90001_bot.py"], gradebook(["Lee, Ann", listed]))
    assert [row.grade for row in filled.rows] == [None, 1]
    assert filled.rows[1].matched_by.startswith("id a")


@pytest.mark.parametrize(
    ("given", "listed"),
    [
        ("Cy Diaz", "Bo Chan"),
        ("Student 12", "Student 1"),
        ("Student 12", "Student 21"),
        ("Al Chan", "Bo Chan"),
        ("Ann Leeds", "Ann Marie Leeds"),
        ("王小明", "李小明"),
    ],
)
@pytest.mark.parametrize("platform", ["canvas", "moodle"])
def test_the_same_id_under_another_name_fills_nothing(platform, given, listed):
    people = ["Di Eze", listed, "Ann Leeds"]
    if platform == "canvas":
        names = ["ezedi_4001_9001_a.py", f"{given.replace(' ', '').lower()}_4002_9002_a.py"]
        book = gradebook(people)
    else:
        names = [f"Eze Di_1{FILE}", f"{given}_2{FILE}"]
        book = worksheet([(name, "") for name in people], without=(3,))
    assert marks(names, book) == [1, "disputed", "without_submission"]


def test_a_gradebook_whose_ids_have_slipped_is_refused():
    with pytest.raises(InputError, match="Line 3 is 'Lee, Ann', and chanbo-4001 is from 'chanbo'"):
        fill(["chanbo_4001_9001_a.py", "diazcy_4002_9002_a.py"], gradebook())


@pytest.mark.parametrize(
    ("starts", "ids"),
    [
        (["team_1_4001_90001", "team_2_4002_90002", "team_3_4003_90003"], [4001, 4002, 4003]),
        (["team_1_4001_90001"], [4001]),
        (["team_101_4001_90001", "team_102_4002_90002"], [4001, 4002]),
        (["team_1_LATE_4001_90001", "red_4002_90002"], [4001, 4002]),
        (["lee_4001_90001_1"], [4001]),
        (["lee_4001_90001_20240101", "chan_4002_90002_20240101"], [4001, 4002]),
        (["lee_4001_90001_hw1_question_2_3"], [4001]),
        (["lee_ann4001_question_5_91", "lee_ann4001_question_6_92_a"], [4001]),
        (
            ["a4001_question_5_91", "b-c4002_question_5_92", "4003_question_5_93"],
            [4001, 4002, 4003],
        ),
    ],
)
def test_the_id_in_a_canvas_name(starts, ids):
    assert sorted(int(e.id) for e in take([f"{start}_bot.py" for start in starts])) == ids


def test_two_people_are_never_one_entrant():
    with pytest.raises(InputError, match="'Ann Lee' and 'Red' both have the id 1"):
        take([f"Ann Lee_1{FILE}", f"Red_1{FILE}"])


@pytest.mark.parametrize("groups", [("team_1", "team_2"), ("owls", "foxes")])
def test_a_canvas_group_is_marked_through_one_member(groups):
    names = [f"{groups[0]}_4001_90001_bot.py", f"{groups[1]}_4003_90002_bot.py"]
    filled = fill([*names, "edfox_4005_90003_bot.py"], gradebook(PEOPLE[:5]))
    assert [row.grade for row in filled.rows] == [1, None, 2, None, 3]
    assert (filled.without_submission, filled.rows[1].outcome) == ([], "possible_teammate")
    assert "Canvas copies it to the teammates" in filled.advice[0]


def test_strange_names_without_teammates_are_not_groups():
    with pytest.raises(InputError, match="no row is surely"):
        fill(["roejo_4001_90001_a.py", "poeal_4002_90002_a.py"], gradebook(PEOPLE[:2]))


def test_an_anonymous_download_matches_no_gradebook():
    with pytest.raises(InputError, match="anonymous ids match no gradebook"):
        fill(["anon_a1B2c_77_bot.py", "LATE_anon_40012_78_bot.py"], gradebook(first=40012))


def as_2d9ff63_imported(here, platform, id, name, bot, attachment):
    write(f"class/{bot}/bot.py", BOT)
    fields = {"platform": platform, "id": id, "name": name, "bot": bot, "folder": bot}
    entrants = [fields | {"attachment": attachment}]
    write(here / "class" / ROSTER, json.dumps({"version": 1, "entrants": entrants}))


DEFAULT = "Default group_assignsubmission_file_bot"


@pytest.mark.parametrize(
    ("file", "old", "bot"),
    [
        ("a4001_question_5_9_bot.py", ("canvas", "5", "a4001_question", "a-5", 9), "a-4001"),
        ("team_1_4001_90001_bot.py", ("canvas", "1", "team", "team-1", 4001), "team-1-4001"),
        (f"{DEFAULT}.py", ("none", DEFAULT, DEFAULT, "default", 0), "default-group-0"),
    ],
)
def test_a_wrong_id_of_an_earlier_import_is_refused_then_mended(here, refused, file, old, bot):
    as_2d9ff63_imported(here, *old)
    book = gradebook(["Lee, Ann"], first=1)
    book.write_text(book.read_text() + '"Chan, Bo",4001,\n')
    error = refused("grade", assignment(FAULTS), "class", "--gradebook", book)
    assert ("misread" in error, "Import the download" in error) == (True, True)
    warnings = []
    assert [entrant.bot for entrant in take([file], warnings.append)] == [bot]
    assert [path.name for path in here.glob("class/[!.]*")] == [bot]
    assert (here / "class/.replaced" / old[3] / "1/bot.py").read_text() == BOT
    assert "wrong id" in warnings[0]


def test_grade_accounts_for_every_row_and_every_submission(in_process):
    people = [f"{name}_{id}" for id, name in {1: "Ann Lee", 2: "Bo Chan", 3: "Al Poe"}.items()]
    take({f"{start}{FILE}": "def move(" for start in [*people, "Jo Roe_9"]})
    book = worksheet(RED_AND_BLUE, without=(3,), locks=("Yes", "No", "Yes", "Yes"))
    flags = ("--gradebook", book, "--format", "json")
    status, printed = in_process("grade", assignment(FAULTS), "class", *flags)
    account = strict_json(printed.out)["gradebook"]
    assert [(r["line"], r["outcome"], r["bot"], r["grade"]) for r in account["rows"]] == [
        (2, "filled", "ann-lee-1", 0),
        (3, "locked", "bo-chan-2", None),
        (4, "disputed", None, None),
        (5, "without_submission", None, None),
    ]
    assert {s["id"]: (s["outcome"], s["lines"]) for s in account["submissions"]} == {
        "1": ("filled", [2]),
        "2": ("locked", [3]),
        "3": ("disputed", [4]),
        "9": ("not_in_gradebook", []),
    }
    assert (status, account["locked"]) == (0, [{"id": "2", "name": "Bo Chan"}])
    for words in (
        "has no sure row for 'al-poe-3' and 'jo-roe-9'",
        "Filled 'Grade' for 1 student",
        "4 rows: 1 filled by id and name, 1 locked, 1 disputed, 1 without submission",
        "4 submissions: 1 disputed, 1 filled, 1 locked, 1 not in gradebook",
        "Locked in Moodle, and NOT filled: Bo Chan (2)",
        "line 4, Cy Diaz (3). al-poe-3 is from 'Al Poe'",
    ):
        assert words in printed.err


def test_a_group_that_comes_back_under_another_id_gets_one_mark():
    names = ["teamred_4001_90001_bot.py", "teamred_4002_90005_bot.py", "diazcy_4003_90002_bot.py"]
    assert marks(names, gradebook(PEOPLE[:3])) == ["disputed", 2, 3]


def test_team_within_a_name_makes_no_group():
    names = ["whiteamy_4001_90001_bot.py", "chanbo_4002_90002_bot.py"]
    assert marks(names, gradebook(PEOPLE[:3])) == ["disputed", 2, "without_submission"]


def test_an_adjustment_by_an_id_of_a_team_and_of_an_outsider_is_refused(in_process, refused):
    take([f"Red_2{FILE}", f"Blue_3{FILE}"])
    assignment(REPORT)
    write("changes.csv", "student,points,reason\n2,set 4,Oral exam\nBlue,set 3,Oral exam\n")
    assert in_process("grade", "a.toml", "class", "--adjust", "changes.csv")[0] == 0
    said = refused("grade", "a.toml", "class", "--gradebook", worksheet(RED_AND_BLUE))
    assert "line 2: 2 is the id of the team red-2, and in book.csv of a student outside" in said
