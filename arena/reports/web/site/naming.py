"""What a site calls a run's bots and matches: their own names, or pseudonyms."""

import hashlib
import hmac
import re
import unicodedata
from itertools import count

from arena.intake.naming import MOST_NAME_BYTES, WINDOWS_DEVICES
from arena.referee.record import Record
from arena.reports.redaction import disguised, seen_by, without_paths
from tournaments.levelling import is_seated_by_name
from tournaments.outcomes import MatchKey
from tournaments.store import Store

ADJECTIVES = """Amber Azure Bold Brisk Calm Clever Copper Coral Crimson Daring Dusky Eager Fleet
Gentle Golden Hardy Hazel Indigo Ivory Jade Jolly Keen Lively Lucky Merry Misty Nimble Noble Olive
Patient Plucky Proud Quiet Russet Scarlet Silver Steady Sunny Swift Witty"""
ANIMALS = """Badger Beaver Bison Condor Crane Dolphin Egret Falcon Ferret Finch Gecko Hare Heron
Ibex Jaguar Kestrel Koala Lemur Lynx Magpie Marten Moose Newt Ocelot Orca Osprey Otter Panda Plover
Puffin Quail Raven Salmon Seal Stork Tapir Toucan Walrus Wombat Zebra"""
HASH_DIGITS = 10


class Naming:
    """Everything by its own name."""

    anonymous = False
    hides_tables = False
    """Whether who met whom would give the bots away."""

    def bot(self, name: str) -> str:
        return name

    def set(self, key: MatchKey) -> str:
        return key.set_name

    def match(self, key: MatchKey) -> str:
        return f"{self.set(key)}r{key.rotation}"

    def turn(self, table: int) -> int:
        """Where the table comes in any list, or in any choice between equals."""
        return table

    def record(self, record: Record, reader: str | None = None) -> Record:
        """For everyone, or for the author of the bot `reader`."""
        return without_paths(record) if reader is None else seen_by(record, reader)


class Pseudonyms(Naming):
    """They hang on the run's seed and each bot's first files, so a list of names is no help."""

    anonymous = True

    def __init__(self, store: Store) -> None:
        bots = store.bots().values()
        self._key = f"{store.seeds()[0].secret}\0{next(iter(bots)).digest}".encode()
        self.by_name: dict[str, str] = {}
        taken = {bot.name for bot in bots}
        for bot in bots:  # in order of entry, so that a late entry renames nobody
            if bot.name not in self.by_name:
                draws = (self._draw(f"{bot.name}\0{bot.digest}", attempt) for attempt in count())
                self.by_name[bot.name] = next(name for name in draws if name not in taken)
                taken.add(self.by_name[bot.name])
        self.hides_tables = is_seated_by_name(store)

    def bot(self, name: str) -> str:
        return self.by_name[name]

    def set(self, key: MatchKey) -> str:
        # Tables are numbered in the order of their bots' names, which would give those away.
        return "m" + self._digest(key.set_name).hex()[:10]

    def turn(self, table: int) -> int:
        return int.from_bytes(self._digest(f"table {table}")[:6])

    def record(self, record: Record, reader: str | None = None) -> Record:
        if reader is None:
            return disguised(record, self.by_name)
        if not self.hides_tables:
            return seen_by(record, reader, self.by_name)
        side = record.bots.index(reader)  # counted from there, all rotations agree
        others = [*record.bots[side + 1 :], *record.bots[:side]]
        names = {bot: f"Opponent {number}" for number, bot in enumerate(others, 1)}
        return seen_by(record, reader, names | {reader: self.bot(reader)})

    def _digest(self, text: str) -> bytes:
        return hmac.digest(self._key, text.encode(), "sha256")

    def _draw(self, identity: str, attempt: int) -> str:
        digest = self._digest(f"{identity}\0{attempt}")
        pairs = zip((ADJECTIVES.split(), ANIMALS.split()), digest, strict=False)
        name = " ".join(words[byte % len(words)] for words, byte in pairs)
        return name if attempt < 20 else f"{name} {attempt}"


def page_of(name: str) -> str:
    """A file name that is safe everywhere, and differs even where letter case does not count."""
    slug = "-".join(re.findall("[a-z0-9]+", name.lower()))[:32] or "bot"
    return f"{slug}-{hashlib.sha256(name.encode()).hexdigest()[:HASH_DIGITS]}.html"


def folder_of(name: str) -> str:
    """The name itself where every file system takes it and tells it from all others.

    It hangs on no other entry, so a folder that was shared with one never becomes another's.
    """
    is_plain = (
        re.fullmatch(r"[^\W_][\w-]*", name)
        and name == unicodedata.normalize("NFKC", name).upper().casefold()
        and len(name.encode()) <= MOST_NAME_BYTES
        and not WINDOWS_DEVICES.fullmatch(name)
        and not re.search(f"-[0-9a-f]{{{HASH_DIGITS}}}$", name)
    )
    return name if is_plain else page_of(name).removesuffix(".html")
