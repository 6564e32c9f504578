"""Ratings for results from anywhere."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.options import Given
from arena.runs.results_file import as_it_looks, read_match_rows, read_results, similar_names
from arena.runs.summarising import summarise_results
from arena.runs.summary import RatingSummary
from arena.settings.ranking import BY
from arena.spelling import argument
from tournaments.measure import Measure
from tournaments.ratings import PRIOR

LEAST_PRIOR, MOST_PRIOR = 0.001, 1000


def rate(
    file: Path,
    prior: float,
    anchor: str | None,
    bots: Sequence[str] = (),
    scores: Sequence[str] = (),
    by: str | None = None,
    lowest_wins: bool = False,
) -> RatingSummary:
    """`bots` and `scores` name the columns of a file that has a row for each match."""
    if prior and not LEAST_PRIOR <= prior <= MOST_PRIOR:
        place = argument("prior", f"{prior:g}")
        raise InputError(f"{place}: give 0, or from {LEAST_PRIOR} to {MOST_PRIOR}.")
    by = BY.default if by is None else BY.read(Given(by, argument("by"), True))
    measure = Measure(by, lowest_wins)
    if measure.in_points and prior != PRIOR:
        raise InputError(f"{argument('prior')} is only for a ranking by wins. Leave it out.")
    if bots or scores:
        results = read_match_rows(file, bots, scores, measure)
    elif lowest_wins and not measure.in_points:
        place = argument("lowest_wins", True)
        raise InputError(f"{place}: by wins, the file's ranks decide. Leave it out.")
    else:
        results = read_results(file, measure)
    summary = summarise_results(results, prior, anchor and as_it_looks(anchor), measure)
    return replace(summary, similar_names=similar_names(results.names) or None)
