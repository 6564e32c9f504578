import pytest
from downloads import canvas, moodle

from arena.classroom.gradebook.filling import fill_gradebook, read_gradebook
from arena.errors import InputError
from arena.intake.roster import Entrant

CANVAS = (
    'Student,ID,Bot (7)\n,,Manual Posting\n  Points Possible,,20.00\n"Élève 01",1,{}\n'
    "Student 02,2,EX\nStudent 03,3,"
)
MOODLE = "ID,Name,Bewertung,Bestwertung\nTeilnehmer/in1,Schüler 01,{},20.00\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("form", [{}, {",": ";", ".": ",", "\n": "\r\n"}])
@pytest.mark.parametrize(("platform", "text"), [("canvas", CANVAS), ("moodle", MOODLE)])
def test_only_the_grade_changes(tmp_path, encoding, form, platform, text):
    def saved(grade):
        return text.format(grade).translate(str.maketrans(form)).encode(encoding)

    (path := tmp_path / "g.csv").write_bytes(saved(""))
    grades = {Entrant(platform, id, "", id): 7.25 for id in "12"}
    assert fill_gradebook(read_gradebook(path), grades, 10).data == saved("14.50")


@pytest.mark.parametrize(("platform", "column"), [(canvas, "seep bot"), (moodle, None)])
def test_the_unmatched_are_named(tmp_path, platform, column):
    grades = {Entrant(platform.__name__, str(id), "", "x"): 1 for id in range(4001, 4032)}
    filled = fill_gradebook(read_gradebook(platform(tmp_path, [])[1], column), grades, 1)
    assert [student.id for student in filled.without_submission] == ["4099"]
    assert [entrant.id for entrant in filled.not_in_gradebook] == ["4031"]


@pytest.mark.parametrize(
    ("column", "message"), [("Sep bot", r"Did you mean 'Seep bot \(77\)'"), (None, "name the col")]
)
def test_a_column_is_never_guessed(tmp_path, column, message):
    with pytest.raises(InputError, match=message):
        read_gradebook(canvas(tmp_path, [])[1], column)


def test_a_row_that_lost_its_maximum_is_not_left_unscaled(tmp_path):
    path = moodle(tmp_path, [])[1]
    path.write_bytes(path.read_bytes().replace(b"100.00", b"", 1))
    with pytest.raises(InputError, match="line 2: it has no maximum"):
        read_gradebook(path)
