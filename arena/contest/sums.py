"""What some new sets add to the sums that the ratings follow from."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from arena.contest.board import Tally
from arena.contest.fit import Links
from arena.contest.sets import StoredSide
from tournaments.bradley_terry import set_scatter
from tournaments.results import Floats, Results
from tournaments.standings import tallies


def links_of(rows: Floats, sides: int) -> Links:
    """From rows of the table `pairs`. Each result is weighted as in a run."""
    one, other, wins, draws, losses, scatter = rows.T
    scored, conceded = ((whole + draws / 2) * 2 / sides for whole in (wins, losses))
    return Links(one.astype(np.int64), other.astype(np.int64), scored, conceded, scatter.copy())


class NewSets:
    def __init__(self, sets: Sequence[Sequence[StoredSide]]) -> None:
        self._sides = [side for sides in sets for side in sides]
        self.versions = sorted({side.version for side in self._sides})
        position, size = {version: n for n, version in enumerate(self.versions)}, len(sets[0])
        finishes = [
            (position[side.version], *side.finishes[rotation])
            for sides in sets
            for rotation in range(size)
            for side in sides
        ]
        bot, rank, forfeit, score = np.array(finishes, float).T  # a missing score is NaN
        match = np.arange(len(finishes)) // size
        self._results = Results(
            names=[str(version) for version in self.versions],
            match=match,
            set=match // size,
            bot=bot.astype(np.int64),
            rank=rank.astype(np.int64),
            forfeit=forfeit > 0,
            score=score,
        )
        self._pairs = self._results.pairs()
        self.matches = self._results.matches

    def pair_rows(self, strength: Floats | None) -> Floats:
        """For the table `pairs`. Their scatter needs the strengths, as fitted with them.

        What a set's sides gain on their expected scores adds up to nothing. So the matrix of
        scatter is known from what is off its diagonal, which is a number for each pair.
        """
        pairs, ids = self._pairs, np.array(self.versions)
        wins = pairs.tally(pairs.score == 1, pairs.score == 0)
        draws = pairs.tally(pairs.score == 0.5, pairs.score == 0.5)
        scatter = 0 * wins if strength is None else -set_scatter(pairs, strength[ids])[0]
        met = one, other = np.nonzero(np.triu(wins + draws + wins.T + np.abs(scatter), 1))
        columns = ids[one], ids[other], wins[met], draws[met], wins.T[met], scatter[met]
        return np.column_stack(columns).astype(float)

    def added_to(self, before: Mapping[int, Tally]) -> Iterator[tuple[int, Tally]]:
        results, sets = self._results, Counter(side.version for side in self._sides)
        faults = {v: Counter(before.get(v, Tally()).faults) for v in self.versions}
        for side in self._sides:
            if side.faults:
                faults[side.version].update(side.faults)
        totals = results.per_bot(np.nan_to_num(results.score)).tolist()
        scored = results.per_bot(~np.isnan(results.score)).astype(int).tolist()
        for n, (version, row) in enumerate(zip(self.versions, tallies(results), strict=True)):
            old = before.get(version, Tally())
            yield (
                version,
                replace(
                    old,
                    sets=old.sets + sets[version],
                    matches=old.matches + row.matches,
                    wins=old.wins + row.wins,
                    draws=old.draws + row.draws,
                    total_score=old.total_score + totals[n],
                    scored_matches=old.scored_matches + scored[n],
                    faults=dict(sorted(faults[version].items())),
                ),
            )
