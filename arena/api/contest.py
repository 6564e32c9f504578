"""A contest that runs for weeks. Any thread may call any method, and none waits for play.

The front end asks `who` a key belongs to, and passes on only that entrant's own name.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Unpack

from arena.api.arguments import HostArguments
from arena.contest import views as views
from arena.contest.refusals import ClosedError as ClosedError
from arena.contest.refusals import NotFoundError as NotFoundError
from arena.contest.refusals import TooLargeError as TooLargeError
from arena.contest.refusals import TooOftenError as TooOftenError
from arena.contest.refusals import WrongCodeError as WrongCodeError
from arena.contest.rules import Rules
from arena.games.base import Game
from arena.settings.settings import Settings


@dataclass(frozen=True)
class About:
    """Public, and fixed while the server runs."""

    rules: Rules
    """Without its join code."""
    can_join: bool
    settings: Settings
    """The game, clock, limits and the final's plan. Without the machine's paths."""
    house: Sequence[str]
    public_file: str
    """A tournament file for `arena check mybot --game`."""

    @property
    def game(self) -> Game:
        return self.settings.game


class Contest:
    about: About
    site: Path
    """The final's static site. Serve it once the phase is `published`."""

    def crash(self) -> BaseException | None:
        """What ended the engine, if anything has. The server should then stop."""

    def set_url(self, url: str) -> None:
        """Where it is served, for `invite`. The file's `url` goes before it."""

    def who(self, key: str) -> views.Caller | None: ...
    def has_organiser_key(self) -> bool: ...
    def new_organiser_key(self) -> str: ...
    def join(self, code: str, name: str) -> views.Invitation: ...
    def invite(self, names: Sequence[str]) -> views.Invitations: ...
    def replace_key(self, name: str) -> views.Invitation: ...

    # For anyone
    def progress(self) -> views.Progress: ...
    def standings(self) -> views.Standings:
        """The very same object until something changes."""
    def profile(self, name: str) -> views.Profile: ...
    def history(self, name: str) -> list[views.RatingAt]:
        """Oldest first, at most 200 points."""
    def sets(self, name: str, *, lost: bool = False, before: int | None = None, most: int = 20) -> list[views.PlayedSet]:
        """Rated ones of any of its versions, newest first. `before` is a set's id."""
    def replay(self, set_id: int, viewer: str | None) -> views.Replay:
        """With no seed, and only the viewer's own logs, notes and reasons for faults."""
    def final(self) -> views.Final: ...

    # For the entrant of that name
    def account(self, name: str) -> views.Account: ...
    def submit(self, name: str, filename: str, stream: IO[bytes]) -> views.UploadReport:
        """It is safe on disk when this returns."""
    def upload(self, name: str, number: int) -> views.UploadReport: ...
    def choose(self, name: str, number: int) -> None: ...
    def discard(self, name: str, number: int, *, by_organiser: bool = False) -> None:
        """Frees a retired version's disk, or takes back a waiting one."""
    def faults(self, name: str) -> list[views.OwnFault]: ...
    def challenge(self, name: str, rival: str, sets: int | None = None) -> views.Challenge: ...
    def challenges(self, name: str) -> list[views.Challenge]: ...

    # For the organiser
    def overview(self) -> views.Overview: ...
    def pause(self) -> None:
        """No table and no final begins. Uploads are still taken and checked."""
    def resume(self) -> None: ...
    def close_now(self) -> None: ...
    def disqualify(self, name: str, reason: str = "") -> None: ...
    def reinstate(self, name: str) -> None: ...


@contextmanager
def open_contest(file: Path, **arguments: Unpack[HostArguments]) -> Iterator[Contest]:
    """Takes out (needed), jobs, scheduler, sandbox, python, mounts and progress. It plays in threads."""
    raise NotImplementedError


def invite(folder: Path, names: Sequence[str], *, replace: bool = False) -> views.Invitations:
    """All of them or none. With `replace`, they are entrants already, and get new keys."""
    raise NotImplementedError


def new_organiser_key(folder: Path) -> str:
    raise NotImplementedError


def stored_sets(folder: Path) -> Iterator[views.PlayedSet]:
    raise NotImplementedError


def back_up(folder: Path, to: Path) -> None:
    """Into a new folder, which `open_contest` can serve. It is safe while the contest runs."""
    raise NotImplementedError
