"""What a table says of its measure, be it Elo or game points, and its warnings."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple

from arena.runs.repeats import Repeats
from arena.runs.summary import RatingSummary, RunSummary
from arena.text import count, listing
from tournaments.standings import Standing

MOST_TABLES, MOST_NAMES = 3, 5
HEADERS = {"margin": "Margin", "score": "Score"}
FORFEIT_NOTES = (
    "A forfeit could hide any loss, so bots are placed by their share of forfeits first.",
    "In the points of the bot that made it, a forfeit counts as the worst score seen.",
)
BRACKET_NOTE = "Points: the mean lead in game points a match. More forfeits put a bot behind."


def point_cells(rows: Sequence[Standing], by: str, anchor: str | None) -> Iterator[list[str]]:
    """Each row's figure and interval."""
    figures = [row.points for row in rows if row.points]
    anchored = {row.pool for row in rows if row.bot == anchor}
    digits = point_digits(rows)
    for row, points in zip(rows, figures, strict=True):
        form = f"{'+' * (by == 'margin' or row.pool in anchored)}z.{digits}f"
        if points.value is None:
            yield ["unrated" if row.rank is None else "no score", ""]
        elif row.bot == anchor:
            yield ["0", "anchor"]
        elif points.low is None:
            yield [f"{points.value:{form}}", ""]
        else:
            yield [f"{points.value:{form}}", f"{points.low:{form}} to {points.high:{form}}"]


def point_digits(rows: Sequence[Standing]) -> int:
    """More for a game of few points."""
    largest = max((abs(row.points.value or 0) for row in rows if row.points), default=0)
    return 1 if largest >= 10 else 2 if largest >= 1 else 3


def point_column_names(by: str) -> list[str]:
    """For CSV, where only a column's name can give its unit."""
    return [f"{by}_points", f"{by}_low", f"{by}_high", "forfeits"]


def point_columns(row: Standing, by: str) -> dict[str, object]:
    figures = astuple(row.points) if row.points else [None] * 4
    return dict(zip(point_column_names(by), figures, strict=True))


def forfeit_cell(row: Standing) -> str:
    return (
        f"{row.points.forfeits:,} of {row.matches:,}" if row.points and row.points.forfeits else ""
    )


def has_forfeits(rows: Sequence[Standing]) -> bool:
    return any(row.points and row.points.forfeits for row in rows)


def elo_notes(rows: Sequence[Standing], anchor: str | None) -> Iterator[str]:
    for row in rows:
        if row.bot == anchor:
            yield (
                f"The anchor {row.bot} is unrated, so ratings average 1500."
                if row.rating is None
                else f"{row.bot} is fixed at 1500: intervals are of the gap to it."
            )
    if any(row.bound and row.rating is not None for row in rows):
        yield "A rating marked + or - is a bound: that bot never lost, or never scored."
    if off_centre := [row.bot for row in rows if row.in_centre is False]:
        others = off_centre[MOST_NAMES:]
        names = off_centre[:MOST_NAMES] + [f"{len(others)} more"] * bool(others)
        yield f"Ratings average 1500 without {listing(names)}, whose place is less sure."


def point_notes(summary: RunSummary | RatingSummary) -> Iterator[str]:
    low = summary.lowest_wins
    if summary.by == "margin":
        yield "Margin: the lead over an average bot in game points a match, given who met whom."
        yield from ["The lowest score wins, so a lead is that many points fewer."] * bool(low)
    else:
        yield (
            "Score: a bot's own game points a match, given who met whom. "
            f"{'Lower' if low else 'Higher'} is better."
        )
    if any(row.bot == summary.anchor and row.rank for row in summary.standings):
        yield f"{summary.anchor} is fixed at 0: points and intervals are of the gap to it."
    elif any(row.bot == summary.anchor for row in summary.standings):
        yield f"The anchor {summary.anchor} is unrated, so no bot is fixed at 0."


def names_warning(groups: Sequence[Sequence[str]]) -> Iterator[str]:
    named = "; ".join(listing([f"'{name}'" for name in names]) for names in groups[:MOST_NAMES])
    more = f"; and {len(groups[MOST_NAMES:])} more" * bool(groups[MOST_NAMES:])
    yield f"Warning: these names are nearly the same, and are rated apart: {named}{more}."
    yield "If they are one bot, spell them alike in the file."


def repeats_warning(repeats: Repeats, consequence: str) -> Iterator[str]:
    named = [listing(bots) for bots in repeats.tables[:MOST_TABLES]]
    if more := len(repeats.tables) - len(named):
        named.append(f"and at {count(more, 'more table')}")
    yield f"Warning: the same matches repeat, move for move, between {'; '.join(named)}."
    if repeats.unchecked:
        yield f"The results look as alike at {count(repeats.unchecked, 'other table')}."
    yield f"One result is counted many times, so {consequence}."
    yield "More sets say more only if the game or a bot has some chance in it."
