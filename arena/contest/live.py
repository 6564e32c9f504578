"""What the threads of a running contest share."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from threading import Event, Lock

from arena.contest.board import Board
from arena.contest.challenges import cancel_unplayable
from arena.contest.database import Connection
from arena.contest.folder import ContestFolder
from arena.contest.rater import Rater
from arena.contest.roster import Roster, load_roster
from arena.contest.rules import Rules
from arena.contest.views import InPlay, Standings
from arena.errors import ArenaError
from arena.intake.limits import MIB
from arena.progress import Reporter
from arena.settings.settings import Settings


@dataclass(frozen=True)
class Activity:
    in_play: Sequence[InPlay] = ()
    checking: frozenset[int] = frozenset()
    digests: frozenset[str] = frozenset()
    """Of every bot that a task has, or is about to have."""


class Live:
    """Its roster, board and activity are replaced whole, so they are read without a lock."""

    def __init__(
        self, folder: ContestFolder, rules: Rules, settings: Settings, reporter: Reporter
    ) -> None:
        self.folder, self.rules, self.settings, self.reporter = folder, rules, settings, reporter
        self.database, self.sides = folder.database, len(settings.game.sides)
        self.stopping, self.news, self.received = Event(), Event(), Event()
        self.activity, self.sandbox = Activity(), ""
        self._changing, self._ranking = Lock(), Lock()
        with self.database.reading() as db:
            self.roster = load_roster(db)
        self.rater = Rater(self.database, self.sides, rules.records_mb * MIB)
        self.board = self.rater.refresh(self.roster)
        while self.rater.is_behind():
            self.board = self.rater.refresh(self.roster)
        self._ranked: tuple[Roster, Board, Standings] | None = None

    @contextmanager
    def changing(self) -> Iterator[Connection]:
        """For what may change who plays. It shows at once."""
        with self._changing:
            with self.database.writing() as db:
                yield db
                cancel_unplayable(db)
                roster = load_roster(db)
            self.roster = roster
        self.news.set()

    def standings(self) -> Standings:
        with self._ranking:
            roster, board, ranked = self.roster, self.board, self._ranked
            if not ranked or ranked[0] is not roster or ranked[1] is not board:
                game, rows = self.settings.game.name, board.standings(roster)
                ranked = self._ranked = (
                    roster,
                    board,
                    Standings(game, board.matches, board.at, rows),
                )
            return ranked[2]

    def report_failure(self, text: str) -> None:
        self.reporter.warn(text.splitlines()[0])
        with suppress(ArenaError), self.database.writing(durable=False) as db:  # a full disk
            db.log(text, "failure")
