"""From the bytes of a file that a user saved to its text."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

ENCODINGS = ["utf_8", "cp1252", "latin_1", "utf_16", "utf_16_le", "utf_16_be"]
MOST_MESS = 2  # a file is refused only if it reads as mostly control characters
# In a few lines, the library may find a wrong reading tidier than the right one.
PREFERRED = {"utf_8": 0, "cp1252": 1, "latin_1": 2}


def reading_of(data: bytes) -> "CharsetMatch | None":
    """Its `str` is the text. None if the bytes are not text."""
    from charset_normalizer import from_bytes  # a referee imports this module, and reads no file

    found = from_bytes(
        data, threshold=MOST_MESS, cp_isolation=ENCODINGS, preemptive_behaviour=False
    )
    return min(found, key=lambda each: PREFERRED.get(each.encoding, len(PREFERRED)), default=None)
