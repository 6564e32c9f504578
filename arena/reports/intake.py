"""What `arena import` prints."""

import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.intake.importing import Change, Imported
from arena.intake.roster import NOT_READY_FOLDER, Entrant
from arena.reports.formats import escaped, grid, print_csv, print_json
from arena.text import count, listing, shorten

FIELDS = (
    *("id", "name", "platform", "late", "verdict", "reason", "notes", "bot", "folder"),
    *("untouched_starter", "same_as", "edited"),
)
MOST_TWINS_NAMED = 3


def print_intake(imported: Sequence[Imported], out: Path, output: str) -> None:
    rows: list[dict[str, Any]] = [
        {field: getattr(row.entrant, field) for field in FIELDS} | {"change": row.change}
        for row in imported
    ]
    if output == "json":
        ready = sum(row.entrant.ready for row in imported)
        print_json({"out": str(out), "ready": ready, "entrants": rows})
    elif output == "csv":
        print_csv([*FIELDS, "change"], ([*map(_cell, row.values())] for row in rows))
    else:
        print("\n\n".join(filter(None, _paragraphs(imported, out, output == "markdown"))))


def _cell(value: Any) -> Any:
    if isinstance(value, bool):
        return str(value).lower()
    return " ".join(value) if isinstance(value, tuple) else value


def _paragraphs(imported: Sequence[Imported], out: Path, markdown: bool) -> list[str]:
    entrants = [row.entrant for row in imported]
    headers = ["Bot", "Name", "Late", "Verdict", "Change"]
    rows = [
        [e.bot, shorten(e.name, 32), "late" if e.late else "", e.verdict, row.change]
        for e, row in zip(entrants, imported, strict=True)
    ]
    troubles = [f"{e.bot}: {e.reason}" for e in entrants if not e.ready]
    notes = [f"{e.bot}: {note}" for e in entrants for note in (*e.notes, *copy_notes(e))]
    return [
        grid(headers, rows, headers, markdown),
        section("Notes", notes, markdown),
        section("Not ready", troubles, markdown),
        *(escaped(line, markdown) for line in _closing(imported, out)),
    ]


def copy_notes(entrant: Entrant) -> list[str]:
    """For the teacher only, as they name classmates."""
    notes = []
    if entrant.untouched_starter:
        notes.append("It is the starter, untouched.")
    if twins := list(entrant.same_as):
        if len(twins) > MOST_TWINS_NAMED:
            twins[MOST_TWINS_NAMED:] = [count(len(twins) - MOST_TWINS_NAMED, "other")]
        notes.append(f"It is byte-identical to {listing(twins)}.")
    if entrant.edited:
        notes.append("Its folder was edited by hand, and is kept so.")
    return notes


def section(title: str, lines: list[str], markdown: bool) -> str:
    items = [("- " if markdown else "  ") + escaped(line, markdown) for line in lines]
    return "\n".join([f"{title}:\n" if markdown else f"{title}:", *items]) if items else ""


def _closing(imported: Sequence[Imported], out: Path) -> list[str]:
    ready = sum(row.entrant.ready for row in imported)
    changes = Counter(row.change for row in imported)
    words = {change: str(change) for change in Change} | {Change.KEPT: "kept from earlier imports"}
    tally = ", ".join(f"{changes[c]:,} {word}" for c, word in words.items() if changes[c])
    lines = [f"{ready:,} of {count(len(imported), 'entrant')} ready in {out} ({tally})."]
    if any(row.entrant.folder and not row.entrant.ready for row in imported):
        lines.append(f"To mend one, edit its folder in {out / NOT_READY_FOLDER} and import again.")
    if ready > 1:
        lines.append(f"To play them: arena run GAME {shlex.quote(str(out))}/*")
    return lines
