"""Entrants that an earlier release made by misreading the names in a download."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from arena.errors import InputError
from arena.intake.download import Submission
from arena.intake.platforms import CANVAS, NO_PLATFORM, Label
from arena.intake.roster import Entrant
from arena.text import printable


def require_read_rightly(folder: Path, roster: Iterable[Entrant]) -> None:
    if wrong := next(filter(_is_plainly_misread, roster), None):
        raise InputError(
            f"{printable(str(folder / wrong.bot))}: an earlier arena misread whose this is. "
            f"Import the download into {folder} again, which mends that."
        )


def misread_among(absent: Iterable[Entrant], submissions: Sequence[Submission]) -> list[Entrant]:
    """Those of `absent` whose files this download gives to their right owners."""
    labels = [one.label for one in submissions if one.label.platform != NO_PLATFORM]
    names = {name for one in submissions if one.label.platform != NO_PLATFORM for name in one.names}
    shifted = {reading for label in labels for reading in _shifted_readings(label)}
    return [
        entrant
        for entrant in absent
        if (labels and _is_plainly_misread(entrant))
        or (entrant.platform == NO_PLATFORM and entrant.id in names)
        or (entrant.platform == CANVAS and (entrant.name, entrant.id) in shifted)
    ]


def _is_plainly_misread(entrant: Entrant) -> bool:
    """A quiz's question was taken for a student, or a file of Moodle's default group was."""
    if entrant.platform == CANVAS:
        return bool(re.search(r"\d_question$", entrant.name))
    return entrant.platform == NO_PLATFORM and "_assignsubmission_" in entrant.id


def _shifted_readings(label: Label) -> list[tuple[str, str]]:
    """The name and id that result from taking the number before the id, or after it, for the id."""
    name, _, number = label.name.rpartition("_")
    return [(name, number), (f"{label.name}_{label.id}", str(label.attachment))]
