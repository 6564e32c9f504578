"""A level of confinement, and how a command is set up to run under it."""

import itertools
import os
import resource
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import Any

from arena.hosting.sandbox import bubblewrap, landlock, seccomp
from arena.hosting.sandbox.paths import VisiblePaths
from arena.packages import PACKAGE_ROOT
from arena.settings.limits import Limits
from protocol import ENDPOINT_VARIABLE

BUBBLEWRAP, LANDLOCK, NONE = "bubblewrap", "landlock", "none"
INHERITED_VARIABLES = ("PATH", "JAVA_HOME", "LD_LIBRARY_PATH", "PYTHONPATH", "PYTHONHOME")
OPEN_FILES = 1024
HEAP_SHARE = 0.6
# So that the keeper names the limit before a full /dev/shm kills the bot with a bus error.
SPARE_SHARED_MB = 256

_launches = itertools.count()


def own_python(module: str, call: str) -> list[str]:
    """The quickest way to start one of the arena's own small processes."""
    code = f"import sys; sys.path.append({str(PACKAGE_ROOT)!r}); from {module} import *; {call}"
    return [sys.executable, "-I", "-S", "-c", code]


@dataclass(frozen=True)
class Job:
    """A command to run in a bot's folder. Only a build may write there."""

    command: tuple[str, ...]
    folder: Path
    limits: Limits
    is_build: bool = False
    variables: Mapping[str, str] = field(default_factory=dict)
    socket: Path | None = None
    tcp: bool = False
    stdio: tuple[int, int] | None = None
    terminal: bool = False
    """Whether it prints to one. Into a pipe, C holds lines back, and loses them if it dies."""


@dataclass(frozen=True)
class Sandbox:
    level: str
    python: str
    visible: VisiblePaths
    bwrap: str = ""
    changes_user: bool = False
    """Root is not bound by a process limit, so its bots each become an unused user."""
    sizes_folders: bool = True
    """Bubblewrap can from 0.7.0. Before that, only the keeper bounds them."""
    why_weaker: str = ""
    """Why a stronger level could not be had, and how to get it."""

    def stage(self, job: Job, scratch: Path) -> tuple[list[str], dict[str, Any]]:
        """Bubblewrap's command line, if any, and the plan for `inside.lower_rights`."""
        home, socket = str(scratch / "home"), job.socket and str(job.socket)
        wrapper, rules = [], None
        largest_mb = max(job.limits.scratch_mb, job.limits.memory_mb + SPARE_SHARED_MB)
        limits = [
            (resource.RLIMIT_CORE, 0),
            (resource.RLIMIT_NOFILE, OPEN_FILES),
            (resource.RLIMIT_FSIZE, largest_mb * 2**20),  # shared memory is a file too
        ]
        if self.level == BUBBLEWRAP:
            wrapper = self._wrapper(job)
            folder, home, socket = bubblewrap.FOLDER, bubblewrap.HOME, socket and bubblewrap.SOCKET
            limits.append((resource.RLIMIT_NPROC, job.limits.processes))
        else:
            Path(home).mkdir()
            copy = job.folder
            if not job.is_build:
                copy = Path(shutil.copytree(job.folder, scratch / "bot", symlinks=True))
            folder = str(copy)
            if self.level == LANDLOCK:
                writable = [Path(home)] + [copy] * job.is_build
                rules = landlock.ruleset(self.visible, [copy], writable, job.socket)
        endpoint = {ENDPOINT_VARIABLE: f"ipc://{socket}"} if socket else {}
        return wrapper, {
            "command": job.command,
            "folder": folder,
            "variables": self.variables(home, job.limits) | dict(job.variables) | endpoint,
            "limits": limits,
            "tcp": job.tcp,
            "user": _unused_user() if self.changes_user else None,
            "landlock": rules,
            "confined": self.level != NONE,
            "filter": self._filter(job),
        }

    def _wrapper(self, job: Job) -> list[str]:
        own = ["--bind" if job.is_build else "--ro-bind", str(job.folder), bubblewrap.FOLDER]
        if job.socket:
            own += ["--ro-bind", str(job.socket), bubblewrap.SOCKET]
        sizes = {
            bubblewrap.HOME: job.limits.scratch_mb * 2**20,
            bubblewrap.SHARED_MEMORY: (job.limits.memory_mb + SPARE_SHARED_MB) * 2**20,
        }
        sizes = sizes if self.sizes_folders else {}
        return bubblewrap.command_line(self.bwrap, self.visible, self.changes_user, sizes, own)

    def _filter(self, job: Job) -> bytes | None:
        sockets = "any" if self.level != LANDLOCK else "tcp" if job.tcp else "unix"
        return seccomp.build_filter(self.level != NONE, sockets) if seccomp.works() else None

    def variables(self, home: str, limits: Limits) -> dict[str, str]:
        """What a bot needs to run. The rest of the arena's environment may hold secrets."""
        import site

        heap_mb = int(limits.memory_mb * HEAP_SHARE)
        variables = inherited_variables()
        if site.ENABLE_USER_SITE:
            variables["PYTHONUSERBASE"] = site.getuserbase()
        if self.level != NONE:
            variables["PATH"] = _visible_part(variables.get("PATH", os.defpath), self.visible)
        return variables | {
            "HOME": home,
            "TMPDIR": home,
            "USER": "bot",
            "LANG": "C.UTF-8",
            "TERM": "dumb",  # its output may be a terminal, but a log has no colours
            "PYTHONHASHSEED": "0",  # a bot that iterates over a set still plays the same
            "PYTHONUNBUFFERED": "1",  # what it printed before it was killed reaches its log
            # These runtimes would size their heaps by the whole machine's memory.
            "JAVA_TOOL_OPTIONS": f"-Xmx{heap_mb}m -XX:-UsePerfData -Djava.io.tmpdir={home}",
            "NODE_OPTIONS": f"--max-old-space-size={heap_mb}",
            "GOMEMLIMIT": f"{heap_mb}MiB",
        }


def with_spare_tasks(plan: dict[str, Any], spare: int) -> dict[str, Any]:
    """The kernel counts the sandbox's own processes too, unless the bot is another user."""
    extra = {resource.RLIMIT_NPROC: 0 if plan["user"] else spare}
    return plan | {"limits": [(kind, most + extra.get(kind, 0)) for kind, most in plan["limits"]]}


def inherited_variables() -> dict[str, str]:
    return {name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ}


@lru_cache(8)
def _visible_part(path: str, visible: VisiblePaths) -> str:
    """A program that the bot may not read must not stand in front of one that it may."""
    return os.pathsep.join(each for each in path.split(os.pathsep) if visible.shows(Path(each)))


def _unused_user() -> int:
    """Another for each live bot, since the process limit counts all of a user's processes."""
    unique = os.getpid() * 64 + next(_launches) % 64
    ids = sum(int(line.split()[2]) for line in Path("/proc/self/uid_map").read_text().splitlines())
    return 2**30 + unique if ids > 2**31 else 40_000 + unique % 20_000
