"""What an executor runs, and what it promises. A batch is a task; so is a bot's check."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from arena.errors import ArenaError
from arena.hosting.build import BuildFailure
from arena.hosting.entries import Entry
from arena.hosting.program import Program, prepare_programs
from arena.hosting.sandbox.choice import protections
from arena.hosting.sandbox.levels import Sandbox
from arena.progress import Advance
from arena.settings.limits import Limits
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


ATTEMPTS = 3


class FrozenBot(NamedTuple):
    name: str
    folder: Path


class Attempt(NamedTuple):
    task: Task[object]
    position: int
    number: int = 1


class Opening(NamedTuple):
    """A place that is free for a task."""

    place: Hashable
    shared: bool = False
    """Whether the arena's own process works on that core too, so that its clocks are rough."""


class Ended(NamedTuple):
    attempt: Attempt
    result: Any = None
    failure: str | None = None
    """Why its worker lost it."""


class Executor(ABC):
    """`run` does a list of tasks. Work that comes as it goes uses the steps that `run` does."""

    _warn: Callable[[str], None]

    @abstractmethod
    def add_bots(self, bots: Mapping[str, FrozenBot], limits: Limits) -> None:
        """By digest. Each is built by the first task that needs it, where that is performed."""

    @abstractmethod
    def openings(self) -> list[Opening]:
        """The best first."""

    @abstractmethod
    def begin(self, opening: Opening, attempt: Attempt) -> None: ...

    @abstractmethod
    def collect(self, advance: Advance, seconds: float | None = None) -> list[Ended]:
        """Waits for news, at most so long. There may be none of a task."""

    @abstractmethod
    def close(self) -> None:
        """End every process that it started."""

    def run(self, tasks: Iterable[Task[T]], advance: Advance) -> Iterator[tuple[int, T]]:
        """Each task's position and result, once, as it finishes. Tasks are taken as needed.

        `advance` is told of the steps done, and of those that a lost task takes back.
        """
        fresh = (Attempt(task, position) for position, task in enumerate(tasks))
        waiting, out, done = deque[Attempt](), 0, list[Ended]()

        def has_more() -> bool:
            if not waiting and (attempt := next(fresh, None)):
                waiting.append(attempt)
            return bool(waiting)

        while True:
            # First, so that no worker waits while results are stored.
            for opening in self.openings():
                if not opening.shared and has_more():
                    self.begin(opening, waiting.popleft())
                    out += 1
            yield from ((each.attempt.position, each.result) for each in done)
            if not out and not has_more():
                return
            ended = self.collect(advance)
            out, done = out - len(ended), [each for each in ended if each.failure is None]
            waiting += (self._again(a, why) for a, _, why in ended if why is not None)

    def _again(self, attempt: Attempt, why: str) -> Attempt:
        if attempt.number == ATTEMPTS:
            raise ArenaError(f"{attempt.task} failed {ATTEMPTS} times: {why}")
        self._warn(f"{attempt.task} is played again: {why.splitlines()[0]}")
        return attempt._replace(number=attempt.number + 1)


@dataclass(frozen=True)
class AfterBuilding(Generic[T]):
    """A task, with those of its bots that were added after the executor opened."""

    task: Task[T]
    frozen: Mapping[str, Path]
    limits: Limits

    @property
    def digests(self) -> list[str]:
        return [digest for digest in self.task.digests if digest not in self.frozen]

    @property
    def steps(self) -> int:
        return self.task.steps

    def perform(self, place: Workplace) -> T:
        added = prepare_programs(self.frozen, place.sandbox, self.limits, lambda digest: None)
        return self.task.perform(replace(place, programs={**place.programs, **added}))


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
