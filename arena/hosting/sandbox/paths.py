"""Which parts of the file system a confined bot may read."""

import json
import os
import site
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgpack
import zmq

import arena
import protocol
import sample_bots
from arena.cache import cache_folder
from arena.errors import InputError

SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# Only what runtimes need: the rest of /etc can hold credentials.
FROM_ETC = ("alternatives", "ld.so.*", "ld-musl-*", "localtime", "java*", "ssl/openssl.cnf")
# Not a whole prefix: a virtual environment may have been made in a project's own folder.
FROM_PREFIX = ("bin", "lib", "lib64", "pyvenv.cfg")

DESCRIBE_PYTHON = """
import json, os, sys
import msgpack, zmq
assert sys.version_info >= (3, 10), "it is older than Python 3.10"
packages = [os.path.dirname(os.path.dirname(module.__file__)) for module in (msgpack, zmq)]
print(json.dumps([sys.executable, [sys.prefix, sys.base_prefix], packages]))
"""


@dataclass(frozen=True)
class VisiblePaths:
    """What is under a `shown` path may be read, unless a `hidden` path is nearer to it."""

    shown: tuple[Path, ...]
    hidden: tuple[Path, ...]

    def shows(self, path: Path) -> bool:
        nearest = next((p for p in (path, *path.parents) if p in self.shown + self.hidden), None)
        return nearest in self.shown and nearest not in self.hidden


def find_python(given: str | None) -> tuple[str, list[Path]]:
    """The interpreter that bots get, and the folders that it and the arena's own need."""
    packages = [Path(module.__file__ or "").parent.parent for module in (msgpack, zmq)]
    if site.ENABLE_USER_SITE:
        packages.append(Path(site.getusersitepackages()))
    folders = _python_folders(sys.executable, [sys.prefix, sys.base_prefix], packages)
    if given is None:
        return sys.executable, folders
    try:
        answer = subprocess.run([given, "-Ic", DESCRIBE_PYTHON], capture_output=True, text=True)
        executable, prefixes, its_packages = json.loads(answer.stdout)
    except OSError as error:
        raise InputError(f"python: {given} cannot be run: {error.strerror}.") from None
    except ValueError:
        why = (answer.stderr.strip().splitlines() or ["it is not Python"])[-1]
        raise InputError(
            f"python: {given} cannot run bots: {why}. It must be Python 3.10 or newer, with two "
            f"packages: {given} -m pip install pyzmq msgpack"
        ) from None
    return executable, folders + _python_folders(executable, prefixes, map(Path, its_packages))


def visible_paths(
    python: Iterable[Path], mounts: Iterable[Path], secrets: Iterable[Path]
) -> VisiblePaths:
    """`secrets` stay hidden even where they lie under something that is shown."""
    own = [Path(module.__file__ or "").parent for module in (arena, protocol)]
    etc = [path for pattern in FROM_ETC for path in Path("/etc").glob(pattern)]
    wanted = [*map(Path, SYSTEM), *etc, *python, *own, *mounts]
    shown = {spelling for path in wanted if path.exists() for spelling in (path, path.resolve())}
    private = [Path(sample_bots.__file__).parent, cache_folder(""), *secrets]
    hidden = {path.resolve() for path in private}
    hidden |= {path.resolve() for path in (Path.home(), Path.cwd())} - shown - {Path("/")}
    # A shown folder may be reached under another name, such as /lib for /usr/lib.
    links = [(path, path.resolve()) for path in shown if path != path.resolve()]
    hidden |= {
        link / path.relative_to(target)
        for path in hidden
        for link, target in links
        if path.is_relative_to(target)
    }
    covered = {path for path in hidden if path in shown or shown.intersection(path.parents)}
    return VisiblePaths(tuple(sorted(shown)), tuple(sorted(covered)))


def _python_folders(
    executable: str, prefixes: Iterable[str], packages: Iterable[Path]
) -> list[Path]:
    folders = [Path(prefix, part) for prefix in prefixes for part in FROM_PREFIX]
    link = Path(executable)
    while link.is_symlink():  # each step of the way to the real interpreter
        link = Path(os.path.normpath(link.parent / link.readlink()))
        folders.append(link)
    return [*folders, Path(executable), *packages]
