"""What is known of one student's bot: its checklist and its matches."""

import base64
import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.checking.checklist import Check
from arena.referee.record import Record
from arena.settings.settings import Settings
from tournaments.outcomes import Outcome

# A change in one of these makes stored matches void. Points and thresholds do not.
DECISIVE = ("game", "game_file", "on_fault", "python", "mounts", "options", "clock", "limits")
BLOCK = 50  # sets, which one group of processes plays and which are stored together


class Played(NamedTuple):
    """One match, from the student's side."""

    set: int
    rotation: int
    """From 1. The student has side `rotation - 1`."""
    score: float
    faults: list[str]
    slowest_us: int
    opponent_faults: int
    packed: str
    """The record, if this is its batch's first match with this result and score."""

    @property
    def result(self) -> str:
        if self.faults:
            return self.faults[0]
        return "ahead" if self.score > 0.5 else "behind" if self.score < 0.5 else "level"

    def record(self) -> Record:
        return Record.unpack(base64.b64decode(self.packed))


class Block(NamedTuple):
    """The sets that one process of the student's bot plays, from one side."""

    opponent: str
    """Its `first_digest`."""
    sets: range
    rotation: int

    @property
    def key(self) -> str:
        return f"{self.opponent} {self.sets[0]}-{self.sets[-1]} {self.rotation}"


@dataclass
class Evidence:
    conditions: str
    checks: list[Check] = field(default_factory=list)
    matches: dict[str, list[Played]] = field(default_factory=dict)
    """By the block's key."""


def conditions_of(settings: Settings, digest: str) -> str:
    stored = settings.stored()
    terms = [digest, settings.game.revision, *(stored[key] for key in DECISIVE)]
    return hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()


def blocks_of(opponent: str, sets: range, sides: int) -> Iterator[Block]:
    for start in range(0, len(sets), BLOCK):
        for rotation in range(1, sides + 1):
            yield Block(opponent, sets[start : start + BLOCK], rotation)


def played_in(outcomes: Sequence[Outcome]) -> list[Played]:
    """A score is 1, 1/2 or 0 against each other side, averaged: level is 1/2 at any table."""
    matches: list[Played] = []
    for outcome in outcomes:
        key, others = outcome.key, list(outcome.sides)
        own = others.pop(key.rotation - 1)
        results = [(own.rank < other.rank) + (own.rank == other.rank) / 2 for other in others]
        score = 0.0 if own.forfeit else sum(results) / len(results)
        theirs = sum(sum(other.faults.values()) for other in others)
        match = Played(key.set, key.rotation, score, [*own.faults], own.slowest_us, theirs, "")
        if all((match.result, score) != (earlier.result, earlier.score) for earlier in matches):
            match = match._replace(packed=base64.b64encode(outcome.record).decode())
        matches.append(match)
    return matches
