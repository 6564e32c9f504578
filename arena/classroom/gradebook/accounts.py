"""What becomes of every row of a gradebook, and of every submission."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from arena.classroom.gradebook.book import Gradebook, Student
from arena.classroom.gradebook.matching import Basis, Claim, claims_on
from arena.errors import InputError
from arena.intake.commands import some_of
from arena.intake.platforms import ANONYMOUS, CANVAS, MOODLE
from arena.intake.roster import Entrant
from arena.text import printable, shorten


class Outcome(StrEnum):
    """Of a submission that has several rows, the first of these that one of them has."""

    FILLED = "filled"
    DISPUTED = "disputed"
    LOCKED = "locked"
    EXCUSED = "excused"
    WITHOUT_SUBMISSION = "without_submission"
    POSSIBLE_TEAMMATE = "possible_teammate"
    NOT_IN_GRADEBOOK = "not_in_gradebook"


@dataclass(frozen=True)
class RowAccount:
    line: int
    id: str
    name: str
    outcome: Outcome
    bot: str | None
    """The submission that is this student's, if that is sure."""
    matched_by: Basis | None
    grade: float | None
    """What was written, on the column's scale."""
    doubt: str | None


@dataclass(frozen=True)
class SubmissionAccount:
    bot: str
    id: str
    name: str
    outcome: Outcome
    lines: Sequence[int]
    """Its rows, or those that it disputes."""


def accounts_of(
    gradebook: Gradebook, grades: Mapping[Entrant, float], out_of: float
) -> tuple[list[RowAccount], list[SubmissionAccount]]:
    """One for each student, and one for each entrant, in their order."""
    claims = claims_on(gradebook, grades)
    if grades and not any(claim.basis for claim in claims):
        raise InputError(f"{gradebook.path}: {_why_none_fits(gradebook, list(grades), claims)}")
    on_line, lines_of = defaultdict(list), defaultdict(list)
    for claim in claims:
        on_line[claim.student.row.line].append(claim)
        lines_of[claim.entrant].append(claim.student.row.line)
    by_groups = any(claim.basis is Basis.MEMBER for claim in claims)
    unclaimed = Outcome.POSSIBLE_TEAMMATE if by_groups else Outcome.WITHOUT_SUBMISSION
    rows = {
        s.row.line: _row_account(s, on_line[s.row.line], grades, out_of, unclaimed)
        for s in gradebook.students
    }
    submissions = []
    for entrant in grades:
        lines = lines_of[entrant]
        outcomes = (rows[line].outcome for line in lines)
        outcome = min(outcomes, key=list(Outcome).index, default=Outcome.NOT_IN_GRADEBOOK)
        submissions.append(SubmissionAccount(entrant.bot, entrant.id, entrant.name, outcome, lines))
    return list(rows.values()), submissions


def _row_account(
    student: Student,
    claims: list[Claim],
    grades: Mapping[Entrant, float],
    out_of: float,
    unclaimed: Outcome,
) -> RowAccount:
    own = next((claim for claim in claims if claim.basis), None)
    grade = doubt = None
    if claims and not own:
        outcome, doubt = Outcome.DISPUTED, "; ".join(map(_doubt, claims))
    elif student.grade.upper() == "EX":
        outcome = Outcome.EXCUSED
    elif not own:
        outcome = unclaimed
    elif student.locked:
        outcome = Outcome.LOCKED
    else:
        outcome = Outcome.FILLED
        grade = round(grades[own.entrant] * (student.maximum or out_of) / out_of, 2)
    bot, basis = (own.entrant.bot, own.basis) if own else (None, None)
    return RowAccount(student.row.line, student.id, student.name, outcome, bot, basis, grade, doubt)


def _doubt(claim: Claim) -> str:
    return f"{claim.entrant.bot} is from '{shorten(claim.entrant.name, 60)}': {claim.doubt}"


def _why_none_fits(gradebook: Gradebook, entrants: list[Entrant], claims: list[Claim]) -> str:
    platform = gradebook.platform
    if all((entrant.platform, entrant.name) == (CANVAS, ANONYMOUS) for entrant in entrants):
        return (
            "the download is anonymous, and anonymous ids match no gradebook. Enter the marks by "
            "hand, or end anonymous grading, download again and import into a new folder."
        )
    cure = f"Export it from the same {platform.title()} course and assignment as the download."
    if misread := _misread(gradebook, entrants):
        cure = misread
    if platform == MOODLE:
        cure += " For teams, it needs its Group column, with the names that the download has."
    if not claims:
        return f"none of its ids is that of a submission. {cure}"
    student = claims[0].student
    example = f"Line {student.row.line} is '{shorten(student.name, 60)}', and {_doubt(claims[0])}"
    return f"no row is surely that of a submission. {printable(example)}. {cure}"


def _misread(gradebook: Gradebook, unplaced: Iterable[Entrant]) -> str:
    """An earlier release read `team_1_4001_9001_bot.py` as file 4001 of student 1."""
    ids = {student.id for student in gradebook.students}
    bots = [entrant.bot for entrant in unplaced if str(entrant.attachment) in ids]
    cure = "Import the download again, which mends that."
    return f"An earlier arena may have misread the id of {some_of(bots)}. {cure}" if bots else ""


def advice_on(
    gradebook: Gradebook, rows: Sequence[RowAccount], entrants: Iterable[Entrant]
) -> Iterator[str]:
    """What the teacher should know before uploading."""
    outcomes = {row.outcome for row in rows}
    placed = {row.bot for row in rows}
    if misread := _misread(gradebook, (e for e in entrants if e.bot not in placed)):
        yield misread
    if Outcome.DISPUTED in outcomes:
        yield (
            "If a disputed row is that submission's after all, write the submission's name in the "
            "row and grade again, or enter the mark by hand. The platform goes by the id."
        )
    if Outcome.LOCKED in outcomes:
        yield "To fill a locked row, unlock its grade in Moodle's gradebook and export again."
    if groups := [row.bot for row in rows if row.bot and row.matched_by is Basis.MEMBER]:
        yield (
            f"Taken for groups, as no student has their names: {some_of(groups)}. "
            "A group's mark is in the row of one member, found by id alone. "
            "Canvas copies it to the teammates, unless the assignment grades them individually. "
            "Check one group after you upload."
        )
    if gradebook.platform == MOODLE:
        pairs = zip(rows, gradebook.students, strict=True)
        if over := [r for r, s in pairs if r.grade and s.maximum and r.grade > s.maximum]:
            names = "; ".join(f"{row.name} ({row.id})" for row in over)
            yield f"Moodle will skip these grades, which are above the maximum: {names}"
