"""Entrants' names. Strangers choose them, so what `arena.names` would escape is refused here."""

import re
import unicodedata
from collections.abc import Iterable

from arena.errors import InputError
from arena.hosting.entries import NAME_CHARACTERS, RESERVED
from arena.names import as_typed, look_of
from arena.text import in_escapes, shorten

# Cyrillic and Greek letters that are drawn like Latin ones.
LOOKALIKES = str.maketrans(
    "\u0410\u0412\u0415\u041a\u041c\u041d\u041e\u0420\u0421\u0422\u0423\u0425\u0405\u0406\u0408"
    "\u0430\u0435\u043e\u0440\u0441\u0443\u0445\u0455\u0456\u0458\u04bb\u0501\u051b\u051d\u04cf"
    "\u0391\u0392\u0395\u0396\u0397\u0399\u039a\u039c\u039d\u039f\u03a1\u03a4\u03a5\u03a7"
    "\u03b1\u03b9\u03ba\u03bd\u03bf\u03c1\u03c5\u0131\u0261\u0251",
    "ABEKMHOPCTYXSIJ" + "aeopcyxsijhdqwl" + "ABEZHIKMNOPTYX" + "aikvopuiga",
)
STROKES = str.maketrans("I1|0", "lllo")
# Python calls these printable, but they draw nothing.
INVISIBLE = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0"
    "\U000e0100-\U000e01ef]"
)


def tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def quoted(name: str) -> str:
    return f"'{in_escapes(shorten(name, NAME_CHARACTERS))}'"


def checked_name(given: str) -> str:
    name = tidy(given[: 20 * NAME_CHARACTERS])
    if len(name) > NAME_CHARACTERS or len(given) > 20 * NAME_CHARACTERS:
        raise InputError(f"{quoted(given)} is over {NAME_CHARACTERS} characters. Shorten it.")
    if as_typed(name) != name:  # or the final would know it by another
        raise InputError(f"{quoted(name)} has a character that cannot be shown. Take it out.")
    if not any(char.isalnum() for char in INVISIBLE.sub("", name)):
        raise InputError(f"{quoted(name)} is no name. It needs a letter or a digit.")
    if word := Names(RESERVED).like(name):
        raise InputError(f"{quoted(name)} would pass for the arena's own '{word}'. Choose another.")
    return name


class Names:
    def __init__(self, names: Iterable[str]) -> None:
        self._by_look: dict[str, str] = {}
        for name in names:
            self.add(name)

    def add(self, name: str) -> None:
        self._by_look |= dict.fromkeys(_looks(name), name)

    def like(self, name: str) -> str | None:
        """The name here that a reader could take this one for."""
        return next((self._by_look[look] for look in _looks(name) if look in self._by_look), None)


def _looks(name: str) -> tuple[str, str]:
    """Two, as a capital I is an i in another case, but is drawn like an l."""
    letters = unicodedata.normalize("NFKD", look_of(name))
    letters = INVISIBLE.sub("", letters).translate(LOOKALIKES)
    letters = re.sub("[-\u2010-\u2015\u2212_. ]+", " ", letters).strip()
    return letters.casefold(), letters.translate(STROKES).casefold()
