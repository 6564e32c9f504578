"""A grade as Gradescope's results.json. All output is marked as text, or it would be HTML."""

from typing import Any

from arena.classroom.grading.marking import Grade, Mark
from arena.reports.findings import explanation, requirement, troubles, worth
from arena.text import printable, shorten

MOST_CHARACTERS = 20_000


def results_of(grade: Grade | None, notice: str = "") -> dict[str, Any]:
    lines = [notice] if notice else []
    if grade:
        lines += [*map(printable, grade.entrant.notes), *troubles(grade)]
        lines += [
            f"Not in this score, but marked later: {m.criterion.title} ({worth(m.criterion)})"
            for m in grade.unmarked
        ]
    return {
        "score": grade.points if grade else 0,
        "output": shorten("\n".join(lines), MOST_CHARACTERS),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",  # an error there may quote the teacher's bot
        "tests": [_test(mark, grade) for mark in grade.marks if not mark.pending] if grade else [],
    }


def _test(mark: Mark, grade: Grade) -> dict[str, Any]:
    lines = [explanation(mark, grade), requirement(mark.criterion)]
    return {
        "name": mark.criterion.title,
        "score": mark.points,
        "max_score": 0 if mark.criterion.extra_credit else mark.criterion.points,
        "status": "passed" if mark.passed else "failed",
        "output": "\n".join(lines),
        "output_format": "text",
    }
