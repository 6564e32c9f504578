"""Rows as a terminal table, Markdown or CSV. Whatever a cell holds, it stays text."""

import csv
import io
import json
import re
import sys
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import tabulate

from arena.spreadsheet import guarded
from arena.text import printable

tabulate.MIN_PADDING = 0  # two spare columns beside every header would make the standings wrap

MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&#!$@]|(?<=\w):(?=//)|(?<=www)\.")


def grid(
    headers: Sequence[str], rows: Sequence[Sequence[str]], left: Collection[str], markdown: bool
) -> str:
    """Columns are aligned right, but for those whose header is in `left`."""
    return tabulate.tabulate(
        [[escaped(cell, markdown) for cell in row] for row in rows],
        [escaped(header, markdown) for header in headers],
        tablefmt="pipe" if markdown else "simple",
        colalign=["left" if header in left else "right" for header in headers] if rows else None,
        disable_numparse=True,
    )


def escaped(text: str, markdown: bool) -> str:
    text = printable(text)
    return MARKDOWN_MARKS.sub(r"\\\g<0>", text) if markdown else text


def print_csv(headers: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # in any locale, or names would not come back
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(headers)
    writer.writerows([guarded(cell) for cell in row] for row in rows)


def print_json(value: Any, indent: int | None = 2) -> None:
    """Strict, and ASCII only, so that no control character reaches a terminal."""
    print(json.dumps(value, indent=indent, allow_nan=False).replace("\x7f", "\\u007f"))
