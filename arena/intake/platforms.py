"""Reads who handed in a file from the name that Canvas or Moodle gave it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

CANVAS, MOODLE, NO_PLATFORM = "canvas", "moodle", "none"
ANONYMOUS = "anon"
DEFAULT_GROUP = "0"  # Moodle's own number for it, which it leaves out of a file's name

MOODLE_NAME = re.compile(r"(.*?)(?:_(\d{1,18})_?)?_assignsubmission_([a-z0-9]+)(?:_(.*))?", re.S)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_(?:(\d{1,18})_(.+)|(text|link)\.html)", re.S)
# A lookahead, since a name that ends in a number gives overlapping readings.
CANVAS_IDS = re.compile(r"(?=_([1-9]\d{0,17})_(?:([1-9]\d{0,17})_(.+)|(text|link)\.html$))", re.S)
CANVAS_QUIZ = re.compile(r"([-\w]*?)([1-9]\d{0,17})_question_\d+_(\d{1,18})_(.+)", re.S)
MOST_NAME_CHARACTERS = 1000
MOST_GROUP_DIGITS = 2


@dataclass(frozen=True)
class Label:
    platform: str
    id: str
    name: str
    file: str = ""
    """The name of the student's own file; empty for a folder of them."""
    late: bool = False
    attachment: int = 0
    typed: str = ""
    """`text` or `link`, for what was typed into the platform instead of uploaded."""


def platform_labels(names: Collection[str]) -> dict[str, Label]:
    """Labels for a download's top-level names. None, unless half of them are a platform's."""
    short = [name for name in names if len(name) <= MOST_NAME_CHARACTERS]
    labels = {name: label for name in short if (label := _moodle_label(name))}
    labels = max(labels, _canvas_labels([name for name in short if name not in labels]), key=len)
    return labels if 2 * len(labels) >= len(names) else {}


def _moodle_label(name: str) -> Label | None:
    if not (found := MOODLE_NAME.fullmatch(name)):
        return None
    typed = "" if found[3] == "file" else "text"
    return Label(MOODLE, found[2] or DEFAULT_GROUP, found[1], found[4] or "", typed=typed)


def _canvas_labels(names: Collection[str]) -> dict[str, Label]:
    readings = {name: found for name in names if (found := _canvas_readings(name))}
    usual = Counter(_id_widths(found[0]) for found in readings.values() if len(found) == 1)
    every = [label for found in readings.values() for label in found]
    uses = Counter(label.attachment for label in every if label.attachment)
    owners = Counter(name for name, _ in {(label.name, label.id) for label in every})

    def likelihood(label: Label) -> tuple[bool, ...]:
        """`team_1_4001_9001_a.py` is from `team_1`, and `doe_4001_9001_1_a.py` from `doe`."""
        return (
            label.late,
            usual[_id_widths(label)] > 0,
            uses[label.attachment] < 2,  # each file has a number of its own
            bool(label.typed) or label.attachment > int(label.id),  # files outnumber users
            owners[label.name] == 1,
            len(label.id) > MOST_GROUP_DIGITS,
        )

    return {
        name: max(found, key=likelihood) if len(found) > 1 else found[0]
        for name, found in readings.items()
    }


def _id_widths(label: Label) -> tuple[int, int]:
    return len(label.id), len(str(label.attachment))


def _canvas_readings(name: str) -> list[Label]:
    if found := CANVAS_ANONYMOUS.fullmatch(name):
        late, user, attachment, file, typed = found.groups("")
        return [Label(CANVAS, user, ANONYMOUS, file, bool(late), int(attachment or 0), typed)]
    if (found := CANVAS_QUIZ.fullmatch(name)) and not CANVAS_IDS.search(f"{found[1]}{found[2]}_q"):
        student, user, attachment, file = found.groups()
        return [Label(CANVAS, user, student, file, attachment=int(attachment))]
    readings: list[Label] = []
    # Canvas takes each `_1_` out of a name, so the ids are the first numbers or come after one.
    for found in CANVAS_IDS.finditer(name):
        user, attachment, file, typed = found.groups("")
        student = name[: found.start()]
        if "." not in student and not (readings and re.search(r"_\d+_\d", student)):
            plain = student.removesuffix("_LATE")
            readings.append(
                Label(CANVAS, user, plain, file, plain != student, int(attachment or 0), typed)
            )
    return readings
