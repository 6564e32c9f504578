"""A gradebook as it was read."""

from dataclasses import dataclass
from pathlib import Path

from arena.classroom.gradebook.editable_csv import EditableCsv, Row


@dataclass(frozen=True)
class Student:
    """A row of the gradebook. `name` is untrusted text."""

    id: str
    name: str
    """Under blind marking, the same as `identifier`."""
    grade: str
    """What the column holds now."""
    maximum: float | None
    row: Row
    identifier: str
    """The id as written, such as `Participant 7`."""
    groups: tuple[str, ...]
    """The cells that could name the student's group. A translated header does not say which."""
    locked: bool
    """Whether Moodle would skip this row."""


@dataclass(frozen=True)
class Gradebook:
    path: Path
    platform: str
    title: str
    """The header of the column to fill."""
    students: list[Student]
    column: int
    decimal_mark: str
    sheet: EditableCsv
