"""Rows as a terminal table, Markdown or CSV. Whatever a cell holds, it stays text."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from typing import Any

from arena.json_form import SCALARS, to_json, top_level
from arena.spreadsheet import guarded
from arena.text import printable

PIECES_AT_ONCE = 2000
MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&#!$@]|(?<=\w):(?=//)|(?<=www)\.")


def grid(
    headers: Sequence[str], rows: Sequence[Sequence[str]], left: Collection[str], markdown: bool
) -> str:
    """Columns are aligned right, but for those whose header is in `left`."""
    import tabulate  # it takes 80 ms to load, which JSON and the Python API need not pay

    tabulate.MIN_PADDING = 0  # two spare columns beside every header would make the standings wrap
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
    """Strict, and ASCII only, so that no control character reaches a terminal.

    With an indent, `value` may be a result. It is printed in pieces, as it may have a million rows.
    """
    pieces = iter([_encoder(", ")(value)]) if indent is None else _pieces(value, "\n", " " * indent)
    while text := "".join(islice(pieces, PIECES_AT_ONCE)):
        sys.stdout.write(text.replace("\x7f", "\\u007f"))
    print()


@cache
def _encoder(separator: str) -> Callable[[Any], str]:
    """Without an indent of its own, it is the quick one in C."""
    return json.JSONEncoder(allow_nan=False, separators=(separator, ": ")).encode


def _pieces(value: Any, margin: str, step: str) -> Iterator[str]:
    """The text that `json.dumps(to_json(value), indent=...)` gives."""
    inner = margin + step
    encode = _encoder("," + inner)
    if type(value) in SCALARS or isinstance(value := top_level(value), str) or not value:
        yield encode(to_json(value))
    elif not isinstance(value, dict):
        for number, item in enumerate(value):
            yield ("," if number else "[") + inner
            yield from _pieces(item, inner, step)
        yield margin + "]"
    elif SCALARS.issuperset(map(type, value.values())):
        yield f"{{{inner}{encode(value)[1:-1]}{margin}}}"
    else:
        for number, (key, item) in enumerate(value.items()):
            yield ("," if number else "{") + inner + encode({key: 0})[1:-2]
            yield from _pieces(item, inner, step)
        yield margin + "}"
