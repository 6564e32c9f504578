"""Keeps an executor busy with checks and tables, and stores what comes back."""

import time
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import count
from random import Random

from arena.contest import versions
from arena.contest.challenges import OpenChallenge, open_challenges
from arena.contest.entrants import find_entrant
from arena.contest.live import Activity, Live
from arena.contest.matchmaker import Matchmaker
from arena.contest.pacing import Backoff, LaneTimes, OwnLoad
from arena.contest.sets import add_sets
from arena.contest.table import WEIGHTS, Lane, Table
from arena.contest.trial import Trial, UploadCheck
from arena.contest.versions import Waiting
from arena.contest.views import InPlay
from arena.execution.streaks import SLOW_FAULTS
from arena.execution.task import Attempt, Ended, Executor, FrozenBot, Opening, Task
from arena.referee.record import Record
from arena.referee.seat import FaultKind
from tournaments.outcomes import Outcome

POLL_SECONDS = 0.1
FAILURE_SECONDS = 10  # what a lost task counts as
NOTABLE_FAULTS = 10  # a version's first faults outlast ordinary sets


@dataclass(frozen=True)
class Job:
    work: Table | Waiting
    task: Task[object]
    opening: Opening
    began: float
    since: float

    @property
    def lane(self) -> Lane:
        return self.work.lane if isinstance(self.work, Table) else Lane.CHECKS

    def __str__(self) -> str:
        if isinstance(self.work, Table):
            return str(self.work)
        return f"the check of {self.work.name} v{self.work.number}"


class Ladder:
    def __init__(self, live: Live, executor: Executor) -> None:
        self._live, self._executor, settings = live, executor, live.settings
        self._matchmaker = Matchmaker(live.sides, live.rules.table_sets, settings.clock, Random())
        self._jobs: dict[int, Job] = {}
        self._tickets = count()
        self._tables: list[Table] = []
        self._uploads: list[Waiting] = []
        self._challenges: list[OpenChallenge] = []
        self._needs_own_core: set[int] = set()
        self._check_seconds = defaultdict[int, float](float)
        self._times, self._load = LaneTimes[Lane](), OwnLoad()
        self._places, self._retries = Backoff[Hashable](), Backoff[int]()

    def play(self) -> None:
        """Until the server stops, or the contest has closed and every upload has its verdict."""
        live = self._live
        self._take_news()
        try:
            while not live.stopping.is_set():
                if live.news.is_set() or (not self._state.closed and not self._state.is_open):
                    self._take_news()
                if self._state.closed and not self._uploads and not self._state.paused:
                    return
                for opening in self._executor.openings():
                    self._fill(opening)
                self._show_activity()
                for ended in self._executor.collect(lambda steps: None, POLL_SECONDS):
                    self._take(ended)
        finally:
            live.activity = Activity()

    def _take_news(self) -> None:
        live = self._live
        live.news.clear()
        if not (state := live.database.state()).closed and not state.is_open:
            # Being a write, this comes after every upload that was in time.
            with live.changing() as db:
                db.set_state(closed=True)
                db.log("The deadline has passed.")
        with live.database.reading() as db:
            self._state, self._uploads = db.state(), versions.waiting_versions(db)
            self._challenges = open_challenges(db)
        roster = live.roster
        self._matchmaker.take_roster(roster)
        # A retired version's table is played out, or changing versions would hide its time.
        for table in list(self._tables):
            if self._state.closed or any(bot.id in roster.struck for bot in table.bots):
                self._void(table)

    def _fill(self, opening: Opening) -> None:
        """The last free place is kept for quick work, if there is any."""
        if self._places.is_resting(opening.place) or (opening.shared and self._load.is_high()):
            return
        slow = [job for job in self._jobs.values() if not _is_quick(job)]
        is_last = slow and len(slow) == len(self._jobs) and len(self._executor.openings()) == 1
        running = [(job.lane, job.began) for job in self._jobs.values()]
        lanes = self._times.in_order(WEIGHTS, running)
        for quick in [True] if opening.shared else [True, False] if is_last else [False]:
            for lane in lanes:
                if found := self._next_in(lane, quick, opening):
                    self._begin(opening, *found)
                    return

    def _next_in(
        self, lane: Lane, quick: bool, opening: Opening
    ) -> tuple[Table | Waiting, Task[object]] | None:
        if lane is Lane.CHECKS:
            if not (upload := self._next_upload(quick)) or upload.digest is None:
                return None
            settings = self._live.settings
            return upload, UploadCheck(settings, upload.digest, upload.params, opening.shared)
        begun = (t for t in self._tables if t.lane is lane and t.unsent and t.is_quick >= quick)
        table = next(begun, None) or self._new_table(lane, quick)
        return (table, table.unsent.pop(0)) if table else None

    def _next_upload(self, quick: bool) -> Waiting | None:
        """One at a time for an entrant, and first for those whose checks have taken least."""
        busy = {job.work.entrant for job in self._jobs.values() if isinstance(job.work, Waiting)}
        ready = (
            upload
            for upload in self._uploads
            if upload.digest and upload.entrant not in busy
            if not self._retries.is_resting(upload.id)
            if not (quick and (upload.builds or upload.id in self._needs_own_core))
        )
        return min(ready, key=lambda upload: self._check_seconds[upload.entrant], default=None)

    def _new_table(self, lane: Lane, quick: bool) -> Table | None:
        if self._state.paused or self._state.closed:
            return None
        if lane is Lane.CHALLENGES:
            begun = {table.challenge for table in self._tables}
            waiting = (each for each in self._challenges if each.id not in begun)
            drawn = (self._matchmaker.draw_challenge(each, quick) for each in waiting)
            table = next(filter(None, drawn), None)
        else:
            table = self._matchmaker.draw(lane, self._live.board, quick)
        if table:
            table.deal(self._live.settings)
            self._tables.append(table)
        return table

    def _begin(self, opening: Opening, work: Table | Waiting, task: Task[object]) -> None:
        live, ticket = self._live, next(self._tickets)
        job = Job(work, task, opening, time.monotonic(), time.time())
        bots = {d: FrozenBot(str(job), live.folder.bots / d) for d in task.digests}
        self._executor.add_bots(bots, live.settings.limits)
        self._executor.begin(opening, Attempt(task, ticket))
        self._jobs[ticket] = job

    def _take(self, ended: Ended) -> None:
        job = self._jobs.pop(ended.attempt.position)
        work, seconds = job.work, time.monotonic() - job.began
        self._times.add(job.lane, seconds)
        failure = ended.failure
        if failure is None and isinstance(work, Table):
            failure = _failed_build(ended.result)
        self._places.note(job.opening.place, failed=failure is not None)
        if failure is not None:
            self._take_failure(job, failure)
        elif isinstance(work, Table):
            if job.opening.shared and (late := _late(ended.result)):
                self._play_again(work, job.task, late)
            else:
                work.seconds += seconds
                self._take_rotation(work, ended.result)
        else:
            self._check_seconds[work.entrant] += seconds
            self._take_trial(work, ended.result)

    def _take_failure(self, job: Job, why: str) -> None:
        """Other work goes next, or one bot that no worker can play would stop them all."""
        self._times.add(job.lane, FAILURE_SECONDS)
        if isinstance(job.work, Table):
            self._matchmaker.put_back(job.work, FAILURE_SECONDS)
            self._void(job.work)
            then = "Nothing of it counts"
        else:
            self._retries.note(job.work.id, failed=True)
            then = "It will be tried again"
        self._live.report_failure(f"A worker lost {job}. {then}. The cause: {why}")

    def _take_trial(self, upload: Waiting, trial: Trial | None) -> None:
        if trial is None:
            self._needs_own_core.add(upload.id)
            return
        with self._live.changing() as db:
            versions.store_trial(db, upload, trial, self._live.rules)
            is_house = find_entrant(db, upload.name).house
        if is_house and (failed := [check for check in trial.checks if check.passed is False]):
            cause = " ".join(failed[0].detail.split())
            self._live.report_failure(f"The house bot {upload.name} failed its check. {cause}")
        self._take_news()

    def _play_again(self, table: Table, rotation: Task[object], late: set[int]) -> None:
        """The server may have been the cause. The cards stay, so stalling dodges no loss."""
        for version in late:
            self._matchmaker.mistrust(version)
        table.is_quick = False  # so that it gets a core of its own
        table.unsent.append(rotation)

    def _take_rotation(self, table: Table, outcomes: list[Outcome]) -> None:
        table.rotations.append(outcomes)
        if not table.is_whole:
            return
        self._tables.remove(table)
        self._matchmaker.settle(table)
        sets, board = table.whole_sets(), self._live.board
        faulty = {side.version for each in sets for side in each.sides if side.faults}
        early = any(sum(board.tally(v).faults.values()) < NOTABLE_FAULTS for v in faulty)
        with self._live.database.writing(durable=False) as db:
            add_sets(db, sets, table.challenge, notable=early or table.challenge is not None)
            for bot in table.bots:
                versions.store_pace(db, bot.id, self._matchmaker.paces[bot.id])
        if table.challenge is not None:
            self._take_news()

    def _void(self, table: Table) -> None:
        if not table.is_void:
            table.is_void = True
            self._tables.remove(table)

    def _show_activity(self) -> None:
        jobs = self._jobs.values()
        uploads = [job.work for job in jobs if isinstance(job.work, Waiting)]
        tables = [*self._tables, *(job.work for job in jobs if isinstance(job.work, Table))]
        digests = {bot.digest for table in tables for bot in table.bots}
        self._live.activity = Activity(
            [InPlay(str(job), job.since) for job in jobs],
            frozenset(upload.id for upload in uploads),
            frozenset(digests | {upload.digest or "" for upload in uploads}),
        )


def _is_quick(job: Job) -> bool:
    return job.work.is_quick if isinstance(job.work, Table) else job.opening.shared


def _late(outcomes: list[Outcome]) -> set[int]:
    sides = (side for outcome in outcomes for side in outcome.sides)
    return {side.bot for side in sides if side.faults.keys() & set(SLOW_FAULTS)}


def _failed_build(outcomes: list[Outcome]) -> str | None:
    """Each of these bots has been built before, so this is the machine's doing."""
    for outcome in outcomes:
        if any(side.faults.keys() & {FaultKind.BUILD, FaultKind.START} for side in outcome.sides):
            record = Record.unpack(outcome.record)
            for fault in record.faults:
                if fault.kind == FaultKind.BUILD or fault.reason.startswith("could not be run"):
                    return f"{record.bots[record.side_of(fault.seat)]} {fault.reason}"
    return None
