"""What `arena grade` prints."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from arena.classroom.grading.marking import Grade, Mark
from arena.classroom.grading.rubric import Kind, percent, points
from arena.classroom.grading.summary import GradebookResult, GradingSummary
from arena.intake.platforms import NO_PLATFORM
from arena.reports.findings import change_in_words, explanation, requirement, troubles, worth
from arena.reports.formats import escaped, grid, print_csv, print_json
from arena.reports.intake import copy_notes, section
from arena.text import count, listing, printable, shorten


def print_grades(summary: GradingSummary, output: str) -> None:
    if output == "json":
        print_json(summary.to_json())
    elif output == "csv":
        titles = [criterion.title for criterion in summary.assignment.rubric]
        rows = (
            [
                *(s.bot, s.id, s.name, str(s.late).lower(), s.verdict, s.points, summary.out_of),
                *(*(check.points for check in s.checks), " ".join(s.flags), s.rubric_points),
                *("; ".join(map(change_in_words, s.adjustments)), "; ".join(s.unmarked)),
            ]
            for s in summary.students
        )
        first = "bot", "id", "name", "late", "verdict", "points", "out_of"
        print_csv([*first, *titles, "flags", "rubric_points", "adjustments", "unmarked"], rows)
    else:
        print(grades_text(summary, output == "markdown"))


def grades_text(summary: GradingSummary, markdown: bool = False) -> str:
    tell = _one_bot if len(summary.students) == 1 else _whole_class
    return "\n\n".join(filter(None, tell(summary, markdown)))


def gradebook_lines(book: GradebookResult) -> Iterator[str]:
    yield printable(f"Filled '{book.column}' for {count(book.filled, 'student')} in {book.file}")
    tallies = {
        "row": Counter(
            f"filled by {row.matched_by}" if row.grade is not None else row.outcome
            for row in book.rows
        ),
        "submission": Counter(str(one.outcome) for one in book.submissions),
    }
    for noun, tally in tallies.items():
        parts = (f"{number:,} {what.replace('_', ' ')}" for what, number in tally.most_common())
        yield f"{count(tally.total(), noun)}: {', '.join(parts)}"
    groups = {
        "Teammates, or without a submission, and left as they were": book.possible_teammates,
        "In the gradebook without a submission, and left as they were": book.without_submission,
        "Graded, but NOT in the gradebook": book.not_in_gradebook,
        "Locked in Moodle, and NOT filled": book.locked,
        "Excused, and left so": book.excused,
        "Had another grade, which the copy replaces": book.overwritten,
    }
    for label, people in groups.items():
        if people:
            yield printable(f"{label}: {'; '.join(f'{one.name} ({one.id})' for one in people)}")
    for row in book.rows:
        if row.doubt:
            who = f"line {row.line}, {row.name} ({row.id})"
            yield printable(f"Disputed, and NOT filled: {who}. {row.doubt}.")
    yield from map(printable, book.advice)


def _whole_class(summary: GradingSummary, markdown: bool) -> Iterator[str]:
    assignment, grades = summary.assignment, [student.grade for student in summary.students]
    numbers = [f"({number})" for number in range(1, len(assignment.rubric) + 1)]
    headers = ["Student", f"Of {points(assignment.out_of)}", *numbers, "Remarks"]
    flags = [student.flags for student in summary.students]
    rows = [
        [shorten(_label(g), 32), _total(g), *map(_cell, g.marks), _remarks(g, bool(own))]
        for g, own in zip(grades, flags, strict=True)
    ]
    yield grid(headers, rows, ("Student", "Remarks"), markdown)
    key = [
        f"{number} {criterion.title}: {worth(criterion)}"
        for number, criterion in zip(numbers, assignment.rubric, strict=True)
    ]
    yield section("Checks and their points", key, markdown)
    changes = [f"{_label(g)}: {line}" for g in grades for line in _adjustments(g)]
    yield section("Lateness and adjustments", changes, markdown)
    waiting = Counter(mark.criterion.title for g in grades for mark in g.unmarked)
    lines = [f"{title}: {count(number, 'student')}" for title, number in waiting.items()]
    yield section("Not marked yet, so a total with + may rise", lines, markdown)
    unready = [f"{_label(g)}: {g.entrant.reason}" for g in grades if not g.entrant.ready]
    yield section("Not ready", unready, markdown)
    notes = [f"{_label(g)}: {note}" for g in grades for note in copy_notes(g.entrant)]
    yield section("Notes", notes, markdown)
    lines = [f"{_label(g)}: {flag}" for g, own in zip(grades, flags, strict=True) for flag in own]
    yield section("Flagged for you to look at", lines, markdown)
    middle = points(median(grade.points for grade in grades))
    closing = f"{count(len(grades), 'student')}, median {middle} of {points(assignment.out_of)}."
    yield escaped(f"{closing} Feedback: {summary.students[0].feedback.parent.parent}", markdown)


def _one_bot(summary: GradingSummary, markdown: bool) -> Iterator[str]:
    (student,) = summary.students
    grade = student.grade
    rows = [
        [
            mark.criterion.title,
            "-" if mark.share is None else percent(mark.share),
            f"{_cell(mark)} of {worth(mark.criterion)}",
        ]
        for mark in grade.marks
    ]
    yield grid(["Check", "Result", "Points"], rows, ("Check",), markdown)
    short = [
        f"{mark.criterion.title}: {explanation(mark, grade)} {requirement(mark.criterion)}".strip()
        for mark in grade.marks
        if mark.too_near or not (mark.passed or mark.pending)
    ]
    yield section("To improve", short, markdown)
    yield section("Lateness and adjustments", _adjustments(grade), markdown)
    yield section("Not marked yet", list(student.unmarked), markdown)
    yield section("What went wrong", troubles(grade), markdown)
    yield section("Flagged", [f for f in student.flags if not f.startswith("Too near")], markdown)
    total = f"{_label(grade)}: {_total(grade)} of {points(summary.out_of)}."
    yield escaped(f"{total} Feedback: {student.feedback}", markdown)


def _label(grade: Grade) -> str:
    entrant = grade.entrant
    return entrant.name if entrant.platform == NO_PLATFORM else entrant.bot


def _cell(mark: Mark) -> str:
    if mark.pending:
        return "-"
    return "?" * bool(mark.too_near or mark.doubt) + points(mark.points)


def _total(grade: Grade) -> str:
    return points(grade.points) + "+" * bool(grade.unmarked)


def _adjustments(grade: Grade) -> list[str]:
    overruled = [
        f"{mark.criterion.title} ({points(mark.points)}): {mark.finding}"
        for mark in grade.marks
        if mark.by_teacher and mark.criterion.kind is not Kind.MANUAL
    ]
    return [*overruled, *map(change_in_words, grade.changes)]


def _remarks(grade: Grade, flagged: bool) -> str:
    entrant = grade.entrant
    faults = Counter(m.faults[0] for matches in grade.matches.values() for m in matches if m.faults)
    remarks = ["FLAGGED"] * flagged + ["late"] * grade.late
    remarks += ["adjusted"] * any(change.kind != "late" for change in grade.changes)
    remarks += [entrant.verdict] * (not entrant.ready)
    remarks += [f"{listing(list(faults))} faults"] * bool(faults)
    return ", ".join(remarks)
