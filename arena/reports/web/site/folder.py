"""The folder that a site is written to."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from arena.errors import InputError
from arena.files import write_file
from arena.locking import LOCK, locked

MARKER = ".arena-report"
MARKER_TEXT = "`arena report` wrote this folder, and may replace what it wrote.\n"
STAGING = ".arena-staging"
PARTS = ("assets", "data", "replays", "bots", "index.html")
IGNORED = {".DS_Store", ".git", LOCK}


def check_folder(folder: Path) -> None:
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"--out: {folder} is a file. Name a new or empty folder.")
        names = {path.name for path in folder.iterdir()} if folder.exists() else set()
    except OSError as error:
        raise _unusable(folder, error) from None
    if MARKER not in names and names - IGNORED:
        raise InputError(
            f"--out: {folder} holds other files and is not a report. Name a new or empty folder."
        )


def write_site(folder: Path, files: Iterable[tuple[str, str]]) -> int:
    """The bytes written. An earlier report stays whole until all of the new one is ready."""
    check_folder(folder)
    with locked(folder, "writing"):
        write_file(folder / MARKER, MARKER_TEXT.encode())
        staging = folder / STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir()
        try:
            size = sum(_write(staging / path, text) for path, text in files)
            for part in PARTS:
                _swap(staging / part, folder / part, staging / f"old-{part}")
        finally:
            shutil.rmtree(staging)
    return size


def _unusable(folder: Path, error: OSError) -> InputError:
    return InputError(f"--out: cannot write to {folder}: {error.strerror}. Name another folder.")


def _write(path: Path, text: str) -> int:
    path.parent.mkdir(exist_ok=True)
    return write_file(path, text.encode())


def _swap(new: Path, place: Path, old: Path) -> None:
    if place.exists() or place.is_symlink():
        place.rename(old)
    if new.exists():
        new.rename(place)
