"""The names in a file: one on each line, or a spreadsheet's column."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from arena.decoding import reading_of
from arena.errors import InputError
from arena.runs.results_file import as_it_looks
from arena.spelling import argument
from arena.spreadsheet import SEPARATORS, CsvReader, column_key, unguarded

MOST_BYTES = 2**20
TITLE = "name"
QUOTED = re.compile(r'"((?:[^"]|"")*)"')
OTHER_TITLES = {"names", "full name", "student", "students", "team", "teams", "entrant", "entrants"}


def names_in(path: Path, column: str | None) -> list[str]:
    lines, title = _lines(path), column_key(column or TITLE)
    is_table = column or any(title in map(column_key, row) for row in _every_split(lines))
    seen: dict[str, tuple[int, str]] = {}
    for line, cell in _column(path, title) if is_table else _list(path, lines):
        name = as_it_looks(unguarded(cell))
        if not name:
            raise InputError(f"{path}, line {line}: the row has no name. Add one, or delete it.")
        if (first := seen.setdefault(name.casefold(), (line, name))[0]) != line:
            raise InputError(f"{path}, line {line}: {name} is on line {first} too. Change one.")
    if not seen:
        raise InputError(f"{path} lists no names. Write one on each line.")
    return [name for _, name in seen.values()]


def _lines(path: Path) -> list[str]:
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give a list of names.") from None
    if len(data) > MOST_BYTES:
        raise InputError(f"{path} is over 1 MiB. Is it the list of names?")
    reading = None if data.startswith((b"PK\x03\x04", b"{\\rtf")) else reading_of(data)
    if reading is None or "\0" in (text := str(reading)):
        raise InputError(f"{path} is not plain text. Save it as text, or as CSV.")
    lines = text.splitlines()
    if max(map(len, lines), default=0) > csv.field_size_limit():
        raise InputError(f"{path} has a very long line. Write one name on each line.")
    return lines


def _every_split(lines: list[str]) -> Iterator[list[str]]:
    for separator in SEPARATORS:
        for line in lines[:100]:
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True))


def _column(path: Path, title: str) -> Iterator[tuple[int, str]]:
    sheet = CsvReader(path, [title], [], f"For another column, add {argument('column', 'TITLE')}")
    return ((line, cells[0]) for line, cells in sheet.rows())


def _list(path: Path, lines: list[str]) -> Iterator[tuple[int, str]]:
    """A separator might be part of a name or start a column, and names are public: never guess."""
    filled = [(number, line.strip(SEPARATORS + " \xa0")) for number, line in enumerate(lines, 1)]
    for place, (number, text) in enumerate(each for each in filled if each[1]):
        quoted = QUOTED.fullmatch(text)
        name = quoted[1].replace('""', '"') if quoted else text
        if not quoted and any(separator in text for separator in SEPARATORS):
            raise InputError(
                f"{path}, line {number}: this looks like several columns. Give the file a header "
                f"with a column called {TITLE}, or add {argument('column', 'TITLE')}. "
                "If it is one name, put it in double quotes."
            )
        if place == 0 and column_key(name) in OTHER_TITLES:
            raise InputError(
                f"{path}, line {number}: this looks like a header. "
                f"If it is, add {argument('column', name)}"
            )
        yield number, name
