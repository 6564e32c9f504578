"""How much a download and a submission may hold."""

from dataclasses import dataclass, field

from arena.hosting.snapshot import MOST_FILES, MOST_MEGABYTES
from arena.intake.verdicts import NotReadyError, Verdict

MIB = 2**20
MOST_BYTES = MOST_MEGABYTES * MIB
ALWAYS_ALLOWED_BYTES = 16 * MIB
MOST_EXPANSION = 100
MOST_LISTED = 100_000
MOST_NESTING = 3
MOST_NAME_BYTES = 255
MOST_PATH_BYTES = 700
MOST_ENTRANTS = 5_000
MOST_DOWNLOAD_BYTES = 16 * 2**30
MOST_IMPORT_BYTES = 16 * 2**30
MOST_COMPILED_BYTES = 256 * 1024  # compiling takes up to 500 times a file's size in memory
READING_SECONDS = 10  # and one more for each MiB
READING_BYTES = 6 * MOST_BYTES


def too_much(what: str) -> NotReadyError:
    return NotReadyError(Verdict.REFUSED, f"{what}. Hand in only what the bot needs.")


@dataclass
class Budget:
    """What one submission may still unpack. All its archives, at any depth, draw on it."""

    most_bytes: int = MOST_BYTES
    spent_bytes: int = 0
    files: int = 0
    listed: int = 0
    most_files: int = field(default_factory=lambda: MOST_FILES)
    most_listed: int = field(default_factory=lambda: MOST_LISTED)

    @classmethod
    def for_upload(cls, packed_bytes: int) -> "Budget":
        return cls(min(MOST_BYTES, max(ALWAYS_ALLOWED_BYTES, MOST_EXPANSION * packed_bytes)))

    @property
    def bytes_left(self) -> int:
        return self.most_bytes - self.spent_bytes

    def require_room(self, size: int) -> None:
        if not 0 <= size <= self.bytes_left:
            why = f", over {MOST_EXPANSION} times its size" if self.most_bytes < MOST_BYTES else ""
            raise too_much(f"It unpacks to more than {self.most_bytes // MIB} MiB{why}")

    def take_file(self, size: int) -> None:
        self.require_room(size)
        self.spent_bytes += size
        self.files += 1
        if self.files >= self.most_files:  # one is kept for bot.toml
            raise too_much(f"It has {self.most_files:,} files or more")

    def take_listing(self, entries: int = 1) -> None:
        self.listed += entries
        if self.listed > self.most_listed:
            raise too_much(f"It lists more than {self.most_listed:,} files and folders")
