"""Ratings for results from anywhere."""

from pathlib import Path

from arena.errors import InputError
from arena.runs.results_file import as_it_looks, read_results
from arena.runs.summary import RatingSummary, summarise_results
from arena.spelling import argument

LEAST_PRIOR, MOST_PRIOR = 0.001, 1000


def rate(file: Path, prior: float, anchor: str | None) -> RatingSummary:
    if prior and not LEAST_PRIOR <= prior <= MOST_PRIOR:
        place = argument("prior", f"{prior:g}")
        raise InputError(f"{place}: give 0, or from {LEAST_PRIOR} to {MOST_PRIOR}.")
    return summarise_results(read_results(file), prior, anchor and as_it_looks(anchor))
