"""Gives each table a core of its own, even where several arenas share a machine."""

import errno
import itertools
import math
import os
import socket
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from arena.text import count

MOST_JOBS = 1024


def usable_cores() -> list[int]:
    """Second threads of a physical core come last."""
    if sys.platform != "linux":
        return list(range(os.cpu_count() or 1))
    return sorted(os.sched_getaffinity(0), key=lambda core: (_is_second_thread(core), core))


@contextmanager
def pinned(core: int) -> Iterator[None]:
    """Keep this thread, and all that it starts, on one core. Only Linux can."""
    with ExitStack() as undo:
        if sys.platform == "linux":
            undo.callback(os.sched_setaffinity, 0, os.sched_getaffinity(0))
            os.sched_setaffinity(0, {core})
            # Then a thread that is woken waits until the sender sleeps, which it is about to do.
            # That saves a third of the context switches.
            with suppress(OSError):
                if os.sched_getscheduler(0) == os.SCHED_OTHER:
                    os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
                    undo.callback(os.sched_setscheduler, 0, os.SCHED_OTHER, os.sched_param(0))
        yield


@contextmanager
def claim_cores(jobs: int | None, most: int, warn: Callable[[str], None]) -> Iterator[list[int]]:
    """A core for each job, for up to `most` jobs. With `jobs` None, take those that are free."""
    cores = usable_cores()
    allowed = min(len(cores), _quota())
    wanted = min(jobs or allowed, most)
    claimed: list[int] = []
    shared = wanted > allowed
    with ExitStack() as claims:
        # The n-th table on a core claims its level n, so that any crowding is spread evenly.
        for level, core in ((level, core) for level in itertools.count() for core in cores):
            if len(claimed) == wanted or (level and claimed and jobs is None):
                break
            if _claim(f"card-arena/core-{core}/{level}", claims):
                claimed.append(core)
                shared |= level > 0
        if shared:
            why = "another arena is running" if wanted <= allowed else f"there are {allowed} cores"
            warn(
                f"{count(len(claimed), 'job')} cannot have a core each, as {why}. "
                "Bots may lose time on their clocks."
            )
        yield claimed


@contextmanager
def keeping_off(claimed: Sequence[int]) -> Iterator[int | None]:
    """Keep all threads of this process off the tables' cores. Only Linux can.

    If that leaves it none, it stays on one of them, which this gives.
    """
    cores = usable_cores()
    if sys.platform != "linux" or len(cores) < 2:
        yield None
        return
    spare = set(cores) - set(claimed)
    _move_threads(spare or claimed[-1:])
    try:
        yield None if spare else claimed[-1]
    finally:
        _move_threads(cores)


def _move_threads(cores: Collection[int]) -> None:
    """Twice, for a thread that one not yet moved has started meanwhile."""
    for _ in range(2):
        for thread in Path("/proc/self/task").iterdir():
            with suppress(ProcessLookupError):
                os.sched_setaffinity(int(thread.name), cores)


def _claim(name: str, claims: ExitStack) -> bool:
    """Binding an abstract socket is a lock that all users see and that dies with its process."""
    if sys.platform != "linux":
        return True
    lock = socket.socket(socket.AF_UNIX)
    try:
        lock.bind(f"\0{name}")
    except OSError as error:
        lock.close()
        return error.errno != errno.EADDRINUSE
    claims.enter_context(lock)
    return True


def _is_second_thread(core: int) -> bool:
    try:
        text = Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list").read_text()
        return int(text.replace("-", ",").split(",")[0]) != core
    except (OSError, ValueError):
        return False


def _quota() -> int:
    """How many cores' worth of time a container allows."""
    try:
        quota, period = Path("/sys/fs/cgroup/cpu.max").read_text().split()
        return max(1, math.floor(int(quota) / int(period)))
    except (OSError, ValueError):
        return MOST_JOBS
