"""The three threads of a running contest: one unpacks, one plays and one rates."""

import contextvars
import time
from collections.abc import Callable
from contextlib import closing
from threading import Event, Thread

from arena.contest.ladder import Ladder
from arena.contest.live import Live
from arena.contest.pacing import LONGEST_REST_SECONDS
from arena.contest.unpacker import remove_unneeded, unpack_next
from arena.errors import ArenaError, InputError
from arena.execution.cores import MOST_JOBS
from arena.execution.hosts import Host
from arena.execution.task import Readiness, Work
from arena.hosting.sandbox.choice import in_words
from arena.intake.reader import Reader
from arena.progress import Notice, Progress, Reporter

RATING_SECONDS = 0.5
RATING_SHARE = 0.1  # of the time, at most
REMOVAL_SECONDS = 10
STOP_SECONDS = 5
KNOWN_FAILURES = (ArenaError, InputError, OSError)


class Engine:
    """`final` is called when the ladder has ended, and again after a failure."""

    def __init__(self, live: Live, host: Host, final: Callable[[], None]) -> None:
        self._live, self._host, self._final = live, host, final
        self.crash: BaseException | None = None
        self._opened = Event()
        self._threads = [self._thread(work) for work in (self._play, self._unpack, self._rate)]

    def start(self) -> None:
        """It raises what keeps the executor from opening, such as a wrong scheduler."""
        self._threads[0].start()
        self._opened.wait()
        if self.crash:
            raise self.crash
        for thread in self._threads[1:]:
            thread.start()

    def stop(self) -> None:
        self._live.stopping.set()
        self._live.received.set()
        deadline = time.monotonic() + STOP_SECONDS
        for thread in filter(Thread.is_alive, self._threads):
            thread.join(max(0, deadline - time.monotonic()))

    def _thread(self, work: Callable[[], None]) -> Thread:
        context = contextvars.copy_context()  # which says how messages spell a flag
        return Thread(target=context.run, args=(self._keep_at, work), daemon=True)

    def _keep_at(self, work: Callable[[], None]) -> None:
        """A full disk or a lost cluster may come right, so it tries again."""
        live, rest = self._live, 1
        while not live.stopping.is_set():
            began = time.monotonic()
            try:
                return work()
            except Exception as error:
                if not isinstance(error, KNOWN_FAILURES) or not self._opened.is_set():
                    self.crash = error
                    return self._opened.set()
                rest = 2 if time.monotonic() - began > LONGEST_REST_SECONDS else 2 * rest
                rest = min(rest, LONGEST_REST_SECONDS)
                live.report_failure(f"Trying again in {rest} seconds, after this: {error}")
                live.stopping.wait(rest)
        return None

    def _play(self) -> None:
        live = self._live
        if not live.database.state().final_begun:
            work = Work(live.settings, {}, MOST_JOBS, self._note_sandbox)
            with self._host.open(work, Reporter(self._hear)) as executor:
                self._opened.set()
                Ladder(live, executor).play()
        self._opened.set()
        if not live.stopping.is_set():
            self._final()

    def _note_sandbox(self, readiness: Readiness) -> None:
        held = readiness.protection
        self._live.sandbox = in_words(held.level, held.guards, readiness.why_weaker)

    def _hear(self, event: Notice | Progress) -> None:
        if isinstance(event, Notice):
            (self._live.report_failure if event.warning else self._live.reporter.say)(event.text)

    def _unpack(self) -> None:
        live, turns, next_removal = self._live, dict[int, int](), 0.0
        with closing(Reader()) as reader:
            while not live.stopping.is_set():
                if time.monotonic() > next_removal:
                    remove_unneeded(live.folder, live.activity.digests)
                    next_removal = time.monotonic() + REMOVAL_SECONDS
                live.received.clear()
                if unpack_next(live.folder, live.rules, reader, turns):
                    live.news.set()
                elif not live.stopping.is_set():
                    live.received.wait(REMOVAL_SECONDS)

    def _rate(self) -> None:
        live, rated, rest = self._live, None, 0.0
        while not live.stopping.wait(max(rest, RATING_SECONDS)):
            began, roster = time.thread_time(), live.roster
            if roster is not rated or live.rater.is_behind():
                live.board, rated = live.rater.refresh(roster), roster
                live.standings()  # so that no page has to
            rest = (time.thread_time() - began) * (1 / RATING_SHARE - 1)
