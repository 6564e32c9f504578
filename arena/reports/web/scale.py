"""What the pages call the figure that bots are ranked by."""

from typing import NamedTuple

from arena.reports.measures import FORFEIT_NOTES, point_digits, point_notes
from arena.runs.summary import RunSummary


class Scale(NamedTuple):
    name: str
    """In the singular and in lower case."""
    meaning: str
    digits: int = 0
    is_lower_better: bool = False
    is_signed: bool = False
    forfeit_rule: str = " ".join(FORFEIT_NOTES)


ELO = Scale(
    "rating", "Ratings are on the Elo scale around 1500: a lead of 100 wins 64% of matches."
)


def scale_of(summary: RunSummary) -> Scale:
    if summary.by is None:
        return ELO
    is_lower_better = summary.by == "score" and bool(summary.lowest_wins)
    meaning = " ".join(point_notes(summary))
    digits = point_digits(summary.standings)
    return Scale(summary.by, meaning, digits, is_lower_better, is_signed=summary.by == "margin")
