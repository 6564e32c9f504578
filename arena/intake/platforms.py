"""Reads who handed in a file from the name that Canvas or Moodle gave it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

CANVAS, MOODLE, NO_PLATFORM = "canvas", "moodle", "none"

MOODLE_NAME = re.compile(r"(.*?)_(\d{1,18})_assignsubmission_([a-z0-9]+)(?:_(.*))?", re.S)
CANVAS_ANONYMOUS = re.compile(r"(LATE_)?anon_([^\W_]+)_(?:(\d{1,18})_(.+)|(text|link)\.html)", re.S)
# A lookahead, since a name that ends in a number gives overlapping readings.
CANVAS_IDS = re.compile(r"(?=_([1-9]\d{0,17})_(?:([1-9]\d{0,17})_(.+)|(text|link)\.html$))", re.S)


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
    labels = {name: label for name in names if (label := _moodle_label(name))}
    labels = labels or _canvas_labels(names)
    return labels if 2 * len(labels) >= len(names) else {}


def _moodle_label(name: str) -> Label | None:
    if not (found := MOODLE_NAME.fullmatch(name)):
        return None
    typed = "" if found[3] == "file" else "text"
    return Label(MOODLE, found[2], found[1], found[4] or "", typed=typed)


def _canvas_labels(names: Collection[str]) -> dict[str, Label]:
    readings = {name: found for name in names if (found := _canvas_readings(name))}
    usual = Counter(_id_widths(found[0]) for found in readings.values() if len(found) == 1)
    # Of several readings, the right one is marked late or has ids as long as the others'.
    return {
        name: max(found, key=lambda label: (label.late, usual[_id_widths(label)]))
        for name, found in readings.items()
    }


def _id_widths(label: Label) -> tuple[int, int]:
    return len(label.id), len(str(label.attachment))


def _canvas_readings(name: str) -> list[Label]:
    if found := CANVAS_ANONYMOUS.fullmatch(name):
        late, user, attachment, file, typed = found.groups("")
        return [Label(CANVAS, user, "anon", file, bool(late), int(attachment or 0), typed)]
    readings = []
    for found in CANVAS_IDS.finditer(name):
        user, attachment, file, typed = found.groups("")
        student = name[: found.start()]
        if "." not in student:
            plain = student.removesuffix("_LATE")
            readings.append(
                Label(CANVAS, user, plain, file, plain != student, int(attachment or 0), typed)
            )
    return readings
