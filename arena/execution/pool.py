"""Hands tasks to worker processes, and hands out again any that a worker loses."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from multiprocessing.connection import Pipe, wait
from typing import Any

from arena.errors import ArenaError
from arena.execution.task import ATTEMPTS, Attempt, T, Task
from arena.hosting.program import Program
from arena.hosting.sandbox.levels import Sandbox
from arena.progress import Advance

EXIT_SECONDS = 1.0


class Worker:
    def __init__(self, core: int) -> None:
        self.connection, far_end = Pipe()
        with far_end:
            self._process = subprocess.Popen(
                [sys.executable, "-Pm", "arena.execution.worker", str(core), str(far_end.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                pass_fds=[far_end.fileno()],
                start_new_session=True,  # Ctrl-C is for the arena, which then ends things in order
            )

    def begin(self, attempt: Attempt, sandbox: Sandbox, programs: Mapping[str, Program]) -> None:
        self.attempt, self.steps = attempt, 0
        needed = {digest: programs[digest] for digest in attempt.task.digests}
        with contextlib.suppress(ConnectionError):  # its death shows at the next receive
            self.connection.send((attempt.task, sandbox, needed))

    def receive(self) -> tuple[Any] | str | None:
        try:
            message: tuple[Any] | str | None = self.connection.recv()
        except (EOFError, OSError):
            return "its referee process died"
        return message

    def dismiss(self) -> None:
        assert self._process.stdin is not None
        self._process.stdin.close()
        self.connection.close()

    def join(self, deadline: float) -> None:
        try:
            self._process.wait(max(0, deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            self._process.kill()  # the keepers then end its bots
            self._process.wait()


class Pool:
    """The executor on this machine: a worker for each core, kept from one `run` to the next."""

    def __init__(
        self,
        cores: Sequence[int],
        sandbox: Sandbox,
        programs: Mapping[str, Program],
        warn: Callable[[str], None],
    ) -> None:
        self._cores, self._sandbox, self._programs, self._warn = cores, sandbox, programs, warn
        self._workers: dict[int, Worker] = {}
        """By position in `cores`, which names a core twice if jobs must share it."""
        self._started: list[Worker] = []

    def run(self, tasks: Iterable[Task[T]], advance: Advance) -> Iterator[tuple[int, T]]:
        attempts = (Attempt(task, position) for position, task in enumerate(tasks))
        places = zip(range(len(self._cores)), attempts, strict=False)
        busy = {place: self._begin(place, attempt) for place, attempt in places}
        while busy:
            ready = wait([worker.connection for worker in busy.values()])
            for place, worker in [(p, w) for p, w in busy.items() if w.connection in ready]:
                message = worker.receive()
                if message is None:
                    worker.steps += 1
                    advance(1)
                elif isinstance(message, str):
                    advance(-worker.steps)
                    busy[place] = self._retry(place, message)
                else:
                    position = worker.attempt.position
                    if following := next(attempts, None):
                        self._begin(place, following)
                    else:
                        del busy[place]
                    yield position, message[0]

    def close(self) -> None:
        for worker in self._started:
            worker.dismiss()
        deadline = time.monotonic() + EXIT_SECONDS
        for worker in self._started:
            worker.join(deadline)

    def _begin(self, place: int, attempt: Attempt) -> Worker:
        if place not in self._workers:
            self._workers[place] = Worker(self._cores[place])
            self._started.append(self._workers[place])
        self._workers[place].begin(attempt, self._sandbox, self._programs)
        return self._workers[place]

    def _retry(self, place: int, why: str) -> Worker:
        worker = self._workers.pop(place)
        worker.dismiss()
        task, position, number = worker.attempt
        if number == ATTEMPTS:
            raise ArenaError(f"{task} failed {ATTEMPTS} times: {why}")
        self._warn(f"{task} is played again: {why.splitlines()[0]}")
        return self._begin(place, Attempt(task, position, number + 1))
