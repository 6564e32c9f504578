"""A private folder of pages for each student: the grade, what failed, logs and replays."""

import hashlib
from pathlib import Path

from arena import __version__
from arena.classroom.grading.assignment import Assignment
from arena.classroom.grading.marking import Grade
from arena.files import write_file
from arena.reports.findings import TOO_NEAR, Exhibit, exhibits, points, requirement
from arena.reports.web.pages import environment
from arena.reports.web.replay_page import replay_page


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
            _write(page.parent / name, replay_page(game, exhibit.record))
    template = environment(Path(__file__).parent).get_template("feedback.html")
    # Named values only: the entrant itself knows who handed in the same work.
    text = template.render(
        title=assignment.title,
        game=game.name,
        name=entrant.name,
        late=entrant.late,
        reason=entrant.reason,
        notes=entrant.notes,
        total=grade.points,
        out_of=assignment.out_of,
        marks=grade.marks,
        checks=grade.checks,
        faults=[exhibit for exhibit in shown if exhibit.fault],
        replays=replays,
        points=points,
        requirement=requirement,
        too_near=TOO_NEAR,
    )
    _write(page, text)
    return page


def _file_of(exhibit: Exhibit) -> str:
    mark = hashlib.sha256(f"{__version__} {exhibit.match.packed}".encode()).hexdigest()
    return f"replay-{mark[:10]}.html"


def _write(path: Path, text: str) -> None:
    draft = path.with_name(".draft")
    write_file(draft, text.encode(errors="replace"))
    draft.replace(path)
