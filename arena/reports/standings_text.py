"""The cells of a table of standings, and the notes that explain them."""

from collections.abc import Iterator

from arena.reports.measures import (
    FORFEIT_NOTES,
    HEADERS,
    elo_notes,
    forfeit_cell,
    has_forfeits,
    names_warning,
    point_cells,
    point_notes,
)
from arena.runs.summary import RatingSummary, RunSummary, Timing
from tournaments.standings import Meeting, Standing

Summary = RunSummary | RatingSummary

BOUND_MARKS = {"at least": "+", "at most": "-", None: ""}
NO_RATING = {"at least": "+infinite", "at most": "-infinite", None: "unrated"}
LEADS = {True: "clear", False: "unsure", None: ""}


def standings_grid(summary: Summary) -> tuple[list[str], list[list[str]]]:
    """The headers, and a line for each bot."""
    standings = summary.standings
    headers = ["Rank", "Bot", "Rating", "95% interval", "Lead", "Won/drawn/lost", "Mean score"]
    cells = [_cells(row, summary.anchor) for row in standings]
    if summary.by:
        figures = point_cells(standings, summary.by, summary.anchor)
        headers[2] = HEADERS[summary.by]
        for line, figure in zip(cells, figures, strict=True):
            line[2:4] = figure
    if has_forfeits(standings):
        headers.insert(2, "Forfeits")
        for line, row in zip(cells, standings, strict=True):
            line.insert(2, forfeit_cell(row))
    if isinstance(summary, RunSummary):
        headers += ["ms/move", "Faults"]
        for line, row, timing in zip(cells, standings, summary.timing, strict=True):
            line += conduct(row, timing)
    elif all(row.mean_score is None for row in standings):
        headers, cells = headers[:-1], [line[:-1] for line in cells]
    return headers, cells


def count_pools(summary: Summary) -> int:
    return max(row.pool or 0 for row in summary.standings)


def standings_notes(summary: Summary) -> Iterator[str]:
    rows = summary.standings
    if summary.by:
        yield from point_notes(summary)
        yield from FORFEIT_NOTES * has_forfeits(rows)
    if any(row.separated is not None for row in rows):
        yield "Lead: whether the results separate a bot from the next, with 95% confidence."
    if isinstance(summary, RunSummary) and summary.cards == "common":
        yield "Every table had the same cards, so a set counts once, however many played it."
    if not summary.by:
        yield from elo_notes(rows, summary.anchor)
    unrated = any(row.rating is None for row in rows)
    if unrated and not summary.prior:
        yield "With no prior, a rating needs results both ways. To rate all, use --prior 1."
    elif unrated:
        yield "An unrated bot has no result against another bot in a complete set."
    if any(row.rating is not None and row.low is None for row in rows):
        yield "An interval needs at least two complete sets."
    if count_pools(summary) > 1:
        why = "never met" if summary.prior else "never met, or one always won"
        yield f"Warning: the pools {why}, so ratings compare only within a pool."
    if isinstance(summary, RatingSummary) and summary.similar_names:
        yield from names_warning(summary.similar_names)


def _cells(row: Standing, anchor: str | None) -> list[str]:
    rating, bound = row.rating, row.bound
    interval = "" if row.low is None else f"{row.low:.0f} to {row.high:.0f}"
    return [
        str(row.rank or ""),
        row.bot,
        NO_RATING[bound] if rating is None else f"{rating:.0f}{BOUND_MARKS[bound]}",
        "anchor" if row.bot == anchor and rating is not None else interval,
        LEADS[row.separated],
        won_drawn_lost(row),
        "" if row.mean_score is None else f"{row.mean_score:.1f}",
    ]


def conduct(row: Standing, timing: Timing) -> list[str]:
    return [
        "" if timing.mean_ms is None else f"{timing.mean_ms:.2f}",
        ", ".join(f"{times} {kind}" for kind, times in row.faults.items()) or "none",
    ]


def won_drawn_lost(row: Standing | Meeting) -> str:
    return f"{row.wins}/{row.draws}/{row.losses}"
