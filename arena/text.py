"""Small helpers for text that people read."""

import re
from collections.abc import Sequence

ODD_SPACES = r"\xa0\u1680\u2000-\u200a\u202f\u205f\u3000"
# They shape the letters or emoji beside them. The last range spells flags such as Scotland's.
JOINERS = r"\u180e\u200c\u200d\U000e0020-\U000e007f"
EMOJI = r"\U0001f000-\U0001faff"  # with those that are newer than this Python
HARMLESS = re.compile(f"[{ODD_SPACES}{JOINERS}{EMOJI}]")


def printable(text: str) -> str:
    """One line that cannot steer a terminal: control characters are written as escapes."""
    if text.isprintable():
        return text
    return "".join(
        char if char.isprintable() or HARMLESS.match(char) else ascii(char)[1:-1] for char in text
    )


def in_escapes(text: str) -> str:
    """As `printable`, but joiners and odd spaces are escaped too."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def printable_lines(text: str) -> list[str]:
    """Untrusted text of several lines, each made printable."""
    if not text:
        return []
    lines = text.rstrip("\r\n").split("\n")
    return [printable(line.rstrip("\r").expandtabs(4)) for line in lines]


def shorten(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def count(number: int, noun: str) -> str:
    """'1 match', '1,200 matches'."""
    ending = "" if number == 1 else "es" if noun.endswith(("ch", "s")) else "s"
    return f"{number:,} {noun}{ending}"


def abridged(words: Sequence[str], most: int) -> str:
    """'a, b and 7 others'."""
    others = len(words) - most
    return listing([*words[:most], *[count(others, "other")] * (others > 0)])


def listing(words: Sequence[str], joiner: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}"
