"""A CSV file whose cells can be changed while every other byte stays as it is.

The csv module cannot do this: it forgets how each cell was quoted and how each line ended.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from arena.decoding import reading_of
from arena.spreadsheet import SEPARATORS

LINE_END = re.compile(r"\r*\n|\r")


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

    def rows(self) -> Iterator[Row]:
        """The rows that are not blank."""
        plain = f"[^{self.separator}\r\n]*"
        cell = re.compile(f' *"(?:[^"]++|"")*+" *(?![^{self.separator}\r\n])|{plain}')
        position, line = 0, 1
        while position < len(self.text):
            start, raw = position, []
            while found := cell.match(self.text, position):
                raw.append(found[0])
                position = found.end()
                if not self.text.startswith(self.separator, position):
                    break
                position += 1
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


def readings_of(data: bytes) -> list[EditableCsv]:
    """The file as each separator would split it. None at all if it is not text."""
    if (reading := reading_of(data)) is None:
        return []
    # Python's own utf_16 would write the mark and this machine's byte order.
    order = "_be" if data.startswith(codecs.BOM_UTF16_BE) else "_le"
    encoding = reading.encoding + order * (reading.encoding == "utf_16")
    return [EditableCsv("\ufeff" * reading.bom, encoding, str(reading), s) for s in SEPARATORS]
