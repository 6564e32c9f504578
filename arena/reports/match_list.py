"""What `arena replay` lists."""

from collections.abc import Sequence
from dataclasses import fields

from arena.json_form import to_json
from arena.reports.formats import grid, print_csv, print_json
from arena.runs.match_list import ListedMatch

HEADERS = ("Match", "Bot", "Result", "Score", "Margin", "Against", "Faults")
MOST_OPPONENTS = 3


def print_matches(rows: Sequence[ListedMatch], output: str) -> None:
    if output == "json":
        print_json(to_json(rows))
    elif output == "csv":
        flat = (
            vars(row)
            | {"forfeit": int(row.forfeit), "faults": _faults(row)}
            | {"opponents": ", ".join(other.bot for other in row.opponents)}
            for row in rows
        )
        print_csv([field.name for field in fields(ListedMatch)], (row.values() for row in flat))
    else:
        left = ("Match", "Bot", "Result", "Against", "Faults")
        print(grid(HEADERS, [_cells(row) for row in rows], left, output == "markdown"))


def _cells(row: ListedMatch) -> list[str]:
    others = row.opponents
    against = [
        other.bot + ("" if other.score is None else f" ({other.score})")
        for other in others[:MOST_OPPONENTS]
    ]
    against += [f"{len(others) - MOST_OPPONENTS} more"] * (len(others) > MOST_OPPONENTS)
    place = f", {row.rank} of {len(others) + 1}" * (len(others) > 1 and row.rank > 1)
    return [
        row.match,
        row.bot,
        "forfeit" if row.forfeit else row.result + place,
        "" if row.score is None else str(row.score),
        "" if row.margin is None else f"{row.margin:+}",
        ", ".join(against),
        _faults(row),
    ]


def _faults(row: ListedMatch) -> str:
    return ", ".join(f"{times} {kind}" for kind, times in row.faults.items())
