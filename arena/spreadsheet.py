"""The rows of a CSV file, however a spreadsheet saved it; and cells that it will not run."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from arena.decoding import reading_of
from arena.errors import InputError
from arena.text import listing, printable, shorten

MOST_MB = 500
HEADER_WITHIN = 100
SEPARATORS = ",;\t|"
LONGEST_HEADER = 100_000
LONGEST_ROW = 1_000_000
MINUS_SIGNS = str.maketrans("\u2212\u2013\ufe63\uff0d", "----")
# A spreadsheet that expects semicolons starts a new cell after one.
FORMULA_START = re.compile(r"""^(?=\s*[-=+@'])|(?<=;)(?=\s*[-=+@'"])""")
GUARD = re.compile(r"""^'(?=\s*[-=+@'])|(?<=;)'(?=\s*[-=+@'"])""")


def guarded(cell: object) -> object:
    """A leading apostrophe stops a spreadsheet from running text as a formula."""
    return FORMULA_START.sub("'", printable(cell)) if isinstance(cell, str) else cell


def unguarded(cell: str) -> str:
    """The text that was written as this cell. Any other apostrophe stays."""
    return GUARD.sub("", cell)


def column_key(title: str) -> str:
    return " ".join(title.casefold().split())


class CsvReader:
    """Its header is the first line that has every required column, in any letter case."""

    def __init__(
        self, path: Path, required: Sequence[str], optional: Sequence[str], other_cure: str = ""
    ) -> None:
        """`other_cure` ends the error for a file that lacks a required column."""
        self.path, self._other_cure = path, other_cure
        # A StringIO would take four bytes for each character.
        self._lines = io.TextIOWrapper(io.BytesIO(self._text().encode()), "utf-8", newline="")
        self._header_line, self.separator, self._header = self._find_header(required)
        self._wanted = (*required, *optional)
        self.other_columns = [name for name in self._header if name and name not in self._wanted]
        for name in self._wanted:
            if self._header.count(name) > 1:
                raise self.error(self._header_line, f"two columns are called {name}. Rename one.")

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {problem}")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and its cells in the columns asked for. What is missing is blank."""
        width = len(self._header)
        columns = [self._header.index(n) if n in self._header else -1 for n in self._wanted]
        line, length = self._header_line + 1, 0

        def lines() -> Iterator[str]:
            nonlocal length
            while text := self._lines.readline(LONGEST_ROW + 1):
                if (length := length + len(text)) > LONGEST_ROW:
                    raise self.error(line, f"a row has at most {LONGEST_ROW:,} characters.")
                yield text

        reader = csv.reader(lines(), delimiter=self.separator, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                length = 0
                if len(row) > width and "".join(row[width:]).strip():
                    raise self.error(
                        line,
                        f"the row has more cells than the header's {width}. Name every column, "
                        f"and put quotes round a cell that holds {self.separator!r}.",
                    )
                if "".join(row).strip():
                    row += [""] * max(1, width + 1 - len(row))
                    yield line, [row[column].strip() for column in columns]
                line = self._header_line + reader.line_num + 1
        except csv.Error as error:
            raise self.error(line, f"this is not CSV ({error}). Check its quotes.") from None

    def number(self, text: str, column: str, line: int) -> float:
        """With a decimal point or comma. One that might group thousands is refused."""
        shown, text = text, text.translate(MINUS_SIGNS)
        grouping = "[,.]" if self.separator == ";" else ","
        if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}{grouping}\d{{3}}", text):
            problem = "could be thousands or a fraction. Write it with no separator, or add a 0"
        elif re.fullmatch(r"[-+]?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?", text):
            return float(text.replace(",", "."))
        else:
            problem = "is not a number. Write one such as 1 or 2"
        raise self.error(line, f"the {column} '{shorten(shown, 40)}' {problem}.")

    def _read(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                most = MOST_MB * 2**20
                if self.path.stat().st_size > most or len(data := file.read(most + 1)) > most:
                    raise InputError(f"{self.path} is over the limit of {MOST_MB} MB. Split it.")
            if data.startswith(b"\x1f\x8b"):
                with gzip.open(io.BytesIO(data)) as packed:
                    if len(data := packed.read(most + 1)) > most:
                        raise InputError(f"{self.path} unpacks to over {MOST_MB} MB. Split it.")
        except (gzip.BadGzipFile, EOFError, zlib.error):
            raise InputError(f"{self.path} is damaged or cut short. Get it again.") from None
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror}. Give a CSV file's path.") from None
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b")):
            raise InputError(f"{self.path} is a workbook or an archive. Save it as CSV.")
        return data

    def _text(self) -> str:
        if (reading := reading_of(self._read())) is None:
            raise InputError(f"{self.path} is not text. Save it as UTF-8 CSV.")
        text = str(reading)
        if (nul := text.find("\0")) >= 0:
            raise self.error(
                1 + max(text.count(end, 0, nul) for end in "\r\n"),
                "there is a NUL byte, so the file is damaged or is not text. "
                "Remove it, or save the file again as UTF-8 CSV.",
            )
        return text

    def _find_header(self, required: Sequence[str]) -> tuple[int, str, list[str]]:
        separators, nearest, lacking = SEPARATORS, 0, list(required)
        best, found = (0, 1), list[str]()
        for line, text in enumerate(islice(self._lines, HEADER_WITHIN), 1):
            if declared := re.match(r'(?i)"?sep=([^\r\n"])', text):
                separators = declared[1] + SEPARATORS
            for separator in separators:
                cells = csv.reader(
                    [text[:LONGEST_HEADER]], delimiter=separator, skipinitialspace=True
                )
                titles = next(cells, [])
                header = [column_key(title) for title in titles]
                if not (missing := [name for name in required if name not in header]):
                    return line, separator, header
                titles = [title.strip() for title in titles if title.strip()]
                if (likeness := (len(required) - len(missing), len(titles))) > best:
                    best, nearest, lacking, found = likeness, line, missing, titles
        cure = f"The first {HEADER_WITHIN} lines need a header with {listing(required)}."
        cure = f"{cure} {self._other_cure}".rstrip()
        if not nearest:
            raise InputError(f"{self.path} has no header. {cure}")
        columns = shorten(listing([shorten(title, 40) for title in found]), 400)
        problem = f"no column is called {listing(lacking, 'or')}. Its columns are {columns}."
        raise self.error(nearest, f"{problem} {cure}")
