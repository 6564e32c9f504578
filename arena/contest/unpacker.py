"""Unpacks the uploads that have been received, and removes the files that no version needs."""

import shutil
import tempfile
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from filelock import Timeout

from arena.cache import cache_folder
from arena.contest import versions
from arena.contest.folder import HAS_FILES, ContestFolder
from arena.contest.rules import Rules
from arena.hosting.scratch import remove_scratch
from arena.intake.reader import Reader
from arena.intake.upload import unpack_upload
from arena.intake.verdicts import NotReadyError


def unpack_next(folder: ContestFolder, rules: Rules, reader: Reader, last: dict[int, int]) -> bool:
    """Whether there was one. Entrants take turns: `last` has each one's latest turn."""
    with folder.database.reading() as db:
        received = [each for each in versions.waiting_versions(db) if each.digest is None]
        if not received:
            return False
        version = min(received, key=lambda each: last.get(each.entrant, 0))
        data = db.value("SELECT data FROM uploads WHERE version = ?", version.id)
        room = versions.room_for(db, version, rules)
    last[version.entrant] = max(last.values(), default=0) + 1
    with tempfile.TemporaryDirectory(dir=folder.staging) as staging:
        frozen, no_room = Path(staging, "frozen"), versions.no_room(rules)
        try:
            bot = unpack_upload(reader, version.filename, data, frozen, room, no_room)
        except NotReadyError as error:
            with folder.database.writing() as db:
                versions.store_refusal(db, version, error.reason)
            return True
        folder.keep(frozen, bot.digest)
    with folder.database.writing() as db:
        versions.store_unpacked(db, version.id, bot)
    return True


def remove_unneeded(folder: ContestFolder, in_play: Collection[str]) -> None:
    """Call it from the thread that unpacks, which alone adds files. A backup puts it off."""
    with suppress(Timeout), folder.removal_lock().acquire(blocking=False):
        with folder.database.reading() as db:
            needed = {digest for (digest,) in db.rows("digest", f"FROM versions WHERE {HAS_FILES}")}
            builds = dict(db.execute("SELECT digest, built FROM versions WHERE built NOT NULL"))
        for path in folder.bots.iterdir():
            if path.name not in needed and path.name not in in_play:
                if (built := builds.get(path.name, "")).isalnum():
                    remove_scratch(cache_folder("builds") / built)
                # Moved first, or a kill could leave a part of it that passes for the whole.
                with tempfile.TemporaryDirectory(dir=folder.staging) as staging:
                    shutil.move(path, staging)
