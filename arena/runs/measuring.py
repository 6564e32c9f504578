"""The measure by which a stored run is looked at, found without running its game's code."""

from itertools import islice, permutations

import numpy as np

from arena.errors import InputError
from arena.games.catalogue import built_in
from arena.runs.folder import RunFolder
from arena.spelling import argument
from tournaments.measure import Measure
from tournaments.results import StoredResults

MOST_RECORDS = 1000


def measure_of(run: RunFolder, results: StoredResults, by: str | None) -> Measure:
    """Without `by`, the run's own."""
    own = run.store.plan().measure
    if by is None:
        return own
    if own.in_points or by == "wins":
        return Measure(by, own.lowest_wins)
    if rules := built_in(run.store.settings()["game"]):
        return Measure(by, rules.lowest_wins)
    return Measure(by, _lowest_wins(run, results, by))


def _lowest_wins(run: RunFolder, results: StoredResults, by: str) -> bool:
    """Ranks follow scores, unless a match was won outright. So one other match shows which way."""
    scores = results.score
    if len(np.unique(scores[~np.isnan(scores)])) < 2:
        return False  # it makes no difference
    by_match = scores.reshape(results.matches, -1)
    unequal = np.flatnonzero(np.fmax.reduce(by_match, axis=1) > np.fmin.reduce(by_match, axis=1))
    if by == "margin" and not len(unequal) and not results.forfeit.any():
        return False
    for match in islice(unequal, MOST_RECORDS):
        record = run.record(results.key(int(match) * by_match.shape[1]))
        sides = [side for side in range(len(record.bots)) if side not in record.forfeits]
        for one, other in permutations(sides, 2) if record.ending != "outright" else ():
            if record.ranks[one] < record.ranks[other]:
                return record.scores[one] < record.scores[other]
    raise InputError(
        f"{argument('by', by)}: no match of {run.folder} shows whether its game's highest or "
        f"lowest score wins. Save `arena export {run.word} --format csv`, and give that file to "
        f"`arena rate --by {by}`, with --lowest-wins if it applies."
    )
