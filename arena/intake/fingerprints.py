"""Tells which submissions are the same as each other, or as a starter."""

import codecs
import hashlib
from pathlib import Path

from arena.hosting.entries import SAMPLES_FOLDER
from arena.hosting.manifest import MANIFEST
from arena.intake.kinds import base_of, is_document
from arena.intake.limits import Budget
from arena.intake.members import Files, disk_member, read_folder, read_members

STARTERS_FOLDER = SAMPLES_FOLDER / "starters"

Fingerprint = frozenset[bytes]


def _work_in(files: Files) -> list[bytes]:
    return [
        file.data
        for name, file in files.items()
        if file.data and not is_document(name) and base_of(name).lower() != MANIFEST
    ]


def content_hash(files: Files) -> str:
    """Equal for byte-identical work, whatever its files are called. Empty if there is none."""
    hashes = sorted(hashlib.sha256(data).digest() for data in _work_in(files))
    return hashlib.sha256(b"".join(hashes)).hexdigest() if hashes else ""


def fingerprint(files: Files) -> Fingerprint:
    """Blind to line endings, and to what editors add at a file's two ends."""
    texts = (data.removeprefix(codecs.BOM_UTF8).rstrip() for data in _work_in(files))
    unified = (text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") for text in texts)
    return frozenset(hashlib.sha256(text).digest() for text in unified)


def starter_at(path: Path) -> Files:
    if path.is_dir():
        return read_folder(path)
    return read_members([disk_member(path.resolve(), path.name)], Budget())


def built_in_starter_files() -> list[Files]:
    return [starter_at(path) for path in sorted(STARTERS_FOLDER.glob("*/"))]


def built_in_starters() -> list[Fingerprint]:
    lines = (STARTERS_FOLDER / "earlier.txt").read_text(encoding="ascii").splitlines()
    earlier = {bytes.fromhex(line.split()[0]) for line in lines if not line.startswith("#")}
    return [fingerprint(files) | earlier for files in built_in_starter_files()]


def is_untouched(files: Files, starters: list[Fingerprint]) -> bool:
    """Whether all the work in it is some starter's."""
    own = fingerprint(files)
    return bool(own) and any(own <= starter for starter in starters)
