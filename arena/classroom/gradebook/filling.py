"""Fills one column of the teacher's own Canvas gradebook or Moodle worksheet.

gradebook = read_gradebook(path, "Seep bot")    # before grading, so that mistakes show early
filled = fill_gradebook(gradebook, {entrant: 7.5, ...}, out_of=10)
copy.write_bytes(filled.data)
"""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from arena.classroom.gradebook.accounts import (
    Outcome,
    RowAccount,
    SubmissionAccount,
    accounts_of,
    advice_on,
)
from arena.classroom.gradebook.book import Gradebook, Student
from arena.classroom.gradebook.editable_csv import EditableCsv, Row, readings_of
from arena.classroom.gradebook.layout import (
    CANVAS_ASSIGNMENT,
    NO,
    PARTICIPANT,
    Layout,
    find_layout,
    folded,
)
from arena.errors import InputError, suggest
from arena.intake.platforms import CANVAS, MOODLE
from arena.intake.roster import Entrant
from arena.spelling import argument
from arena.text import shorten

MOST_BYTES = 32 * 2**20
EXPORTS = "Export the gradebook from Canvas, or the grading worksheet from Moodle, as CSV."
DECIMAL = {
    CANVAS: re.compile(r"-?[\d.,'\s]*\d([.,])(\d{1,2}|\d{4,})"),
    # Moodle never groups thousands, and a site may show three decimals.
    MOODLE: re.compile(r"-?[\d.,'\s]*\d([.,])(\d+)"),
}
# A spreadsheet may have dressed an id up as a number or as text.
CANVAS_ID = re.compile(r"""['="]*(\d{1,3}(?:[,.\s']\d{3})+|\d+)(?:[.,]0{1,2})?"?""")


@dataclass(frozen=True)
class Filled:
    data: bytes
    """The whole file, in the form that it came in."""
    rows: list[RowAccount]
    submissions: list[SubmissionAccount]
    overwritten: list[RowAccount]
    """The filled rows that had another grade."""
    advice: list[str]

    def rows_that_are(self, outcome: Outcome) -> list[RowAccount]:
        return [row for row in self.rows if row.outcome is outcome]

    @property
    def without_submission(self) -> list[RowAccount]:
        return self.rows_that_are(Outcome.WITHOUT_SUBMISSION)

    @property
    def not_in_gradebook(self) -> list[SubmissionAccount]:
        return [one for one in self.submissions if one.outcome is Outcome.NOT_IN_GRADEBOOK]


def read_gradebook(path: Path, column: str | None = None) -> Gradebook:
    """`column` is a header, with or without Canvas's number. None takes the only plausible one."""
    sheet, layout = _read(path)
    for row in sheet.rows():
        if row.line >= layout.header.line:
            _require_aligned(row, layout.header, path)
    index = _choose_column(layout, column, f"{path}, line {layout.header.line}")
    mark = _decimal_mark(sheet, layout, index)
    names, groups = layout.names_for(index), layout.groups_for(index)
    locks = layout.locks_for(index)
    students = [
        Student(
            _id_of(row, layout, path),
            ", ".join(filter(None, (row[i] for i in names))),
            row[index],
            _maximum(*layout.maximum_for(row, index), layout.platform, path),
            row,
            row[layout.id_column],
            tuple(row[i] for i in groups),
            any(folded(row[i]) in NO for i in locks),
        )
        for row in layout.students
    ]
    lacking = [student for student in students if student.maximum is None]
    if 0 < len(lacking) < len(students):
        raise InputError(f"{path}, line {lacking[0].row.line}: it has no maximum. {EXPORTS}")
    return Gradebook(path, layout.platform, layout.header[index], students, index, mark, sheet)


def fill_gradebook(gradebook: Gradebook, grades: Mapping[Entrant, float], out_of: float) -> Filled:
    """Writes nothing to disk. Grades are scaled from `out_of` to the column's maximum, if any."""
    if not (out_of > 0 and all(map(math.isfinite, (out_of, *grades.values())))):
        raise ValueError("grades must be finite, and out of more than 0")
    rows, submissions = accounts_of(gradebook, grades, out_of)
    cells, overwritten = [], []
    for student, row in zip(gradebook.students, rows, strict=True):
        if row.grade is not None:
            cells.append((student.row, f"{row.grade:.2f}".replace(".", gradebook.decimal_mark)))
            before = _number(student.grade, gradebook.platform)
            if student.grade not in ("", "-") and before != row.grade:
                overwritten.append(row)
    data = gradebook.sheet.with_cells(gradebook.column, cells)
    return Filled(data, rows, submissions, overwritten, list(advice_on(gradebook, rows, grades)))


def _read(path: Path) -> tuple[EditableCsv, Layout]:
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"{path}: this is not an ordinary file. {EXPORTS}")
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"{path}: a gradebook is at most 32 MiB. Is this the right file?")
        data = path.read_bytes()
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise InputError(f"{path}: this is a workbook or a zip, not CSV. {EXPORTS}")
        sheets = readings_of(data, str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None
    if not sheets:
        raise InputError(f"{path}: this is not text, or it is cut short. {EXPORTS}")
    for sheet in sheets:
        if (layout := find_layout(sheet)) and len(layout.header.raw) > 1:
            if not layout.students:
                raise InputError(f"{path}: it lists no students. {EXPORTS}")
            return sheet, layout
    raise InputError(
        f"{path}: it has neither Canvas's Student and ID columns nor Moodle's Identifier. {EXPORTS}"
    )


def _require_aligned(row: Row, header: Row, path: Path) -> None:
    if row.has_open_quote:
        raise InputError(f"{path}, line {row.line}: a quote is never closed. {EXPORTS}")
    if any(row.cells[len(header.raw) :]):
        raise InputError(f"{path}, line {row.line}: it has more cells than the header. {EXPORTS}")


def _choose_column(layout: Layout, wanted: str | None, place: str) -> int:
    titles = {column: layout.header[column] for column in layout.fillable}
    if wanted is None:
        columns = layout.plausible
    else:
        columns = [c for c, title in titles.items() if folded(title) == folded(wanted)]
        columns = columns or [c for c, title in titles.items() if _bare(title) == folded(wanted)]
    if len(columns) == 1:
        return columns[0]
    if not titles:
        raise InputError(f"{place}: no column takes points. Create the assignment, then export.")
    if columns or wanted is None:
        choices = ", ".join(f"'{titles[column]}'" for column in columns or titles)
        cure = f"name the column to fill with {argument('column')}, as one of {choices}"
        raise InputError(f"{place}: {cure}.")
    by_bare = {_bare(title): title for title in titles.values()}
    hint = suggest(folded(wanted), by_bare)
    nearest = by_bare.get(hint.removeprefix("Did you mean '").removesuffix("'?"))
    hint = f"Did you mean '{nearest}'?" if nearest else suggest(wanted, titles.values())
    raise InputError(f"{place}: '{wanted}' is not a column that takes grades. {hint}")


def _bare(title: str) -> str:
    found = CANVAS_ASSIGNMENT.fullmatch(title)
    return folded(found[1] if found else title)


def _id_of(row: Row, layout: Layout, path: Path) -> str:
    cell = row[layout.id_column]
    if not (found := (CANVAS_ID if layout.platform == CANVAS else PARTICIPANT).fullmatch(cell)):
        raise InputError(
            f"{path}, line {row.line}: '{shorten(cell, 40)}' is not an id. "
            "Export the file again, and do not save it from a spreadsheet."
        )
    return re.sub(r"\D", "", found[1]).lstrip("0")


def _decimal_mark(sheet: EditableCsv, layout: Layout, column: int) -> str:
    """That of the column's maximum, else of any grade, else the one that suits the separator."""
    cells = [layout.maximum_for(layout.students[0], column)[1]]
    cells += [row[i] for i in (column, *layout.plausible) for row in layout.students]
    marks = (found[1] for cell in cells if (found := DECIMAL[layout.platform].fullmatch(cell)))
    return next(marks, "," if sheet.separator == ";" else ".")


def _number(cell: str, platform: str) -> float | None:
    """None for Canvas's `1,000` too, which is a thousand in some places and one in others."""
    text = re.sub(r"[\s']", "", cell)
    if found := DECIMAL[platform].fullmatch(text):
        text = re.sub(r"[.,]", "", text[: found.start(1)]) + f".{found[2]}"
    elif not re.fullmatch(r"-?\d+", text):
        return None
    return number if math.isfinite(number := float(text)) else None


def _maximum(row: Row, cell: str, platform: str, path: Path) -> float | None:
    number = _number(cell, platform)
    if cell and (number is None or number < 0):
        raise InputError(
            f"{path}, line {row.line}: the maximum '{shorten(cell, 40)}' is not a plain number. "
            "Grade the assignment in points, with a maximum written like 100 or 100.00."
        )
    return number or None
