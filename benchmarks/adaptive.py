"""Adaptive pairing beside a round robin, played by the product's own rounds and rated by its table.

    python benchmarks/adaptive.py [PART...] [--contests N] [--pools FOLDER]

In the simulated fields, matches are independent draws, and every format gets the same fields.
For `real`, the referee plays a pool of sets at every table, and contests draw from it with
replacement. The truth is the pool's own ratings: at the tables that the contest played, or at all.
Against the latter, the pool's own luck at a much-played table counts against the intervals.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # read as numpy loads

import argparse
import time
from itertools import combinations, count
from pathlib import Path

import numpy as np
import real_games

from tournaments.adaptive import AdaptiveRounds
from tournaments.bradley_terry import fit, win_chance
from tournaments.chosen_ranking import ChosenRanking
from tournaments.circles import defies_ratings
from tournaments.pairings import Adaptive
from tournaments.ratings import ELO, PRIOR
from tournaments.results import Results
from tournaments.settling import LEVEL_ELO, findings

BOTS, TOP, SETS = 30, 3, Adaptive.default_sets
ROUND_ROBIN_SETS = 50
ROUND_ROBIN = BOTS * (BOTS - 1) * ROUND_ROBIN_SETS
ROUND_ROBINS_A_FIELD = 10  # they are cheap, and leave less noise in the difference
real_games.BLUNDERS = (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.55, 0.7)
# The game, its players, the bots, and the sets in the pool at each table.
POOLS = (("swoop", 2, 8, 300), ("seep", 2, 8, 200), ("saskop", 4, 8, 200), ("sweep", 4, 6, 400))
REAL_MATCHES = 600


def results_of(bots, tables, ranks):
    """`ranks` is by table, set, rotation and bot."""
    size, rows = ranks.shape[-1], np.arange(ranks.size)
    seated = np.broadcast_to(np.array(tables, int).reshape(-1, 1, 1, size), ranks.shape).ravel()
    names, no_scores = [str(bot) for bot in range(bots)], np.full(len(rows), np.nan)
    return Results(names, rows // size, rows // size**2, seated, ranks.ravel(), rows < 0, no_scores)


def adaptive(rounds, matches, play):
    """The results, and whether it stopped as settled. `play` gives the ranks of some tables."""
    tables, ranks = [], np.zeros((0, rounds.sets, rounds.size, rounds.size), int)
    for number in count(1):
        results = results_of(rounds.bots, tables, ranks)
        left = matches // (rounds.sets * rounds.size) - len(tables)
        if not left or not (drawn := rounds.draw(number, len(tables), results)[:left]):
            break
        tables, ranks = tables + drawn, np.concatenate([ranks, play(drawn)])
    return results, left > 0


class Field:
    """`circle` is in Elo: the most that a bot gains on those in the half circle ahead of it."""

    def __init__(self, number, spread, circle=0, bots=BOTS):
        self.random = np.random.default_rng([number, spread, circle])
        elo, angle = self.random.normal(0, spread, bots), self.random.uniform(0, 2 * np.pi, bots)
        leads = elo[:, None] - elo + circle * np.sin(angle - angle[:, None])
        self.chance = win_chance(leads / ELO)
        self.truth = ELO * fit(1e6 * self.chance * (1 - np.eye(bots)), PRIOR)

    def play(self, tables):
        one, other = np.array(tables).T
        won = self.random.random((len(tables), SETS, 2)) < self.chance[one, other, None, None]
        return np.stack([2 - won, 1 + won], axis=-1)

    def adaptive(self, matches, top):
        return adaptive(AdaptiveRounds(len(self.truth), 2, SETS, top), matches, self.play)

    def round_robin(self, sets):
        games = np.triu(np.full(self.chance.shape, 2 * sets), 1)
        wins = self.random.binomial(games, self.chance)
        return self.marks(fit(wins + (games - wins).T, PRIOR))

    def marks(self, ratings):
        """Whether the top is in the right order, and how many places the mean bot is off."""
        found, true = np.argsort(-ratings), np.argsort(-self.truth)
        return (found[:TOP] == true[:TOP]).all(), abs(found.argsort() - true.argsort()).mean()


def ratings_of(rows):
    return np.array([row.rating for row in sorted(rows, key=lambda row: int(row.bot))])


def covered(rows, truth):
    """For each row, best first. The truth is centred on the same bots as the table."""
    centre = np.mean([truth[int(row.bot)] for row in rows if row.in_centre])
    return [row.low <= truth[int(row.bot)] - centre + 1500 <= row.high for row in rows]


def mean(values, form=".1%"):
    return f"{np.mean(values):{form}} ± {np.std(values, ddof=1) / np.sqrt(len(values)):{form}}"


def compare(contests, spread, top, share, circle=0):
    own, full, short, cover, spent = [], [], [], [], []
    for number in range(contests):
        field = Field(number, spread, circle)
        results, _ = field.adaptive(ROUND_ROBIN // share, top)
        rows = ChosenRanking(results).rows
        own.append(field.marks(ratings_of(rows)))
        cover.append(np.mean(covered(rows, field.truth)))
        spent.append(results.matches)
        for marks, sets in ((full, ROUND_ROBIN_SETS), (short, ROUND_ROBIN_SETS // share)):
            marks.append(np.mean([field.round_robin(sets) for _ in range(ROUND_ROBINS_A_FIELD)], 0))
    column, form = (0, ".1%") if top else (1, ".3f")
    own, full, short = (np.array(marks)[:, column] for marks in (own, full, short))
    print(
        f"{spread} Elo, circle {circle}, {f'top {top} right' if top else 'places off'}, "
        f"{contests} contests: adaptive {mean(own, form)} from {np.mean(spent):,.0f} matches "
        f"(1/{share}); round robin {mean(full, form)}; difference {mean(own - full, form)}; "
        f"round robin of 1/{share} {mean(short, form)}; intervals cover {mean(cover)}"
    )


def settled(contests):
    """Small fields with large budgets, so that most contests do stop early."""
    matches = 10_000
    for bots, spread, circle, top in (
        (8, 200, 0, 3),
        (4, 30, 0, 1),
        (2, 0, 0, 1),
        (8, 100, 200, 3),
    ):
        claims, wrong, spent, warned = 0, 0, 0, 0
        for number in range(contests):
            field = Field(number, spread, circle, bots)
            results, stopped = field.adaptive(matches, top)
            warned += defies_ratings(found := findings(results))
            if stopped:
                best = np.argsort(-found.fitted.strength)[:top]
                lead = (field.truth[:, None] - field.truth).round(6)
                false = found.clear & (found.fitted.leads > 0) & (lead <= 0)
                false |= found.level & (abs(lead) > LEVEL_ELO)
                claims, wrong = claims + 1, wrong + false[best].any()
                spent += results.matches
        print(
            f"{bots} bots, {spread} Elo, circle {circle}, top {top}: {claims} of {contests} "
            f"settled, after {spent / max(claims, 1):,.0f} matches on average; {wrong} wrongly; "
            f"{warned} warned of a circle"
        )


def pool_of(name, players, bots, sets, folder):
    game = real_games.with_options(real_games.built_in(name), players=players, deals=1)
    tables = list(combinations(range(bots), len(game.sides)))
    kept = folder and folder / f"{name}-{players}-{bots}-{sets}.npy"
    if kept and kept.exists():
        return tables, np.load(kept)
    pool = np.array([[real_games.play_set(game, t, n) for n in range(sets)] for t in tables])
    if kept:
        np.save(kept, pool)
    return tables, pool


def real(contests, folder, name, players, bots, sets):
    random, (tables, pool) = np.random.default_rng(1), pool_of(name, players, bots, sets, folder)
    points = np.array(
        [results_of(bots, [t], pool[[n]]).pairs().points() for n, t in enumerate(tables)]
    )
    truth, played = ELO * fit(1e3 * points.sum(axis=0), PRIOR), []

    def play(drawn):
        own = np.array([tables.index(table) for table in drawn])
        played.extend(own)
        return pool[own[:, None], random.integers(sets, size=(len(drawn), SETS))]

    for top in (TOP, None):
        rounds, cover = AdaptiveRounds(bots, len(tables[0]), SETS, top), []
        for _ in range(contests):
            played.clear()
            rows = ChosenRanking(adaptive(rounds, REAL_MATCHES, play)[0]).rows
            own_truth = ELO * fit(1e3 * points[played].sum(axis=0), PRIOR)
            cover.append([np.mean(covered(rows, each)) for each in (own_truth, truth)])
        own, whole = map(mean, np.transpose(cover))
        print(f"{name}, {players} players, top {top}: cover {own} at its tables, {whole} at all")


def speed():
    """The slowest round of a whole stage: the fit, the test for stopping, and the choice."""
    for size, top in ((2, None), (2, TOP), (4, None), (16, None)):
        random, seconds = np.random.default_rng(1), []
        strength = random.normal(0, 200 / ELO, 200)

        class Timed(AdaptiveRounds):
            def draw(self, *arguments, seconds=seconds):
                began = time.process_time()
                tables = super().draw(*arguments)
                seconds.append(time.process_time() - began)
                return tables

        def play(tables, size=size, random=random, strength=strength):
            luck = random.gumbel(size=(len(tables), SETS, size, size))
            return 1 + (-strength[np.array(tables)][:, None, None] - luck).argsort().argsort()

        results, _ = adaptive(Timed(200, size, SETS, top), 40_000 * 2 // size, play)
        print(
            f"200 bots, {size} sides, top {top}, {results.matches:,} matches: the slowest of "
            f"{len(seconds)} rounds took {max(seconds):.2f} s of CPU"
        )


def main():
    parts = {
        "wide": lambda: compare(given.contests or 600, 200, TOP, 10),
        "close": lambda: compare(given.contests or 700, 50, TOP, 5),
        "order": lambda: compare(given.contests or 150, 200, None, 2),
        "circle": lambda: compare(given.contests or 60, 100, TOP, 5, circle=200),
        "settled": lambda: settled(given.contests or 100),
        "real": lambda: [real(given.contests or 150, given.pools, *pool) for pool in POOLS],
        "speed": speed,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(parts)}; by default all")
    parser.add_argument("--contests", type=int)
    parser.add_argument("--pools", type=Path, help="a folder that keeps the pools for next time")
    given = parser.parse_args()
    for part in given.parts or parts:
        parts[part]()
        print(f"{time.process_time():.0f} s of CPU so far", flush=True)


if __name__ == "__main__":
    main()
