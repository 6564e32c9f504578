"""Whether the name on a submission is the name in a row of the gradebook."""

import html
import re
import unicodedata
from collections.abc import Iterator

MOST_WORDS = 8
MOST_CHARACTERS = 255
DROPPED_BY_MOODLE = re.compile(r"""amp;|[&<>"`|':\\/]""")  # it cleans a name after escaping it


def words_of(name: str) -> list[str]:
    """In lower case, and without accents."""
    plain = unicodedata.normalize("NFKD", name[:MOST_CHARACTERS]).casefold()
    plain = "".join(char for char in plain if unicodedata.category(char)[0] != "M")
    return re.findall(r"[^\W_]+", re.sub(r"['\u2019]", "", plain))


def letters_of(name: str) -> str:
    """Equal for names that differ only in order, spacing, accents and numbers."""
    return "".join(sorted(filter(str.isalpha, "".join(words_of(name)))))


def is_same(given: str, listed: str) -> bool:
    """The same words in any order. `given` is from a file's name, where Canvas joins them up."""
    return any(not rest and not unused for rest, unused, _ in _spellings(given, listed))


def is_alike(given: str, listed: str) -> bool:
    """The same, but for words that only one side has, such as a middle name."""
    if len(words := set(words_of(listed))) > 1 and words <= set(words_of(given)):
        return True
    return any(
        used > 1 and (not rest or (not unused and rest.isalpha()))
        for rest, unused, used in _spellings(given, listed)
    )


def _spellings(given: str, listed: str) -> Iterator[tuple[str, tuple[str, ...], int]]:
    """Each way to begin `given` with words of `listed`: what is left of both, and how many fit."""
    readings = [listed] if words_of(given) else []
    if given.isascii():  # a Canvas quiz leaves out every other letter
        readings.append(listed.encode("ascii", "ignore").decode())
    for reading in readings:
        words = words_of(reading)
        words[MOST_WORDS:] = filter(None, ["".join(words[MOST_WORDS:])])
        pending = {("".join(words_of(given)), tuple(words))}
        while pending:
            yield from ((rest, unused, len(words) - len(unused)) for rest, unused in pending)
            pending = {
                (rest.removeprefix(word), unused[:index] + unused[index + 1 :])
                for rest, unused in pending
                for index, word in enumerate(unused)
                if rest.startswith(word)
            }


def group_key(name: str) -> str:
    """Equal for a Moodle group's name and for what is left of it in a file's name."""
    text = unicodedata.normalize("NFKC", html.unescape(name)).replace("_", " ")
    return " ".join(DROPPED_BY_MOODLE.sub("", text).casefold().split())
