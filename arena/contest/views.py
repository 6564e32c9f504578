"""All that a contest shows. Times are seconds since 1970. Names, notes and logs are untrusted."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from arena.checking.checklist import Check
from arena.json_form import JsonForm
from arena.referee.record import Record
from tournaments.standings import Standing

Phase = Literal["open", "closed", "final", "published"]
"""`closed` lasts from the deadline until the last upload has its verdict and the final begins."""

Status = Literal["waiting", "checking", "failed", "playing", "retired", "discarded"]
"""One version of an entrant is `playing`. They can go back to a `retired` one."""


@dataclass(frozen=True)
class Caller:
    """Whose key it is. The organiser has no name."""

    name: str | None

    @property
    def is_organiser(self) -> bool:
        return self.name is None


@dataclass(frozen=True)
class Invitation(JsonForm):
    name: str
    key: str


@dataclass(frozen=True)
class Invitations(JsonForm):
    entrants: Sequence[Invitation]
    url: str | None
    """Where the contest is served, if that is known."""


@dataclass(frozen=True)
class Progress(JsonForm):
    phase: Phase
    paused: bool
    deadline: float | None
    """None if the organiser is to close it by hand."""


@dataclass(frozen=True)
class Rating(JsonForm):
    """It has no interval until that is within 1,000 Elo either way."""

    rating: float
    low: float | None
    high: float | None


@dataclass(frozen=True, kw_only=True)
class LadderStanding(Standing):
    """Of the version that is playing. `bot` is the entrant's name."""

    version: int
    sets: int
    house: bool


@dataclass(frozen=True)
class Standings(JsonForm):
    game: str
    matches: int
    """All that the ladder has rated, of every version."""
    updated: float
    standings: Sequence[LadderStanding]


@dataclass(frozen=True)
class RatingAt(JsonForm):
    at: float
    version: int
    rating: float
    low: float | None
    high: float | None


@dataclass(frozen=True)
class Version(JsonForm):
    """What anyone may know of it."""

    number: int
    uploaded: float
    status: Status
    rating: Rating | None
    matches: int
    wins: int
    draws: int
    losses: int
    faults: Mapping[str, int]


@dataclass(frozen=True)
class Upload(Version):
    """A version as its author sees it."""

    filename: str
    size: int
    """Bytes that count against the entrant's disk."""
    problem: str
    """Why it failed, with the cure."""
    ahead: int
    """While it is waiting: how many earlier uploads are too."""


@dataclass(frozen=True)
class UploadReport(Upload):
    checks: Sequence[Check]
    """Empty until its verdict. The first is that it unpacks."""
    notes: Sequence[str]
    """What unpacking did to its files."""
    log: str
    """What it printed in its check, or in a build that failed."""


@dataclass(frozen=True)
class Opponent(JsonForm):
    """How often a version finished above, level with and below any version of this entrant."""

    name: str
    wins: int
    draws: int
    losses: int


@dataclass(frozen=True)
class SetSide(JsonForm):
    name: str
    version: int
    wins: int
    draws: int
    losses: int
    faults: int


@dataclass(frozen=True)
class PlayedSet(JsonForm):
    """The same cards in every rotation: a match for each side."""

    id: int
    at: float
    rated: bool
    sides: Sequence[SetSide]


@dataclass(frozen=True)
class Replay:
    set: PlayedSet
    records: Mapping[str, Record]
    """By the match's name, such as `s12r1`. Their `bots` are the entrants' names."""


@dataclass(frozen=True)
class Profile(JsonForm):
    """An entrant or a house bot, as anyone may see it."""

    name: str
    house: bool
    disqualified: bool
    standing: LadderStanding | None
    versions: Sequence[Version]
    """Those that passed their check, newest first."""
    opponents: Sequence[Opponent]
    """Of the version that is playing, most met first."""


@dataclass(frozen=True)
class OwnFault(JsonForm):
    set: int
    match: str
    at: float
    version: int
    kind: str
    reason: str
    deal: int
    move: int
    log: str


@dataclass(frozen=True)
class Challenge(JsonForm):
    id: int
    at: float
    version: int
    rival: str
    rival_version: int
    sets: int
    status: Literal["waiting", "done", "cancelled"]
    played: Sequence[PlayedSet]


@dataclass(frozen=True)
class Account(JsonForm):
    """What only the entrant may see."""

    name: str
    disqualified: str | None
    """The organiser's reason, which may be empty."""
    uploads: Sequence[Upload]
    """Newest first."""
    disk_bytes: int
    uploads_left: int
    challenges_left: int
    """Both are for the present hour."""


@dataclass(frozen=True)
class Member(JsonForm):
    name: str
    house: bool
    joined: float
    disqualified: str | None
    version: int | None
    uploads: int
    disk_bytes: int


@dataclass(frozen=True)
class QueuedUpload(JsonForm):
    name: str
    version: int
    uploaded: float
    status: Status


@dataclass(frozen=True)
class InPlay(JsonForm):
    what: str
    since: float


@dataclass(frozen=True)
class Event(JsonForm):
    at: float
    text: str


@dataclass(frozen=True)
class Overview(JsonForm):
    """What only the organiser may see. Its texts can name the machine's paths."""

    members: Sequence[Member]
    queue: Sequence[QueuedUpload]
    in_play: Sequence[InPlay]
    idle: str
    """Why no table is being played, if none is."""
    failures: Sequence[Event]
    """The arena's and its workers', newest first."""
    failed_uploads: Sequence[Event]
    log: Sequence[Event]
    sandbox: str


@dataclass(frozen=True)
class Final(JsonForm):
    seed_hash: str
    """Known from the contest's first start."""
    begun: bool
    done: int
    planned: int
    digest: str | None
    """Of the results that the published site shows."""
    stalled: bool
    """It could not go on, and is tried again. The organiser's `failures` say why."""
