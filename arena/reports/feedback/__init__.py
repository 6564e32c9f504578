"""A private folder of pages for each student: the grade, what failed, logs and replays."""

import hashlib
import re
from pathlib import Path

from arena import __version__
from arena.classroom.grading.assignment import Assignment
from arena.classroom.grading.marking import Grade
from arena.classroom.grading.rubric import points
from arena.files import write_file
from arena.reports import findings
from arena.reports.findings import Exhibit, exhibits
from arena.reports.web.pages import environment
from arena.reports.web.replay_page import set_page
from arena.spelling import call, spelled_as_flags

BACKTICKED = re.compile(r"`([^`\n]+)`")


def write_feedback(assignment: Assignment, grade: Grade, out: Path) -> Path:
    """Gives the student's page."""
    entrant, game = grade.entrant, assignment.settings.game
    page, shown = out / "feedback" / entrant.bot / "index.html", list(exhibits(grade))
    page.parent.mkdir(parents=True, exist_ok=True)
    replays = {_file_of(exhibit): exhibit for exhibit in shown if exhibit.record.deals}
    for path in page.parent.glob("replay-*.html"):
        if path.name not in replays:
            path.unlink()
    for name, exhibit in replays.items():
        if not (page.parent / name).exists():  # they are slow to make, and named by content
            _write(
                page.parent / name, set_page(game, {"": exhibit.record}, "", label=exhibit.label)
            )
    template = environment(Path(__file__).parent).get_template("feedback.html")
    # Named values only: the entrant itself knows who handed in the same work.
    text = template.render(
        title=assignment.title,
        game=game.name,
        name=entrant.name,
        late=grade.late,
        reason=entrant.reason,
        notes=entrant.notes,
        total=grade.points,
        out_of=assignment.out_of,
        marks=[(mark, findings.explanation(mark, grade)) for mark in grade.marks],
        rubric_points=grade.rubric_points,
        changes=grade.changes,
        unmarked=[mark.criterion.title for mark in grade.unmarked],
        checks=grade.checks,
        faults=[exhibit for exhibit in shown if exhibit.fault],
        replays=replays,
        points=points,
        signed=findings.signed,
        worth=findings.worth,
        requirement=findings.requirement,
        around_code=BACKTICKED.split,
        command=_command_to_try_again(assignment),
    )
    _write(page, text)
    return page


def _command_to_try_again(assignment: Assignment) -> str:
    with spelled_as_flags():  # students use the command, whatever their teacher does
        return call("grade", assignment.path.name, "mybot.py")


def _file_of(exhibit: Exhibit) -> str:
    content = f"{__version__} {exhibit.label} {exhibit.match.packed}"
    mark = hashlib.sha256(content.encode()).hexdigest()
    return f"replay-{mark[:10]}.html"


def _write(path: Path, text: str) -> None:
    draft = path.with_name(".draft")
    write_file(draft, text.encode(errors="replace"))
    draft.replace(path)
