"""Splits a download, zipped or not, into one submission for each entrant."""

import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.errors import InputError
from arena.hosting.manifest import MANIFEST
from arena.intake.archives import DAMAGE, zip_members
from arena.intake.kinds import ARCHIVE_ENDING, is_clutter, is_code
from arena.intake.limits import MOST_DOWNLOAD_BYTES, MOST_ENTRANTS, Budget
from arena.intake.members import Member, disk_member, folder_members, quoted
from arena.intake.platforms import NO_PLATFORM, Label, platform_labels

SOURCES = "Give the zip from Canvas or Moodle, or a folder of zips, tarballs or repositories."
MOST_WRAPPERS = 3

Item = Member | Path | list[Member]
"""Something at the top of a download: a file, a folder on disk, or a folder in a zip."""


@dataclass
class Submission:
    uploads: list[tuple[Label, Item]] = field(default_factory=list)
    """Oldest first."""
    names: set[str] = field(default_factory=set)
    """What the download calls them, with and without their endings."""

    @property
    def label(self) -> Label:
        return self.uploads[-1][0]


def members_of(label: Label, item: Item, budget: Budget) -> Iterable[Member]:
    if isinstance(item, Member):
        return [replace(item, name=label.file or item.name)]
    return folder_members(item, budget) if isinstance(item, Path) else item


@contextmanager
def open_download(
    source: Path, out: Path, warn: Callable[[str], None]
) -> Iterator[list[Submission]]:
    """The submissions, which can be read until the block ends. `out` is never one of them."""
    with ExitStack() as stack:
        try:
            zipped = not source.is_dir()
            items = _zip_items(source, stack) if zipped else _folder_items(source, out)
            items = _unwrapped(items, out, zipped)
        except OSError as error:
            raise InputError(f"{error.filename or source}: {error.strerror}. {SOURCES}") from None
        if any(name.lower() == MANIFEST for name in items):
            raise InputError(f"{source}: this is one bot. Import the folder that holds it.")
        submissions = _by_entrant(source, items, warn)
        if not submissions:
            raise InputError(f"{source}: there are no submissions in it. {SOURCES}")
        if len(submissions) > MOST_ENTRANTS:
            raise InputError(f"{source}: it has more than {MOST_ENTRANTS:,} entrants. Split it.")
        yield submissions


def _zip_items(source: Path, stack: ExitStack) -> dict[str, Item]:
    size = source.stat().st_size
    if not source.is_file():
        raise InputError(f"{source}: this is neither a file nor a folder. {SOURCES}")
    file = stack.enter_context(source.open("rb"))
    try:
        members = list(zip_members(stack.enter_context(zipfile.ZipFile(file))))
    except DAMAGE:
        if source.suffix.lower() == ".zip":
            raise InputError(f"{source}: this zip is damaged. Download it again.") from None
        raise InputError(f"{source}: this is not a zip. {SOURCES}") from None
    if sum(member.packed_size for member in members) > size:
        raise InputError(f"{source}: this zip lists more than it holds. Download it again.")
    if size > MOST_DOWNLOAD_BYTES:
        raise InputError(f"{source}: a zip is at most {MOST_DOWNLOAD_BYTES >> 30} GiB. Split it.")
    return _grouped(members)


def _is_stray(name: str) -> bool:
    """A student who handed in nothing but clutter still gets a verdict."""
    return is_clutter(name) and (name.startswith((".", "#")) or not platform_labels([name]))


def _grouped(members: Iterable[Member]) -> dict[str, Item]:
    files: dict[str, Item] = {}
    folders: dict[str, list[Member]] = {}
    for member in members:
        top, slash, rest = member.name.removeprefix("./").partition("/")
        if _is_stray(top):
            continue
        if not slash:
            files[top] = replace(member, name=top)
        elif top in ("", ".."):  # kept whole, so that it is refused by name
            folders.setdefault(member.name, []).append(member)
        else:
            folders.setdefault(top, []).append(replace(member, name=rest))
    return {**files, **folders}


def _folder_items(folder: Path, out: Path) -> dict[str, Item]:
    items: dict[str, Item] = {}
    real_folder, real_out = folder.resolve(), out.resolve()
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or _is_stray(path.name) or real_folder / path.name == real_out:
            continue
        name = unicodedata.normalize("NFC", path.name)
        name = path.name if name in items else name
        items[name] = path if path.is_dir() and not path.is_symlink() else disk_member(path, name)
    return items


def _unwrapped(items: dict[str, Item], out: Path, zipped: bool) -> dict[str, Item]:
    """A download that was unpacked or packed again often gains a folder around it."""
    for _ in range(MOST_WRAPPERS):
        if len(items) != 1 or platform_labels(items):
            break
        (only,) = items.values()
        if isinstance(only, Member):
            break
        inner = _folder_items(only, out) if isinstance(only, Path) else _grouped(only)
        is_one_entry = not zipped or any(name.lower() == MANIFEST for name in inner)
        if is_one_entry and not platform_labels(inner):
            break
        items = inner
    return items


def _by_entrant(
    source: Path, items: dict[str, Item], warn: Callable[[str], None]
) -> list[Submission]:
    labels = platform_labels([name for name in items if _could_be_entry(name, items[name])])
    submissions: dict[tuple[str, str], Submission] = {}
    for name, item in sorted(items.items()):
        label = labels.get(name)
        if label is None:
            if not _could_be_entry(name, item):
                warn(f"{name} is passed over: it is not a folder, an archive or a program.")
                continue
            stem = _stem(name) if isinstance(item, Member) else name
            entrant = name if stem in items or (NO_PLATFORM, stem) in submissions else stem
            label = Label(NO_PLATFORM, entrant, entrant)
        submission = submissions.setdefault((label.platform, label.id), Submission())
        if submission.uploads and submission.label.name != label.name:
            raise InputError(
                f"{source}: {quoted(submission.label.name)} and {quoted(label.name)} both have "
                f"the id {label.id}. If it holds two downloads, import one at a time."
            )
        submission.uploads.append((label, item))
        submission.names |= {name, _stem(name)}
    for submission in submissions.values():
        submission.uploads.sort(key=lambda upload: upload[0].attachment)
    return list(submissions.values())


def _could_be_entry(name: str, item: Item) -> bool:
    if not isinstance(item, Member) or item.kind == "link":
        return True
    return is_code(name) or bool(ARCHIVE_ENDING.search(name) or platform_labels([name]))


def _stem(name: str) -> str:
    return (
        ARCHIVE_ENDING.sub("", name) if ARCHIVE_ENDING.search(name) else Path(name).stem
    ) or name
