"""Finds the students and the grade columns in a Canvas gradebook or a Moodle worksheet."""

import re
import unicodedata
from dataclasses import dataclass
from itertools import islice, takewhile

from arena.classroom.gradebook.editable_csv import EditableCsv, Row
from arena.intake.platforms import CANVAS, MOODLE

MOST_TITLE_ROWS = 20
NUMBER = re.compile(r"-?\d[\d.,'\s]*")
CANVAS_ASSIGNMENT = re.compile(r"(.*)\(\d+\)", re.S)
CANVAS_NAMES = ("student", "lastname", "firstname")
CANVAS_IDENTITY = (
    *CANVAS_NAMES,
    *("id", "sis user id", "sis login id", "integration id", "root account", "section", "notes"),
)
PARTICIPANT = re.compile(r"[^\d@]*[^\W\d][^\w@]*(\d+)")
NO = {
    *("no", "nein", "non", "não", "nee", "nej", "nei", "ei", "nie", "ne", "nē", "nem", "nu", "ez"),
    *("hayır", "tidak", "không", "нет", "ні", "не", "όχι", "לא", "لا", "خیر", "नहीं", "ไม่"),  # noqa: RUF001
    *("否", "いいえ", "아니오", "아니요"),
}


@dataclass(frozen=True)
class Layout:
    platform: str
    header: Row
    students: list[Row]
    id_column: int
    name_columns: list[int]
    fillable: list[int]
    """The columns that may be chosen by name."""
    plausible: list[int]
    """Those of them that look like a place for grades."""
    points: Row | None = None

    def maximum_for(self, row: Row, column: int) -> tuple[Row, str]:
        """The cell with the column's maximum, and the row that it is in."""
        if self.platform == CANVAS:
            return (self.points, self.points[column]) if self.points else (row, "")
        return row, row[_moodle_maximum_column(self.header, column)]

    # Moodle's order of columns is fixed, which is all there is to go by in another language:
    # Identifier, [name, email...], status, [group], [marker], grade, maximum, [workflow state],
    # whether the grade can be changed, ...

    def names_for(self, column: int) -> list[int]:
        """The columns of a student's name, given that of the grade. Blind marking has none."""
        if self.platform == CANVAS:
            return self.name_columns
        after = self.id_column + 1
        is_status = 2 * len({row[after] for row in self.students}) <= len(self.students)
        is_blind = is_status or after == column or self._titled("status") == [after]
        return self._titled("full name") or [self.id_column if is_blind else after]

    def groups_for(self, column: int) -> list[int]:
        """The columns that could be a Moodle team's name."""
        if self.platform == CANVAS:
            return []
        return self._titled("group") or list(range(max(column - 2, self.id_column + 2), column))

    def locks_for(self, column: int) -> list[int]:
        """The columns that could say whether Moodle lets the grade be changed."""
        if self.platform == CANVAS:
            return []
        places = [] if self._titled("maximum grade") else [column + 2, column + 3]
        return self._titled("grade can be changed") or places

    def _titled(self, title: str) -> list[int]:
        return [index for index, cell in enumerate(self.header.cells) if folded(cell) == title]


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def find_layout(sheet: EditableCsv) -> Layout | None:
    opening = list(islice(sheet.rows(), MOST_TITLE_ROWS))
    for index, header in enumerate(opening):
        titles = [folded(cell) for cell in header.cells]
        if "id" in titles and {*CANVAS_NAMES, "sis user id"} & {*titles}:
            return _canvas(header, titles, list(sheet.rows())[index + 1 :])
        if "identifier" in titles:
            return _moodle(header, titles.index("identifier"), list(sheet.rows())[index + 1 :])
    # In another language, a worksheet is known by its first column: a word and a number.
    for index, header in enumerate(opening[:-1]):
        below = opening[index + 1 :]
        if len(header.raw) > 2 and all(PARTICIPANT.fullmatch(row[0]) for row in below):
            if PARTICIPANT.fullmatch(header[0]):
                break
            return _moodle(header, 0, list(sheet.rows())[index + 1 :])
    return None


def _canvas(header: Row, titles: list[str], rows: list[Row]) -> Layout:
    id_column = titles.index("id")
    opening = list(takewhile(lambda row: not row[id_column], rows))
    labelled = [row for row in rows if "points possible" in map(folded, row.cells)]
    numbered = [row for row in opening if any(map(NUMBER.fullmatch, row.cells))]
    points = next(iter(labelled or numbered), None)
    fillable = [
        column
        for column, title in enumerate(titles)
        if title and title not in CANVAS_IDENTITY and "final score" not in title
        if not (points and points[column].startswith("("))  # "(read only)"
    ]
    plausible = [column for column in fillable if CANVAS_ASSIGNMENT.fullmatch(titles[column])]
    names = [column for column, title in enumerate(titles) if title in CANVAS_NAMES] or [0]
    students = [row for row in rows if row[id_column] and row.cells != header.cells]
    return Layout(CANVAS, header, students, id_column, names, fillable, plausible, points)


def _moodle(header: Row, id_column: int, rows: list[Row]) -> Layout:
    students = [row for row in rows if row[id_column] and row.cells != header.cells]
    titles = [folded(cell) for cell in header.cells]
    fillable = [
        column
        for column, title in enumerate(titles)
        if title and column != id_column and title not in ("full name", "maximum grade")
        if all(row[column] in ("", "-", "EX") or NUMBER.fullmatch(row[column]) for row in students)
    ]
    # The grade stands before the maximum, which is the same number in every row.
    plausible = [column for column, title in enumerate(titles) if title == "grade"] or [
        column
        for column in fillable
        if len(maxima := {row[column + 1] for row in students}) == 1
        and NUMBER.fullmatch(maxima.pop())
    ]
    fillable = sorted({*fillable, *plausible})
    return Layout(MOODLE, header, students, id_column, [], fillable, plausible)


def _moodle_maximum_column(header: Row, column: int) -> int:
    titles = [folded(cell) for cell in header.cells]
    for title in ("maximum grade", "scale"):
        if title in titles:
            return titles.index(title)
    return len(titles) if "identifier" in titles else column + 1
