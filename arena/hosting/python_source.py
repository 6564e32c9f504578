"""What can be told of a Python bot by reading it. Nothing here runs it.

Nor does it parse it: Python's parser can take a gigabyte over a few megabytes, and a bot may get a
newer Python than ours. Every pattern here takes time in line with the file's size.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from protocol import ENDPOINT_VARIABLE

MOST_READ_BYTES = 4 * 1024 * 1024

# A quote that is never closed still matches, so that no text is searched twice.
PROSE = re.compile(
    r'''#[^\n]*+|"""(?:[^"\\]++|\\.?|"(?!""))*+"{0,3}|"(?:[^"\\\n]++|\\.?)*+"?'''
    r"""|'{3}(?:[^'\\]++|\\.?|'(?!''))*+'{0,3}|'(?:[^'\\\n]++|\\.?)*+'?|\\\n""",
    re.DOTALL,
)
NAME = re.compile(r"[\w.]+")
QUOTED_ENDPOINT = re.compile(rf"""[(\[]\s*+["']{ENDPOINT_VARIABLE}["']""")
IMPORT = re.compile(
    r"(?:^|[;:])[ \t\f]*+(?:from[ \t]++([\w.]++)[ \t]++import\b|import[ \t]++([^\n;]++))"
    r"""|\bimport_module\s*+\(\s*+"([\w.]++)"\s*+[,)]""",
    re.MULTILINE,
)
INDENTED_LINE = re.compile(r"^\f?([ \t]*+)(\S.*)", re.MULTILINE)
DEFINITION = re.compile(r"(?:async\s++)?(?:def|class)\s++(\w++)")
NEVER_IN_BRACKETS = re.compile(r"(?:def|class|import)\s")
MOVE = re.compile(r"(?<![\w.])move\b(?!\s*+(?:[.(\[]|as\b))")
ASSIGNS = re.compile(r"(?<![=!<>])=(?!=)")


def imported_names(path: Path) -> set[str]:
    """The top-level names of the modules that a file imports."""
    names = set()
    for found in IMPORT.finditer(_code(path)):
        for clause in filter(str.strip, found[found.lastindex or 0].split(",")):
            names.add(clause.split()[0].partition(".")[0])
    return {unicodedata.normalize("NFKC", name) for name in names if name.isidentifier()}


def is_function_bot(main: Path, files: Iterable[Path]) -> bool:
    """Whether the arena must do the talking: there is a `move`, and no file has socket code."""
    if _is_read(main) and not any(map(_binds_move, _outer_statements(_code(main)))):
        return False
    return not any(_reads_endpoint(path) for path in files)


def is_bot(path: Path) -> bool:
    """Whether a file could play by itself, and so is more than a module."""
    return path.is_file() and (is_function_bot(path, ()) or _reads_endpoint(path))


def _reads_endpoint(path: Path) -> bool:
    if not _is_read(path) or ENDPOINT_VARIABLE.encode() not in path.read_bytes():
        return False
    return f'"{ENDPOINT_VARIABLE}"' in _code(path)


def _is_read(path: Path) -> bool:
    return path.stat().st_size <= MOST_READ_BYTES


def _code(path: Path) -> str:
    """Without comments and continued lines. A string is left empty, unless it is just a name."""
    data = path.read_bytes() if _is_read(path) else b""
    # A coding line is not obeyed: it may name a codec that takes minutes, such as punycode.
    source = re.sub(r"\r\n?", "\n", data.decode("utf-8-sig", errors="replace"))
    return PROSE.sub(_without_prose, source)


def _without_prose(found: re.Match[str]) -> str:
    text, start = found[0], found.start()
    if text[0] in "#\\":
        return " "
    if "f" in found.string[max(0, start - 2) : start].lower() and QUOTED_ENDPOINT.search(text):
        return f'"{ENDPOINT_VARIABLE}"'  # an f-string holds code
    name = text.strip(text[0])
    return f'"{name}"' if name != "move" and NAME.fullmatch(name) else '""'


def _outer_statements(code: str) -> Iterator[str]:
    """Those outside functions and classes, and the lines that begin these."""
    inside: int | None = None
    for indent, line in _logical_lines(code) if "move" in code or "*" in code else ():
        if inside is not None and indent > inside:
            continue
        inside = indent if DEFINITION.match(line) else None
        yield from [line] if inside is not None else line.split(";")


def _logical_lines(code: str) -> Iterator[tuple[int, str]]:
    """Each with its indent. A bracket that is never closed does not hide what follows it."""
    indent, depth, parts = 0, 0, list[str]()
    for found in INDENTED_LINE.finditer(code):
        margin, line = found.groups()
        if depth <= 0 or NEVER_IN_BRACKETS.match(line):
            yield indent, " ".join(parts)
            indent, depth, parts = len(margin), 0, []
        parts.append(line)
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
    yield indent, " ".join(parts)


def _binds_move(statement: str) -> bool:
    if defined := DEFINITION.match(statement):
        return defined[1] == "move"
    if "move" not in statement and "*" not in statement:
        return False
    if imported := re.search(r"\bimport\b(.*)", statement):
        return "*" in imported[1] or bool(MOVE.search(imported[1]))
    return bool(MOVE.search(_targets(statement)))


def _targets(statement: str) -> str:
    """What stands before the last `=` that is outside brackets."""
    depth = position = end = 0
    for sign in ASSIGNS.finditer(statement):
        before, position = statement[position : sign.start()], sign.start()
        depth += sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
        end = end if depth else position
    return statement[:end]
