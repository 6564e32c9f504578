"""A table as CSV. Its warnings go to standard error, as no cell can hold them."""

import sys
from collections.abc import Iterator
from dataclasses import astuple, fields

from arena.referee.seat import FaultKind
from arena.reports.formats import print_csv
from arena.reports.measures import names_warning, point_columns, repeats_warning
from arena.reports.stage_text import CIRCLE_WARNING
from arena.runs.summary import Faults, RatingSummary, RunSummary
from arena.text import printable
from tournaments.standings import Meeting


def print_summary_csv(summary: RunSummary | RatingSummary, part: str | None) -> None:
    _print_rows(summary, part)
    if warnings := list(_warnings(summary)):
        print(*map(printable, warnings), file=sys.stderr)


def _warnings(summary: RunSummary | RatingSummary) -> Iterator[str]:
    if isinstance(summary, RatingSummary):
        yield from names_warning(summary.similar_names) if summary.similar_names else ()
        return
    if summary.repeats:
        yield from repeats_warning(summary.repeats, "the intervals mean nothing")
    budgets = [summary.budget, *(stage.budget for stage in summary.stages or ())]
    if any(budget and budget.defies_ratings for budget in budgets):
        yield CIRCLE_WARNING


def _print_rows(summary: RunSummary | RatingSummary, part: str | None) -> None:
    if part in ("head_to_head", "chances"):
        rows = (vars(meeting).values() for meeting in summary.head_to_head)
        return print_csv([field.name for field in fields(Meeting)], rows)
    keys = ["rank", "bot", "rating", "low", "high", "bound", "pool", "matches", "wins", "draws"]
    keys, last = [*keys, "losses", "mean_score"], ["separated", "more_sets"]
    cells = [dict(vars(row)) for row in summary.standings]
    if isinstance(summary, RunSummary):
        if part == "faults":
            return print_csv([field.name for field in fields(Faults)], map(astuple, summary.faults))
        keys += ["mean_ms", "max_ms", *(f"{kind}_faults" for kind in FaultKind)]
        last += ["stage"] * bool(summary.stages)
        cells = [
            vars(row) | vars(timing) | {f"{k}_faults": row.faults.get(k, 0) for k in FaultKind}
            for row, timing in zip(summary.standings, summary.timing, strict=True)
        ]
    if summary.by:
        for line, row in zip(cells, summary.standings, strict=True):
            line |= point_columns(row, summary.by)
        last += point_columns(summary.standings[0], summary.by)
    return print_csv(keys + last, ([row[key] for key in keys + last] for row in cells))
