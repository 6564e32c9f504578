"""The executor on a Dask cluster."""

import logging
import pickle
import pkgutil
import time
import uuid
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from arena import __version__
from arena.errors import ArenaError, InputError
from arena.execution import cluster_tasks
from arena.execution.task import Attempt, Ended, Executor, FrozenBot, Opening, Readiness, Work
from arena.hosting.sandbox.choice import in_words
from arena.hosting.snapshot import snapshot_of
from arena.progress import Advance, Reporter
from arena.settings.limits import Limits
from arena.spelling import argument

CONNECT_SECONDS = 10
SURVEY_SECONDS = 1.0
SECONDS_WITHOUT_WORKERS = 60


@dataclass(eq=False)
class _Worker:
    address: str
    name: str
    threads: int
    ready: bool = False
    unfit: str | None = None
    calls: dict[Any, Callable[[Any], None]] = field(default_factory=dict)
    """Each future that is out, with what takes its result."""
    attempts: dict[Any, Attempt] = field(default_factory=dict)
    """Those of the futures that are tasks."""
    received: set[str] = field(default_factory=set)
    """The digests of the added bots that it is known to have."""


class Cluster(Executor):
    """Each task is tied to a worker that has been found fit, so a stranger never gets one."""

    def __init__(
        self, address: str, work: Work, reporter: Reporter, secrets: Sequence[Path] = ()
    ) -> None:
        self._work, self._reporter, self._secrets = work, reporter, secrets
        self._warn = reporter.warn
        self._client = _connect(address)
        self._run = uuid.uuid4().hex
        self._workers: dict[Hashable, _Worker] = {}
        self._answered: SimpleQueue[tuple[_Worker, Any]] = SimpleQueue()
        self._ended: list[Ended] = []
        self._added: dict[str, FrozenBot] = {}
        self._limits = Limits()
        self._next_survey = 0.0
        self._last_hope = time.monotonic()

    def add_bots(self, bots: Mapping[str, FrozenBot], limits: Limits) -> None:
        self._added |= bots
        self._limits = limits

    def openings(self) -> list[Opening]:
        """No task is queued at a worker: near the end it would wait while another stood idle."""
        loads = [
            (busy / worker.threads, worker.address)
            for worker in self._workers.values()
            if worker.ready
            for busy in range(len(worker.attempts), worker.threads)
        ]
        return [Opening(address) for _, address in sorted(loads)]

    def begin(self, opening: Opening, attempt: Attempt) -> None:
        worker, task = self._workers[opening.place], attempt.task
        if added := self._added.keys() & task.digests:
            lacking = {d: _files(self._added[d].folder) for d in added - worker.received}
            call = _Call(cluster_tasks.perform_once, self._run, task, added, lacking, self._limits)
        else:
            call = _Call(cluster_tasks.perform, self._run, task)

        def has_ended(ending: tuple[Any, str | None]) -> None:
            result, failure = ending
            # After a failure they are sent again, in case its cache was emptied.
            worker.received = worker.received - added if failure else worker.received | added
            self._ended.append(Ended(attempt, result, failure and f"at {worker.name}, {failure}"))

        worker.attempts[self._submit(worker, has_ended, call)] = attempt

    def collect(self, advance: Advance, seconds: float | None = None) -> list[Ended]:
        if time.monotonic() >= self._next_survey:
            self._survey()
        if not self._ended:
            self._take_answer(SURVEY_SECONDS if seconds is None else seconds)
        ended, self._ended = self._ended, []
        for each in ended:
            if each.failure is None:
                advance(each.attempt.task.steps)
        return ended

    def close(self) -> None:
        self._client.close()

    def _submit(self, worker: _Worker, then: Callable[[Any], None], *call: Any) -> Any:
        future = self._client.submit(*call, workers=[worker.address], pure=False)
        worker.calls[future] = then
        future.add_done_callback(lambda done: self._answered.put((worker, done)))
        return future

    def _take_answer(self, seconds: float) -> None:
        try:
            worker, future = self._answered.get(timeout=seconds)
        except Empty:
            return
        if future not in worker.calls:
            return
        try:
            result = future.result(timeout=CONNECT_SECONDS)
        except Exception as error:
            self._survey()
            if future in worker.calls:  # so the worker is still there
                self._give_up(worker, f"{type(error).__name__}: {error}")
            return
        worker.attempts.pop(future, None)
        worker.calls.pop(future)(result)

    def _survey(self) -> None:
        try:
            threads = self._client.nthreads()
        except Exception as error:
            raise ArenaError(f"the scheduler no longer answers ({error})") from None
        self._next_survey = time.monotonic() + SURVEY_SECONDS
        for address in self._workers.keys() - threads.keys():
            self._give_up(self._workers.pop(address), "it has left the cluster")
        for address in sorted(threads.keys() - self._workers.keys()):
            worker = self._workers[address] = _Worker(
                address, f"worker {address}", threads[address]
            )
            self._greet(worker)
        reasons = [f"{w.name}: {w.unfit}" for w in self._workers.values() if w.unfit]
        if len(reasons) < len(self._workers):
            self._last_hope = time.monotonic()
        elif reasons or time.monotonic() > self._last_hope + SECONDS_WITHOUT_WORKERS:
            none = "the cluster has no worker. Start one with `dask worker ADDRESS`."
            raise ArenaError("\n".join(["no worker can play:", *reasons]) if reasons else none)

    def _greet(self, worker: _Worker) -> None:
        """Its version, then the bots that it lacks, then its sandbox and builds."""
        bots = self._work.bots

        def has_version(version: str) -> None:
            if version != __version__:
                return self._give_up(worker, f"it has arena {version}, not {__version__}")
            self._submit(worker, lacks, _Call(cluster_tasks.missing_bots, list(bots)))
            return None

        def lacks(digests: list[str]) -> None:
            if not digests:
                names = {digest: bot.name for digest, bot in bots.items()}
                settings = self._work.settings
                call = _Call(cluster_tasks.prepare, self._run, settings, names, self._secrets)
                self._submit(worker, is_prepared, call)
                return
            call = _Call(cluster_tasks.receive_bot, digests[0], _files(bots[digests[0]].folder))
            self._submit(worker, lambda done: lacks(digests[1:]), call)

        def is_prepared(readiness: Readiness | str) -> None:
            if isinstance(readiness, str):
                self._give_up(worker, readiness)
            else:
                held = readiness.protection
                line = in_words(held.level, held.guards, readiness.why_weaker)
                self._reporter.say(f"{worker.name}: {line}")
                self._work.on_ready(readiness)
                worker.ready = True

        self._submit(worker, has_version, pkgutil.resolve_name, "arena:__version__")

    def _give_up(self, worker: _Worker, why: str) -> None:
        if worker.unfit is None:
            self._reporter.warn(f"{worker.name} is not used: {why}. No bot is blamed.")
        worker.ready, worker.unfit = False, why
        self._client.cancel(list(worker.calls))
        self._ended += (Ended(attempt, failure=why) for attempt in worker.attempts.values())
        worker.calls.clear()
        worker.attempts.clear()


class _Call:
    """A function with its arguments, which Dask would otherwise search through for futures."""

    def __init__(self, function: Callable[..., Any], *arguments: Any) -> None:
        self.__name__, self._call = function.__name__, pickle.dumps((function, arguments))

    def __call__(self) -> Any:
        function, arguments = pickle.loads(self._call)
        return function(*arguments)


def _files(folder: Path) -> cluster_tasks.Files:
    paths = {name: folder / name for name in snapshot_of(folder).files}
    return {name: (p.read_bytes(), bool(p.stat().st_mode & 0o100)) for name, p in paths.items()}


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            f"{argument('scheduler')} needs Dask: install the arena's extra, '.[cluster]'."
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # what matters is said here
    # In two steps, since a client that failed to connect must be closed, or it holds up the exit.
    client: Any = object.__new__(distributed.Client)
    try:
        client.__init__(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except BaseException as error:
        with suppress(Exception):
            client.close(timeout=SURVEY_SECONDS)
        if not isinstance(error, Exception):
            raise
        cure = "Start one with `dask scheduler`, and give the address that it prints."
        if address.startswith("tls://"):
            cure += " For TLS, set the variables in docs/cluster.md."
        raise InputError(
            f"{argument('scheduler')}: no scheduler answers at {address} ({error}). {cure}"
        ) from None
    return client
