"""What an executor runs, and what it promises. A batch is a task; so is a bot's check."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

from arena.hosting.build import BuildFailure
from arena.hosting.entries import Entry
from arena.hosting.program import Program
from arena.hosting.sandbox.choice import protections
from arena.hosting.sandbox.levels import Sandbox
from arena.progress import Advance
from arena.settings.settings import Settings
from tournaments.store import Protection

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@dataclass(frozen=True)
class Workplace:
    """What a task finds in the worker process that performs it."""

    sandbox: Sandbox
    programs: Mapping[str, Program]
    """By digest."""
    step: Callable[[], None]
    """To be called after each of the task's `steps`."""


class Task(Protocol[T_co]):
    """It is pickled, and may be performed again if its worker is lost. Its `str` names it."""

    @property
    def digests(self) -> Collection[str]:
        """The bots that it needs."""

    @property
    def steps(self) -> int: ...

    def perform(self, place: Workplace) -> T_co: ...


class Executor(Protocol):
    def run(self, tasks: Iterable[Task[T]], advance: Advance) -> Iterator[tuple[int, T]]:
        """Each task's position and result, once, as it finishes. Tasks are taken as needed.

        `advance` is told of the steps done, and of those that a lost task takes back.
        """

    def close(self) -> None:
        """End every process that it started."""


ATTEMPTS = 3


class Attempt(NamedTuple):
    task: Task[object]
    position: int
    number: int = 1


class FrozenBot(NamedTuple):
    name: str
    folder: Path


def freeze_all(entries: Iterable[Entry], folder: Path) -> dict[str, FrozenBot]:
    """Copies each distinct bot into `folder`, and gives them by digest."""
    distinct = {entry.digest: entry for entry in entries}
    for digest, entry in distinct.items():
        entry.snapshot.freeze(folder / digest, digest)
    return {digest: FrozenBot(e.name, folder / digest) for digest, e in distinct.items()}


@dataclass(frozen=True)
class Readiness:
    """What a machine says once it has built the bots."""

    protection: Protection
    failures: Mapping[str, BuildFailure]
    """By digest."""
    why_weaker: str = ""

    @classmethod
    def of(cls, sandbox: Sandbox, programs: Mapping[str, Program]) -> "Readiness":
        failures = {digest: each.failure for digest, each in programs.items() if each.failure}
        return cls(Protection(sandbox.level, protections(sandbox)), failures, sandbox.why_weaker)


@dataclass(frozen=True)
class Work:
    settings: Settings
    bots: Mapping[str, FrozenBot]
    """By digest."""
    most_at_once: int
    """Tasks, since little work needs few cores."""
    on_ready: Callable[[Readiness], None] = lambda readiness: None
    """Called for each machine, before it gets a task."""
