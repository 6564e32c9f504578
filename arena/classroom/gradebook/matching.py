"""Decides whose mark goes into which row. An id is trusted only as far as a name bears it out."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from arena.classroom.gradebook.book import Gradebook, Student
from arena.classroom.gradebook.names import group_key, is_alike, is_same, letters_of, words_of
from arena.intake.platforms import ANONYMOUS, CANVAS
from arena.intake.roster import Entrant

# At an end of the name only, for the sake of Amy White: `whiteamy`.
GROUP_WORD = re.compile(r"^(?:{0})|(?:{0})(?:$|[_\d])".format("team|group|grupo|gruppe|equip[eo]"))


class Basis(StrEnum):
    NAME = "id and name"
    GROUP = "group"
    """Moodle's worksheet names each student's group."""
    MEMBER = "id of a group member"
    """Canvas's gradebook names no groups, and its download one member of each."""
    ID = "id alone"
    """One side has no name, as in blind marking."""


@dataclass(frozen=True)
class Claim:
    """A submission points to a row. It has a `basis` if the row is its own, else a `doubt`."""

    entrant: Entrant
    student: Student
    basis: Basis | None
    doubt: str = ""


def claims_on(gradebook: Gradebook, entrants: Collection[Entrant]) -> list[Claim]:
    """A row has one claim with a basis, or only claims in doubt, or none."""
    own = [entrant for entrant in entrants if entrant.platform == gradebook.platform]
    rows = _Rows(gradebook.students)
    find = _canvas_claims if gradebook.platform == CANVAS else _moodle_claims
    by_line = defaultdict(list)
    for claim in find(rows, own):
        by_line[claim.student.row.line].append(claim)
    return [claim for _, rivals in sorted(by_line.items()) for claim in _settled(rivals)]


def _settled(rivals: list[Claim]) -> list[Claim]:
    sound = [claim for claim in rivals if claim.basis]
    if len(sound) < 2:
        return sound or rivals
    return [Claim(c.entrant, c.student, None, "another submission fits too") for c in sound]


class _Rows:
    def __init__(self, students: Sequence[Student]) -> None:
        self.students = students
        self.by_id: dict[str, list[Student]] = defaultdict(list)
        self.by_letters: dict[str, list[Student]] = defaultdict(list)
        for student in students:
            self.by_id[student.id].append(student)
            self.by_letters[letters_of(student.name)].append(student)

    def confirm(self, name: str, student: Student) -> bool:
        """A name that is only alike will not do if it is exactly a classmate's."""
        return is_same(name, student.name) or (
            is_alike(name, student.name)
            and not any(is_same(name, other.name) for other in self.by_letters[letters_of(name)])
        )


def _other_name(entrant: Entrant, student: Student) -> Claim:
    return Claim(entrant, student, None, "the id is the same, but the name is not")


def _canvas_claims(rows: _Rows, entrants: list[Entrant]) -> list[Claim]:
    claims = [claim for entrant in entrants for claim in _canvas_claims_of(entrant, rows)]
    # A group's files have one member's id, and a name that is nobody's in the class.
    strange = [c for c in claims if not c.basis and _could_be_group(c.entrant, rows)]
    teammates = len(rows.students) - len(claims)
    by_groups = len(strange) > max(1, len(claims) / 2) and teammates >= len(strange) / 2
    groups = {c for c in strange if by_groups or GROUP_WORD.search(c.entrant.name)}
    by_age = sorted((claim.entrant for claim in groups), key=lambda entrant: entrant.attachment)
    latest = {entrant.name: entrant for entrant in by_age}
    return [_as_group(c, latest[c.entrant.name]) if c in groups else c for c in claims]


def _as_group(claim: Claim, latest: Entrant) -> Claim:
    """A later download may give the group another member's id."""
    if claim.entrant == latest:
        return Claim(claim.entrant, claim.student, Basis.MEMBER)
    return Claim(claim.entrant, claim.student, None, f"the group's later work is {latest.bot}")


def _could_be_group(entrant: Entrant, rows: _Rows) -> bool:
    """Not if the id seems misread: then the file's number is a student's."""
    letters = letters_of(entrant.name)
    return not (letters and rows.by_letters[letters]) and not rows.by_id[str(entrant.attachment)]


def _canvas_claims_of(entrant: Entrant, rows: _Rows) -> list[Claim]:
    # A quiz puts nothing between a name and the id, so a name's last digits read as the id's first.
    exact = [
        Claim(entrant, student, Basis.NAME)
        for cut in range(len(entrant.id))
        for student in rows.by_id[entrant.id[cut:]]
        if is_same(entrant.name + entrant.id[:cut], student.name)
    ]
    if exact or entrant.name == ANONYMOUS:
        return exact
    return [_by_id(entrant, student, rows) for student in rows.by_id[entrant.id]]


def _by_id(entrant: Entrant, student: Student, rows: _Rows) -> Claim:
    if rows.confirm(entrant.name, student):
        return Claim(entrant, student, Basis.NAME)
    # A quiz leaves nothing of a name in another script, and a spreadsheet may leave only `??`.
    is_lost = not letters_of(student.name) or not (words_of(entrant.name) or student.name.isascii())
    if not entrant.name or (entrant.platform == CANVAS and is_lost):
        return Claim(entrant, student, Basis.ID)
    return _other_name(entrant, student)


def _moodle_claims(rows: _Rows, entrants: list[Entrant]) -> Iterator[Claim]:
    """A team's number is the group's, and may well be some other student's too."""
    column = _group_column(rows, entrants)
    members, spellings = defaultdict(list), defaultdict(set)
    for student in rows.students:
        if column is not None and (group := student.groups[column]):
            members[group_key(group)].append(student)
            spellings[group_key(group)].add(group)
    by_teams = any(group_key(entrant.name) in members for entrant in entrants)
    names = {entrant.name for entrant in entrants}
    one_name = len(names) == 1 < len(entrants) and not rows.by_letters[letters_of(min(names))]
    for entrant in entrants:
        if team := members.get(group_key(entrant.name)):
            is_one = len(spellings[group_key(entrant.name)]) == 1
            doubt = "" if is_one else "two groups have this name, but for case or punctuation"
            yield from (Claim(entrant, s, Basis.GROUP if is_one else None, doubt) for s in team)
            continue
        for student in rows.by_id[entrant.id]:
            claim = _moodle_claim(entrant, student, rows, one_name)
            if claim.basis or not by_teams:
                yield claim


def _moodle_claim(entrant: Entrant, student: Student, rows: _Rows, one_name: bool) -> Claim:
    """Blind marking calls everyone `Participant`. Older Moodles put a group before the name."""
    given = group_key(entrant.name)
    names = {given, *(given.removeprefix(f"{group_key(group)}-") for group in student.groups)}
    participant = "".join(words_of(student.identifier.rstrip("0123456789")))
    if one_name or participant in ("".join(words_of(name)) for name in names):
        return Claim(entrant, student, Basis.ID)
    if any(rows.confirm(name, student) for name in names if name):
        return Claim(entrant, student, Basis.NAME)
    return _by_id(entrant, student, rows)


def _group_column(rows: _Rows, entrants: list[Entrant]) -> int | None:
    """Which of `Student.groups` explains the download's names better than students' names do."""
    keys = [group_key(entrant.name) for entrant in entrants]
    columns = zip(*(student.groups for student in rows.students), strict=True)
    fits = [
        sum(key in groups for key in keys) for groups in ({*map(group_key, c)} for c in columns)
    ]
    own = sum(is_same(e.name, student.name) for e in entrants for student in rows.by_id[e.id])
    return fits.index(max(fits)) if fits and max(fits) >= max(own, 1) else None
