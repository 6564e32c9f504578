"""The teacher's own word on marks: the file given to `--adjust`, and the copy that is kept."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import islice
from pathlib import Path

from arena.classroom.grading.assignment import Assignment
from arena.classroom.grading.entrants import Candidate, Directory, folded
from arena.classroom.grading.rubric import points
from arena.errors import InputError, suggest
from arena.intake.platforms import MOODLE
from arena.options import TRUTHS
from arena.spreadsheet import MINUS_SIGNS, CsvReader, guarded, unguarded
from arena.text import printable, shorten

REQUIRED, OPTIONAL = ("student", "points", "reason"), ("item", "late", "extra_credit")
SPACED, NUMBER = "extra credit", "named_by_id"
MOST_ROWS, MOST_ROWS_EACH, MOST_PROBLEMS, LONGEST_REASON = 20_000, 100, 20, 2000
ANSWERS = TRUTHS | {"y": True, "n": False, "1": True, "0": False}
MISNAMED = re.compile(r"(?<![a-z])(item|late|extra)(s|ness|credit)?(?![a-z])")
POINTS = re.compile(r"(?is)(?:(set|add)\s+)?([-+]?)\s*(.*)")


class Way(Enum):
    """How a row's points are meant. A spreadsheet saves +1 as 1, so a bare number is told apart."""

    BARE = ""
    SET = "set "
    CHANGE = "add "


@dataclass(frozen=True)
class Row:
    line: int
    bot: str
    way: Way
    points: float | None
    reason: str
    item: int | None
    """A position in the rubric. Without one, the points are about the whole mark."""
    late: bool | None
    extra_credit: bool
    number: str = ""
    """The Moodle id that it names the student by. A team's id may be some student's too."""

    @property
    def sets_total(self) -> bool:
        return self.points is not None and self.item is None and self.way is not Way.CHANGE

    @property
    def changes_total(self) -> bool:
        return self.way is Way.CHANGE


@dataclass(frozen=True)
class Adjustments:
    path: Path = Path()
    rows: dict[str, list[Row]] = field(default_factory=dict)
    """By the student's folder."""

    def place(self, row: Row) -> str:
        return f"{self.path}, line {row.line}"

    def subjects(self, assignment: Assignment) -> set[tuple[str, str]]:
        """Each student with each thing that is said of them."""
        titles = {None: ""} | dict(enumerate(criterion.title for criterion in assignment.rubric))
        return {
            (bot, subject)
            for bot, rows in self.rows.items()
            for row in rows
            for subject in _subjects(row.points is not None, titles[row.item], row.late is not None)
        }

    def as_csv(self, assignment: Assignment) -> bytes:
        """Students go by their folders, which a namesake who comes later cannot make ambiguous."""
        text, answers = io.StringIO(), {None: "", True: "yes", False: "no"}
        writer = csv.writer(text)
        writer.writerow([*REQUIRED, *OPTIONAL, NUMBER])
        for row in (row for rows in self.rows.values() for row in rows):
            amount = "" if row.points is None else f"{row.way.value}{points(row.points)}"
            item = "" if row.item is None else assignment.rubric[row.item].title
            cells = row.bot, amount, row.reason, item, answers[row.late], "yes" * row.extra_credit
            writer.writerow(map(guarded, (*cells, row.number)))
        return text.getvalue().encode("utf-8-sig")


def read_adjustments(
    path: Path, assignment: Assignment, candidates: Sequence[Candidate], skip_others: bool = False
) -> Adjustments:
    """With `skip_others`, rows for students who are not among the candidates are passed over."""
    reader = _Reader(path, assignment, Directory(candidates))
    refuse(reader.problems(skip_others))
    return Adjustments(path, dict(reader.rows))


def subjects_in(kept: Path) -> set[tuple[str, str]]:
    """As far as it can be read: a damaged copy must not stand in the way of a new file."""
    with suppress(InputError):
        rows = (map(unguarded, cells) for _, cells in CsvReader(kept, REQUIRED, OPTIONAL).rows())
        return {
            (bot, subject)
            for bot, amount, _, item, late, _ in rows
            for subject in _subjects(bool(amount), item, bool(late))
        }
    return set()


def _subjects(has_points: bool, item: str, says_late: bool) -> list[str]:
    return [item or "the whole mark"] * has_points + ["lateness"] * says_late


def refuse(problems: Iterable[str]) -> None:
    if found := list(islice(problems, MOST_PROBLEMS)):
        more = ["There may be more."] * (len(found) == MOST_PROBLEMS)
        raise InputError("\n".join([*map(printable, found), *more, "No mark was changed."]))


class _Reader:
    def __init__(self, path: Path, assignment: Assignment, students: Directory) -> None:
        self._file, self._assignment = (
            CsvReader(path, REQUIRED, (NUMBER, *OPTIONAL, SPACED)),
            assignment,
        )
        self._students = students
        self.rows: defaultdict[str, list[Row]] = defaultdict(list)

    def problems(self, skip_others: bool) -> Iterator[str]:
        for column in self._file.other_columns:
            # Without its item, a report's 4 points would be taken for the whole mark.
            if meant := MISNAMED.search(column):
                name = next(name for name in OPTIONAL if name.startswith(meant[1]))
                problem = f"the column '{shorten(column, 40)}' would be ignored"
                yield f"{self._file.path}: {problem}. Call it {name}, or something unlike that."
        for number, (line, cells) in enumerate(self._file.rows(), 1):
            if number > MOST_ROWS:
                raise self._file.error(line, f"the limit is {MOST_ROWS:,} rows. Is this the file?")
            student, amount, reason, id, item, late, *extra = map(unguarded, cells)
            is_unfilled = not (amount or late or (reason and not item))
            if is_unfilled or (skip_others and student not in self._students.by_bot):
                continue
            try:
                row = self._row(line, student, amount, reason, item, late, max(extra))
                entrant = self._students.by_bot[row.bot].entrant
                if entrant.platform == MOODLE and entrant.id in (id, folded(student)):
                    row = replace(row, number=entrant.id)
                self._require_agreement(row)
                self.rows[row.bot].append(row)
            except InputError as error:
                yield str(error)

    def _row(
        self, line: int, student: str, amount: str, reason: str, item: str, late: str, extra: str
    ) -> Row:
        row = Row(
            line,
            self._students.find(student, f"{self._file.path}, line {line}").entrant.bot,
            *self._amount(amount, line),
            " ".join(reason.split()),
            self._item(item, line),
            self._answer(late, "late", line),
            bool(self._answer(extra, "extra_credit", line)),
        )
        if problem := self._problem_with(row):
            raise self._file.error(line, problem)
        return row

    def _problem_with(self, row: Row) -> str:
        if len(row.reason) > LONGEST_REASON:
            return f"the reason is over {LONGEST_REASON:,} characters. Shorten it."
        if row.points is None:
            return "it has a reason, but no points. Add them." if row.late is None else ""
        most = self._assignment.out_of + self._assignment.extra_credit
        if row.item is not None:
            criterion = self._assignment.rubric[row.item]
            most = criterion.points
            if row.changes_total:
                return (
                    f"an item's points are set, not changed. Write 0 to {points(most)}, unsigned."
                )
        elif not row.reason:
            return "it has no reason. Add one, which the student will read."
        elif row.extra_credit and row.way is Way.BARE and row.points <= self._assignment.out_of:
            mark = points(row.points)
            return f"this {mark} may have lost its plus. Write 'add {mark}' or 'set {mark}'."
        if not row.changes_total and row.points > most and not row.extra_credit:
            return past_maximum(row.points, most)
        return ""

    def _amount(self, text: str, line: int) -> tuple[Way, float | None]:
        if not text:
            return Way.BARE, None
        found = POINTS.fullmatch(text.translate(MINUS_SIGNS))
        assert found is not None
        word, sign, digits = (found[1] or "").lower(), found[2], found[3]
        if (word == "set" and sign) or not re.match(r"[\d.,]", digits):
            problem = "Write 7.5 to set the mark, or +1 or -2 to change it."
            raise self._file.error(line, f"'{shorten(text, 40)}' is not points. {problem}")
        way = Way.CHANGE if sign or word == "add" else Way.SET if word else Way.BARE
        return way, round(self._file.number(sign + digits, "points cell", line), 2)

    def _item(self, title: str, line: int) -> int | None:
        if not title:
            return None
        titles = [criterion.title for criterion in self._assignment.rubric]
        found = [number for number, own in enumerate(titles) if own == title]
        found = found or [n for n, own in enumerate(titles) if folded(own) == folded(title)]
        if len(found) == 1:
            return found[0]
        if found:
            raise self._file.error(line, f"two items are called '{title}'. Retitle one of them.")
        hint = suggest(shorten(title, 80), titles)
        raise self._file.error(line, f"the rubric has no item '{shorten(title, 80)}'. {hint}")

    def _answer(self, text: str, column: str, line: int) -> bool | None:
        if text and text.lower() not in ANSWERS:
            problem = f"{column} is '{shorten(text, 40)}'. Write yes or no, or leave it blank."
            raise self._file.error(line, problem)
        return ANSWERS.get(text.lower())

    def _require_agreement(self, row: Row) -> None:
        if len(self.rows[row.bot]) >= MOST_ROWS_EACH:
            problem = f"{row.bot} has over {MOST_ROWS_EACH} rows. Merge them."
            raise self._file.error(row.line, problem)
        for earlier in self.rows[row.bot]:
            if how := _conflict(earlier, row):
                problem = f"this and line {earlier.line} are both for {row.bot}, and {how}"
                raise self._file.error(row.line, f"{problem}. Keep one of the two.")


def past_maximum(mark: float, most: float) -> str:
    return (
        f"the mark would be {points(mark)}, past the maximum of {points(most)}. "
        "Lower it, or write yes in a column called extra_credit."
    )


def _conflict(one: Row, other: Row) -> str:
    if {one.late, other.late} == {True, False}:
        return "disagree on lateness"
    if one.points is None or other.points is None or one.item != other.item:
        return ""
    if one.changes_total != other.changes_total:
        return "one sets the mark that the other changes"
    if one.changes_total:
        is_repeat = (one.points, one.reason) == (other.points, other.reason)
        return "make the same change for the same reason" * is_repeat
    return "give different marks" * (one.points != other.points)
