"""From what a student uploaded to the files of one bot, as they were on the student's machine."""

import os
import posixpath
import re
from collections import Counter

from arena.hosting.manifest import MANIFEST
from arena.hosting.snapshot import MOST_DEPTH
from arena.intake.archives import is_archive, read_archive
from arena.intake.download import Submission, members_of
from arena.intake.kinds import (
    ARCHIVE_ENDING,
    MAKEFILES,
    base_of,
    is_code,
    is_document,
    is_test,
    suffix_of,
)
from arena.intake.limits import MOST_NESTING, Budget, too_much
from arena.intake.members import File, Files, quoted, read_members
from arena.intake.platforms import CANVAS
from arena.intake.verdicts import NotReadyError, Verdict

RESUBMISSION_MARK = re.compile(r"(?<=.)(-[1-9]\d?)+(?=(\.[^.]+)?$)")


def unpack(submission: Submission, notes: list[str]) -> Files:
    """The bot's files. What was done to them is added to `notes`."""
    uploads = [(label, item) for label, item in submission.uploads if not label.typed]
    if not uploads:
        what = "a link" if submission.label.typed == "link" else "typed text"
        raise NotReadyError(Verdict.EMPTY, f"It is {what}, not a file. Hand in the bot's files.")
    listing = Budget()
    members = [member for label, item in uploads for member in members_of(label, item, listing)]
    budget = Budget.for_upload(sum(member.packed_size for member in members))
    files = read_members(members, budget)
    if submission.label.platform == CANVAS:
        files = _with_own_names(files, notes)
    files = _without_wrappers(_with_archives_opened(files, budget, notes))
    if any(name.count("/") >= MOST_DEPTH for name in files):
        raise too_much(f"It is more than {MOST_DEPTH} folders deep")
    return {name: _runnable(name, file, notes) for name, file in files.items()}


def _with_own_names(files: Files, notes: list[str]) -> Files:
    """Undoes the `-1` that Canvas adds, unless the student meant it. Later uploads win."""
    originals = {name: RESUBMISSION_MARK.sub("", name, count=1) for name in files}
    claims = Counter(originals.values())
    renamed: Files = {}
    for name, file in files.items():
        original = originals[name]
        is_program = is_code(original) or is_archive(original, file.data) or original == MANIFEST
        if original != name and (
            (claims[original] > 1 and not is_program)
            or any(os.fsencode(name) in other.data for other in files.values())
        ):
            original = name
        if original in renamed:
            notes.append(f"{quoted(original)} was handed in more than once; the last is used.")
        elif original != name and not is_archive(name, file.data):
            notes.append(f"{quoted(name)} has its name back: {quoted(original)}.")
        renamed[original] = file
    return renamed


def _with_archives_opened(files: Files, budget: Budget, notes: list[str]) -> Files:
    """Archives are opened until there is code. Beside code, an archive is the bot's data."""
    for depth in range(MOST_NESTING + 1):
        archives = [name for name, file in files.items() if is_archive(name, file.data)]
        code = [n for n, f in files.items() if is_code(n, f.data) and n not in archives]
        if not archives:
            break
        if not all(map(is_test, code)):
            notes.append(f"{quoted(archives[0])} is left packed, as there is code beside it.")
            break
        if depth == MOST_NESTING:
            raise too_much(f"It has archives nested more than {MOST_NESTING} deep")
        packed = {name: files.pop(name) for name in archives}
        for name, file in packed.items():
            home = posixpath.dirname(name)
            if len(archives) > 1:
                stem = ARCHIVE_ENDING.sub("", base_of(name)).strip(".")
                home = posixpath.join(home, stem or "archive")
            for inner, content in read_archive(name, file.data, budget).items():
                files[posixpath.join(home, inner)] = content
    return files


def _without_wrappers(files: Files) -> Files:
    manifests = [name for name in files if base_of(name).lower() == MANIFEST]
    if home := sole_shallowest(manifests):
        return below(files, posixpath.dirname(home))
    needed = [name for name in files if not is_document(name)]
    return below(files, posixpath.commonpath([posixpath.dirname(n) for n in needed] or [""]))


def sole_shallowest(names: list[str]) -> str | None:
    least = min((name.count("/") for name in names), default=0)
    shallowest = [name for name in names if name.count("/") == least]
    return shallowest[0] if len(shallowest) == 1 else None


def below(files: Files, folder: str) -> Files:
    prefix = f"{folder}/" if folder else ""
    return {name[len(prefix) :]: file for name, file in files.items() if name.startswith(prefix)}


def _runnable(name: str, file: File, notes: list[str]) -> File:
    is_script = file.data.startswith((b"#!", b"\xef\xbb\xbf#!")) or suffix_of(name) == ".sh"
    data = file.data
    if (is_script or base_of(name) in MAKEFILES) and b"\r\n" in data and b"\0" not in data:
        data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        if not any("Windows line endings" in note for note in notes):
            notes.append(f"{quoted(name)} had Windows line endings, which are mended.")
    return File(data, file.executable or is_script or data.startswith(b"\x7fELF"))
