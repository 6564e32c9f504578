"""A CSV file whose cells can be changed while every other byte stays as it is.

The csv module cannot do this: it forgets how each cell was quoted and how each line ended.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from arena.decoding import reading_of
from arena.errors import InputError
from arena.spreadsheet import SEPARATORS

MOST_COLUMNS = 10_000
MOST_CELLS = 2_000_000
MOST_LINES = 200_000
LINE_END = re.compile(r"\r{0,8}\n|\r")
WRONG_FILE = "Is this the right file? If so, delete what is not needed."


@dataclass(frozen=True)
class Row:
    line: int
    start: int
    raw: tuple[str, ...]
    """The cells as written, quotes and all."""

    def __getitem__(self, column: int) -> str:
        """A cell's text, without its quotes and the space around it."""
        cell = self.raw[column].strip() if column < len(self.raw) else ""
        return cell[1:-1].replace('""', '"').strip() if _is_quoted(cell) else cell

    @property
    def cells(self) -> list[str]:
        return [self[column] for column in range(len(self.raw))]

    @property
    def has_open_quote(self) -> bool:
        return any(c.lstrip().startswith('"') and not _is_quoted(c.strip()) for c in self.raw)


def _is_quoted(cell: str) -> bool:
    return len(cell) > 1 and cell[0] == cell[-1] == '"'


@dataclass(frozen=True)
class EditableCsv:
    mark: str
    encoding: str
    text: str
    separator: str
    name: str

    def rows(self) -> Iterator[Row]:
        """The rows that are not blank."""
        plain = f"[^{self.separator}\r\n]*"
        cell = re.compile(f' *"(?:[^"]++|"")*+" *(?![^{self.separator}\r\n])|{plain}')
        blank = re.compile(f"[{self.separator}]{{0,{MOST_COLUMNS - 1}}}+(?:{LINE_END.pattern})")
        position, line = 0, 1
        while position < len(self.text):
            if empty := blank.match(self.text, position):  # a spreadsheet may add thousands
                position, line = empty.end(), line + 1
                continue
            start, raw = position, []
            while found := cell.match(self.text, position):
                raw.append(found[0])
                position = found.end()
                if not self.text.startswith(self.separator, position):
                    break
                position += 1
                if len(raw) == MOST_COLUMNS:
                    problem = f"a row has at most {MOST_COLUMNS:,} cells"
                    raise InputError(f"{self.name}, line {line}: {problem}. {WRONG_FILE}")
            if ending := LINE_END.match(self.text, position):
                position = ending.end()
            if any((row := Row(line, start, tuple(raw))).cells):
                yield row
            line += len(LINE_END.findall(self.text, start, position))

    def with_cells(self, column: int, values: Iterable[tuple[Row, str]]) -> bytes:
        """The file with these rows changed. They come in order, and no value holds a quote."""
        pieces, position = [], 0
        for row, value in values:
            raw = [*row.raw, *[""] * (column + 1 - len(row.raw))]
            needs_quotes = _is_quoted(raw[column].strip()) or self.separator in value
            raw[column] = f'"{value}"' if needs_quotes else value
            pieces += [self.text[position : row.start], self.separator.join(raw)]
            position = row.start + len(self.separator.join(row.raw))
        text = "".join([self.mark, *pieces, self.text[position:]])
        return text.encode(self.encoding)


def readings_of(data: bytes, name: str = "The gradebook") -> list[EditableCsv]:
    """The file as each separator would split it. None at all if it is not text."""
    if (reading := reading_of(data)) is None:
        return []
    text = str(reading)
    if max(map(text.count, SEPARATORS)) > MOST_CELLS or max(map(text.count, "\r\n")) > MOST_LINES:
        problem = f"it may have at most {MOST_CELLS:,} cells, on {MOST_LINES:,} lines"
        raise InputError(f"{name}: {problem}. {WRONG_FILE}")
    # Python's own utf_16 would write the mark and this machine's byte order.
    order = "_be" if data.startswith(codecs.BOM_UTF16_BE) else "_le"
    encoding = reading.encoding + order * (reading.encoding == "utf_16")
    return [EditableCsv("\ufeff" * reading.bom, encoding, text, s, name) for s in SEPARATORS]
