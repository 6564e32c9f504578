"""One uploaded file becomes a frozen bot, just as it would in an import."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.hosting.manifest import MANIFEST, read_manifest
from arena.hosting.snapshot import snapshot_of
from arena.intake.download import Submission
from arena.intake.importing import as_not_ready
from arena.intake.members import Member, write_folder
from arena.intake.platforms import NO_PLATFORM, Label
from arena.intake.reader import Reader
from arena.intake.readiness import make_ready
from arena.intake.unpacking import unpack
from arena.intake.verdicts import NotReadyError, Verdict

BLOCK_BYTES = 4096
FILENAME_CHARACTERS = 60


class Unpacked(NamedTuple):
    digest: str
    size: int
    """On disk."""
    builds: bool
    notes: Sequence[str]


def plain_filename(sent: str) -> str:
    """Without the folders that some browsers send. A long one keeps its ending."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", sent[-1000:])[-1])
    name = "".join(filter(str.isprintable, name))[-FILENAME_CHARACTERS:].strip()
    return name if name.strip(".") else "upload"


def unpack_upload(
    reader: Reader, filename: str, data: bytes, frozen: Path, room: int, no_room: str
) -> Unpacked:
    """Into `frozen`, whose parent is for it alone. Raises NotReadyError, with `no_room` if large.

    All of it is done in the reader's process, so that a server's memory does not depend on it.
    """
    try:
        with reader.submission():
            return reader.call(_unpacked, filename, data, frozen, room, no_room)
    except OSError as error:
        raise as_not_ready(error) from None


def _unpacked(filename: str, data: bytes, frozen: Path, room: int, no_room: str) -> Unpacked:
    member = Member(filename, "file", len(data), lambda: data, packed_size=len(data))
    notes: list[str] = []
    files = unpack(Submission([(Label(NO_PLATFORM, "", ""), member)]), notes)
    folders = {folder for name in files for folder in Path(name).parents}
    blocks = sum(len(file.data) // BLOCK_BYTES + 1 for file in files.values()) + len(folders)
    if blocks * BLOCK_BYTES > room:
        raise NotReadyError(Verdict.REFUSED, no_room)
    write_folder(files, folder := frozen.with_name("unpacked"))
    make_ready(folder, files, None, notes)
    snapshot = snapshot_of(folder)
    snapshot.freeze(frozen, digest := snapshot.digest())
    builds = bool(read_manifest(frozen / MANIFEST).build)
    return Unpacked(digest, blocks * BLOCK_BYTES, builds, [*dict.fromkeys(notes)])
