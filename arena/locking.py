"""Keeps two arenas from writing to one folder at once."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from arena.errors import InputError
from arena.spelling import argument

LOCK = ".arena-lock"


@contextmanager
def locked(folder: Path, doing: str) -> Iterator[None]:
    """Makes the folder if need be. Another arena is told what this one is `doing` to it."""
    lock, out = FileLock(folder / LOCK, blocking=False), argument("out")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(
            f"Another arena is {doing} {folder}. Wait for it, or name another {out}."
        ) from None
    except OSError as error:
        raise InputError(
            f"{out}: cannot write to {folder}: {error.strerror}. Name another folder."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # filelock does not take a lock on a file that is gone
            (folder / LOCK).unlink()
        lock.release()
