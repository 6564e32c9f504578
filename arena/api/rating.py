"""Ratings for results from anywhere."""

from collections.abc import Sequence
from pathlib import Path

from arena.errors import InputError
from arena.runs.results_file import as_it_looks, read_match_rows, read_results
from arena.runs.summary import RatingSummary, summarise_results
from arena.spelling import argument

LEAST_PRIOR, MOST_PRIOR = 0.001, 1000


def rate(
    file: Path,
    prior: float,
    anchor: str | None,
    bots: Sequence[str] = (),
    scores: Sequence[str] = (),
) -> RatingSummary:
    """`bots` and `scores` name the columns of a file that has a row for each match."""
    if prior and not LEAST_PRIOR <= prior <= MOST_PRIOR:
        place = argument("prior", f"{prior:g}")
        raise InputError(f"{place}: give 0, or from {LEAST_PRIOR} to {MOST_PRIOR}.")
    results = read_match_rows(file, bots, scores) if bots or scores else read_results(file)
    return summarise_results(results, prior, anchor and as_it_looks(anchor))
