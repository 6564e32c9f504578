"""Source as an editor saved it, made into source that its compiler reads."""

import codecs
import re
from contextlib import suppress

from arena.decoding import reading_of
from arena.hosting.manifest import MANIFEST
from arena.intake.kinds import HEADER_SUFFIXES, LANGUAGES, MAKEFILES, base_of, is_code, suffix_of
from arena.intake.members import Files, quoted
from arena.intake.verdicts import NotReadyError, Verdict

MOST_BYTES = 4 * 2**20
# UTF-32's mark begins with UTF-16's. Without a mark, source begins with a letter and a zero.
WIDE = {
    "utf-32": rb"\xff\xfe\0\0|\0\0\xfe\xff",
    "utf-16": rb"\xff\xfe|\xfe\xff",
    "utf-16-le": rb"([\t-~]\0){2}",
    "utf-16-be": rb"(\0[\t-~]){2}",
}
ONLY_UTF_8 = (".py", ".java", ".go", ".rs")
PYTHON_CODING = re.compile(rb"(.*\n)?[ \t]*#.*coding[:=][ \t]*(?!utf-?8)\w", re.I)
SAVE_AS = "Save it as plain text, with the encoding UTF-8."


def mended_text(name: str, data: bytes, notes: list[str]) -> bytes:
    """Data files stay as they are, and so does source that works as it is."""
    if len(data) > MOST_BYTES:
        return data
    if (text := _wide_text(name, data) or _legacy_text(name, data)) is not None:
        data = text.encode()
        if not any("saved as UTF-8" in note for note in notes):
            notes.append(f"{quoted(name)} was not saved as UTF-8, and is converted.")
    plain = data.removeprefix(codecs.BOM_UTF8)
    is_script = plain.startswith(b"#!") or suffix_of(name) == ".sh"
    if (is_script or base_of(name) in MAKEFILES) and b"\r\n" in data and b"\0" not in data:
        if not any("Windows line endings" in note for note in notes):
            notes.append(f"{quoted(name)} had Windows line endings, which are mended.")
        return plain.replace(b"\r\n", b"\n")
    minds_mark = suffix_of(name) in (".java", ".sh") or base_of(name) == "go.mod"
    return plain if minds_mark or (is_script and suffix_of(name) != ".py") else data


def require_plain_text(files: Files) -> None:
    """For what could not be converted, or was saved by hand after the import."""
    suffixes = {suffix for group in LANGUAGES.values() for suffix in group}
    for name, file in sorted(files.items()):
        if suffix_of(name) in suffixes:
            if file.data.startswith(b"{\\rtf"):
                raise NotReadyError(Verdict.BROKEN, f"{quoted(name)} is rich text. {SAVE_AS}")
            if _wide_encoding(file.data):
                raise NotReadyError(Verdict.BROKEN, f"{quoted(name)} is not UTF-8. {SAVE_AS}")


def _wide_encoding(data: bytes) -> str | None:
    return next((encoding for encoding, start in WIDE.items() if re.match(start, data)), None)


def _wide_text(name: str, data: bytes) -> str | None:
    if encoding := _wide_encoding(data):
        with suppress(UnicodeError):
            text = data.decode(encoding)
            is_named = suffix_of(name) in HEADER_SUFFIXES or base_of(name).lower() == MANIFEST
            if "\0" not in text and (is_named or is_code(name, text[:2].encode())):
                return text or "\n"
    return None


def _legacy_text(name: str, data: bytes) -> str | None:
    """What Notepad calls ANSI. Outside Western Europe the letters come out wrong, but it runs."""
    if suffix_of(name) not in ONLY_UTF_8 or b"\0" in data:
        return None
    try:
        data.decode()
    except UnicodeError:
        is_declared = suffix_of(name) == ".py" and PYTHON_CODING.match(data[:400])
        if not is_declared and (reading := reading_of(data)) and "16" not in reading.encoding:
            return str(reading)
    return None
