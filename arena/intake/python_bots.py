"""Finds the file that starts a Python submission, and its syntax errors. Nothing is run."""

import re
import warnings
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from arena.hosting.python_source import is_function_bot
from arena.intake.kinds import base_of
from arena.intake.lexing import bare_code, uses
from arena.intake.limits import MOST_COMPILED_BYTES
from arena.intake.members import quoted
from arena.intake.verdicts import NotReadyError, Verdict
from arena.text import shorten
from protocol import ENDPOINT_VARIABLE

SOCKET_MARKS = (ENDPOINT_VARIABLE.encode(), b"protocol.client")
STDIO_MARKS = (b"stdin", b"input(")
IMPORT = re.compile(rb"(?m)^[ \t]*(?:from[ \t]+([^\s.]+)\S*[ \t]+import\b|import[ \t]+([^\n#;]+))")


def defines_move(path: Path) -> bool:
    return is_function_bot(path, ()) or (b"def move" in path.read_bytes() and bool(_error(path)))


def python_starts(folder: Path, names: list[str]) -> list[str]:
    """The files that could start the bot: no other imports them, and they play or talk."""
    imported = {module for name in names for module in _imports(folder / name)}
    tops = [name for name in names if Path(name).stem not in imported] or names
    if movers := [name for name in tops if defines_move(folder / name)]:
        return movers
    # A script that tries the bot out imports it, but does not start it.
    talkers = [name for name in tops if _talks(folder / name)]
    broken = [n for n in names if base_of(n) in ("bot.py", "main.py") and _error(folder / n)]
    return talkers or broken or [name for name in names if defines_move(folder / name)]


def python_transport(main: Path) -> str:
    return "ipc" if defines_move(main) or _uses(main, SOCKET_MARKS) else "stdio"


def require_valid_syntax(main: Path, folder: Path) -> None:
    """Of the file, and of the modules beside it that it imports."""
    for path in _with_imports(main):
        if problem := _error(path):
            name = quoted(path.relative_to(folder).as_posix())
            raise NotReadyError(Verdict.BROKEN, f"{name} has a syntax error{problem}. Correct it.")


def _talks(main: Path) -> bool:
    return _uses(main, SOCKET_MARKS) or (_uses(main, STDIO_MARKS) and _uses(main, [b"hello"]))


def _uses(main: Path, marks: Iterable[bytes]) -> bool:
    texts = [path.read_bytes().decode(errors="replace") for path in _with_imports(main)]
    return any(uses(main.name, text, mark.decode()) for text in texts for mark in marks)


def _imports(path: Path) -> set[str]:
    """By pattern, since walking every file's syntax tree would be most of an import's time."""
    source = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
    quoted_text = b"\n".join(re.split(rb"\"{3}|'{3}", source)[1::2])
    if IMPORT.search(quoted_text):
        source = bare_code(path.name, source.decode(errors="replace")).encode()
    lines = IMPORT.findall(source)
    clauses = (part for one, many in lines for part in (one or many).split(b",") if part.strip())
    return {clause.split()[0].partition(b".")[0].decode(errors="replace") for clause in clauses}


def _with_imports(main: Path) -> list[Path]:
    beside = {path.name for path in main.parent.glob("*.py") if path.is_file()}
    found = [main]
    for path in found:
        wanted = sorted({f"{module}.py" for module in _imports(path)} & beside)
        beside -= {*wanted}
        found += [main.parent / name for name in wanted if name != main.name]
    return found


def _error(path: Path) -> str:
    return "" if path.stat().st_size > MOST_COMPILED_BYTES else _error_in(path.read_bytes())


@lru_cache(maxsize=16)  # a command that import finds is then checked like any other
def _error_in(source: bytes) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source, "<submission>", "exec", dont_inherit=True)
    except SyntaxError as error:
        place = f" on line {error.lineno}" if error.lineno else ""
        return f"{place}: {shorten(error.msg.rstrip('.'), 120)}"
    except ValueError:
        return ": it is not saved as UTF-8 text"
    except (RecursionError, MemoryError):
        return ": it is nested too deeply"
    return ""
