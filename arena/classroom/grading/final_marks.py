"""From what was measured to the final mark: ranks, the teacher's items, lateness, adjustments."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from arena.classroom.grading.adjustments import Adjustments, Row, Way, past_maximum, refuse
from arena.classroom.grading.assignment import Assignment
from arena.classroom.grading.marking import NOT_YET, Change, Grade, Mark
from arena.classroom.grading.rubric import Kind, percent, points
from arena.errors import InputError
from arena.spelling import argument
from arena.text import abridged, count

MOST_NAMED = 10
PLAUSIBLE_BONUS = 0.5  # of the maximum


@dataclass(frozen=True)
class FinalMarks:
    assignment: Assignment
    adjustments: Adjustments
    ranks: Mapping[int, Mapping[str, Mark]]
    """By position in the rubric, then by the student's folder."""

    def of(self, measured: Sequence[Grade]) -> list[Grade]:
        grades = [self._final(grade) for grade in measured]
        refuse(problem for grade in grades for problem in self._excess(grade))
        return grades

    def require_all_marked(self, measured: Sequence[Grade]) -> None:
        """A gradebook would take what is not marked as 0. This needs no match to be played."""
        waiting: dict[tuple[str, str], list[str]] = {}
        for grade in map(self._final, measured):
            for mark in grade.unmarked:
                why = "" if mark.finding == NOT_YET else f" {mark.finding}"
                waiting.setdefault((mark.criterion.title, why), []).append(grade.entrant.bot)
        lines = [
            f"'{title}' is not marked for {count(len(bots), 'student')}: {some_of(bots)}.{why}"
            for (title, why), bots in waiting.items()
        ]
        if lines:
            cure = (
                f"Give each a row in {argument('adjust', 'FILE.csv')}, with that title in a column "
                f"called item. To see the points so far, leave out {argument('gradebook')}."
            )
            raise InputError("\n".join(["The gradebook cannot be filled yet.", *lines, cure]))

    def _rows(self, grade: Grade) -> list[Row]:
        return self.adjustments.rows.get(grade.entrant.bot, [])

    def _final(self, grade: Grade) -> Grade:
        bot, rows = grade.entrant.bot, self._rows(grade)
        marks = [self.ranks.get(n, {}).get(bot, mark) for n, mark in enumerate(grade.marks)]
        for row in rows:
            if row.item is not None and row.points is not None:
                marks[row.item] = _marked_by_teacher(marks[row.item], row.points, row.reason)
        on_lateness = next((row for row in rows if row.late is not None), None)
        grade = replace(grade, marks=marks, called_late=on_lateness.late if on_lateness else None)
        if setting := next((row for row in rows if row.sets_total), None):
            return self._set(grade, setting)
        grade = self._after_lateness(grade, on_lateness)
        for row in rows:
            if row.changes_total and row.points is not None:
                grade = grade.changed(Change("change", "Adjusted", row.points, row.reason))
        if (total := grade.points) < 0:
            grade = grade.changed(Change("floor", "No mark is below 0", -total))
        return grade

    def _after_lateness(self, grade: Grade, row: Row | None) -> Grade:
        rule, reason = self.assignment.late_rule, row.reason if row and row.points is None else ""
        if grade.late and rule:
            off = percent(rule.share_off) if rule.share_off else points(rule.points_off)
            cost = rule.cost(grade.points)
            return grade.changed(Change("late", f"Late, {off} off", 0 - cost, reason))
        if row:
            title = "Counted as late" if grade.late else "Counted as on time"
            return grade.changed(Change("late", title, 0.0, reason))
        return grade

    def _set(self, grade: Grade, row: Row) -> Grade:
        assert row.points is not None
        before, mark = grade.points, points(row.points)
        if row.way is Way.BARE and before and 0 < row.points <= PLAUSIBLE_BONUS * self._out_of:
            doubt = (
                f"{self.adjustments.place(row)} sets the mark to {mark}, from {points(before)}. "
                f"A spreadsheet saves +{mark} so too: write 'add {mark}' or 'set {mark}'."
            )
            grade = replace(grade, doubts=[doubt])
        difference = round(row.points - before, 2)
        return grade.changed(Change("set", f"Mark set to {mark}", difference, row.reason))

    @property
    def _out_of(self) -> float:
        return self.assignment.out_of

    def _excess(self, grade: Grade) -> Iterator[str]:
        """Only extra credit, from the rubric or from a row, takes a mark past the maximum."""
        rows = [row for row in self._rows(grade) if row.item is None and row.points is not None]
        most = self._out_of + sum(mark.extra_credit for mark in grade.marks)
        most += sum(max(0, row.points or 0) for row in rows if row.extra_credit)
        raising = [row for row in rows if (row.points or 0) > 0 and not row.extra_credit]
        if raising and grade.points > round(most, 2):
            place = self.adjustments.place(raising[-1])
            yield f"{place}: for {grade.entrant.bot}, {past_maximum(grade.points, most)}"


def _marked_by_teacher(mark: Mark, awarded: float, reason: str) -> Mark:
    if mark.criterion.kind is Kind.MANUAL or mark.pending:
        mark = Mark(mark.criterion, "")
    finding = f"{mark.finding} Marked by the teacher{f': {reason}' if reason else '.'}"
    return replace(mark, finding=finding.strip(), awarded=awarded, by_teacher=True, doubt="")


def some_of(names: Sequence[str]) -> str:
    return abridged(names, MOST_NAMED)
