"""Finds the strongest confinement that works on this machine, and says what it gives."""

import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from os import geteuid
from pathlib import Path

from arena.errors import ArenaError, InputError
from arena.hosting.log import Log
from arena.hosting.process import KeptProcess
from arena.hosting.sandbox import landlock, seccomp
from arena.hosting.sandbox.fallback import why_weaker
from arena.hosting.sandbox.levels import BUBBLEWRAP, LANDLOCK, NONE, Job, Sandbox
from arena.hosting.sandbox.paths import find_python, visible_paths
from arena.hosting.scratch import scratch_folder
from arena.settings.limits import Confinement, Limits
from arena.text import listing

TRIAL_SECONDS = 60


def choose_sandbox(wanted: Confinement, secrets: Iterable[Path]) -> Sandbox:
    """`secrets` are the run, the entries and the tournament file, wherever they lie."""
    for mount in wanted.mounts:
        if not Path(mount).exists():
            raise InputError(f"mounts: there is no {mount}. Check the path.")
    python, folders = find_python(wanted.python)
    unconfined = Sandbox(NONE, python, visible_paths(folders, map(Path, wanted.mounts), secrets))
    if wanted.sandbox == "off":
        return unconfined
    troubles: dict[str, str] = {}
    chosen = unconfined
    for candidate in _candidates(unconfined):
        if (failure := _try(candidate)) is None:
            chosen = candidate
            break
        troubles[candidate.level] = failure
    why = why_weaker(chosen.level, troubles)
    if why and wanted.sandbox == "require":
        but = "" if chosen.level == BUBBLEWRAP else ", but bubblewrap cannot be used"
        raise InputError(f"sandbox is 'require'{but}. {why} Or let sandbox be 'auto'.")
    return replace(chosen, why_weaker=why)


def protections(sandbox: Sandbox) -> dict[str, bool]:
    """Which of the protections in docs/security.md hold."""
    whole, filtered = sandbox.level == BUBBLEWRAP, seccomp.works()
    version = landlock.version() if sandbox.level == LANDLOCK else 0
    return {
        "files": whole or version >= landlock.TRUNCATE_SINCE,
        "network": whole or (filtered and version >= landlock.TCP_SINCE),
        "other bots": filtered and (whole or version >= landlock.SOCKETS_SINCE),
        "signals": whole or (filtered and version >= landlock.SIGNALS_SINCE),
        "limits": sys.platform == "linux",
        "fair clocks": filtered,
    }


def describe(sandbox: Sandbox) -> str:
    return in_words(sandbox.level, protections(sandbox), sandbox.why_weaker)


def in_words(level: str, held: Mapping[str, bool], why: str = "") -> str:
    parts = [
        f"{label}: {listing(names)}."
        for label, holds in (("Guarded", True), ("NOT guarded", False))
        if (names := [name for name in held if held[name] is holds])
    ]
    return " ".join([f"Sandbox: {level}.", *parts, why]).rstrip()


def _candidates(unconfined: Sandbox) -> Iterator[Sandbox]:
    if not seccomp.is_supported():
        return
    if bwrap := shutil.which("bwrap"):
        wrapped = replace(unconfined, level=BUBBLEWRAP, bwrap=bwrap)
        for changes_user in [True, False] if geteuid() == 0 else [False]:
            for sizes_folders in (True, False):
                yield replace(wrapped, changes_user=changes_user, sizes_folders=sizes_folders)
    if landlock.version():
        yield replace(unconfined, level=LANDLOCK)


def _try(sandbox: Sandbox) -> str | None:
    """Why a Python bot could not start in it. Containers and some distributions forbid much."""
    log = Log(4096)
    with scratch_folder() as scratch:
        (folder := scratch / "empty").mkdir()
        folder.chmod(0o755)
        job = Job((sandbox.python, "-c", "import msgpack"), folder, Limits())
        try:
            with KeptProcess(job, sandbox, scratch, log.write) as process:
                ending = process.wait(TRIAL_SECONDS)
        except ArenaError:
            ending = None
    if ending and ending.status == 0:
        return None
    return (log.text().strip().splitlines() or ["it gave no reason"])[-1]
