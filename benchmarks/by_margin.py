"""Checks `--by margin` and `--by score` on real games: errors, sets saved, and coverage.

The real referee plays pools of one-deal sets between the bots of `real_games.py`. To save CPU,
tests and contests are resampled from those pools with replacement, so a pool is their long run.
Give a folder to keep the pools in, and a second run plays nothing.
"""

import math
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from real_games import seat_for

from arena.games.catalogue import built_in
from arena.games.chance import derive
from arena.games.setup import with_options
from arena.referee.referee import Referee, Terms
from tournaments.margin_test import MarginTest, share_of_margin
from tournaments.measure import Measure
from tournaments.points_ranking import PointsRanking
from tournaments.results import Results
from tournaments.sequential import Hypotheses, MarginHypotheses, sequential_test

GAMES = {"seep": 2, "saskop": 4, "swoop": 2, "sweep": 2}
POOL_SETS = {(0, 1): 3000, (0, 2): 200, (1, 2): 200}
WINS_TESTS, MARGIN_TESTS, DEFAULT_TESTS = 300, 800, 200
CONTESTS, CONTEST_SETS = 300, 25
random = np.random.default_rng(1)


def play_set(game, table, number):
    """By rotation: the ranks and the scores of the table's two bots."""
    seed, matches = derive(b"margins", game.name, number, *table), []
    for bots in (table, table[::-1]):
        seats = {s: seat_for(game, b) for b, own in zip(bots, game.sides, strict=True) for s in own}
        names = [str(bot) for bot in bots]
        record = Referee(Terms(game), seed, names, [seats[s] for s in sorted(seats)]).play()
        assert not record.faults, record.faults
        sides = [bots.index(bot) for bot in table]
        matches.append([[each[side] for side in sides] for each in (record.ranks, record.scores)])
    return matches


def pool_of(game, table, sets, folder):
    """By set, rotation, rank or score, and bot."""
    path = folder / f"{game.name}-{table[0]}-{table[1]}-{sets}.npy"
    if not path.exists():
        np.save(path, [play_set(game, table, number) for number in range(sets)])
    return np.load(path)


def endless(pool):
    while True:
        yield from random.choice(pool, 100).tolist()


def by_wins(scores, hypotheses):
    *_, step = sequential_test(endless(scores), hypotheses)
    return step.verdict, step.sets


def by_margin(leads, hypotheses):
    test, sets = MarginTest(hypotheses), endless(leads)
    while test.verdict == "inconclusive":
        test.add(next(sets))
    return test.verdict, test.sets


def errors_and_sets(test, level, ahead, hypotheses, tests):
    """How often `level` is called better, and `ahead` is not; and the mean of the sets taken."""
    equal, unequal = ([test(pool, hypotheses) for _ in range(tests)] for pool in (level, ahead))
    alpha = np.mean([verdict == "better" for verdict, _ in equal])
    beta = np.mean([verdict != "better" for verdict, _ in unequal])
    return f"{alpha:.1%}, {beta:.1%}", np.mean([sets for _, sets in equal + unequal])


def comparisons(pool, sign):
    """The same question both ways: is the new bot this pool's better one, or an equal one?

    Equal bots are the pool together with its mirror image, in which the two have changed names.
    """
    scores = ((np.sign(pool[:, :, 0, 1] - pool[:, :, 0, 0]) + 1) / 2).mean(axis=1)
    leads = sign * (pool[:, :, 1, 0] - pool[:, :, 1, 1])
    level, lead = np.concatenate([leads, -leads]), leads.mean()
    elo = 400 * math.log10(scores.mean() / (1 - scores.mean()))
    even = np.concatenate([scores, 1 - scores])
    wins, most = errors_and_sets(by_wins, even, scores, Hypotheses(0, elo), WINS_TESTS)
    in_points = MarginHypotheses(margin0=0, margin1=lead)
    margin, fewer = errors_and_sets(by_margin, level, leads, in_points, MARGIN_TESTS)
    # With the default bounds, the lead is moved to just what the upper one is worth.
    share, centred = share_of_margin(Hypotheses.elo1), leads - lead
    ahead = centred + centred.std() * share / math.sqrt(1 - share**2)
    default, sets = errors_and_sets(by_margin, centred, ahead, MarginHypotheses(), DEFAULT_TESTS)
    limit = (lead / leads.mean(axis=1).std() * scores.std() / (scores.mean() - 0.5)) ** 2
    return (
        f"{elo:.0f} Elo, {lead:.2f} points | {wins} | {margin} | {most:.0f} | {fewer:.0f} "
        f"| {most / fewer:.2f} | {limit:.2f} | {default} | {sets:.0f}"
    )


def points(pools, measure):
    sides = np.concatenate(pools)
    rank, score = sides[:, :, 0].ravel(), sides[:, :, 1].ravel().astype(float)
    bots = np.concatenate([np.tile(t, 2 * len(p)) for t, p in zip(POOL_SETS, pools, strict=True)])
    rows = np.arange(len(bots))
    results = Results("012", rows // 2, rows // 4, bots, rank, rows < 0, score)
    return {row.bot: row.points for row in PointsRanking(results, measure).rows}


def coverage(pools, measure):
    pools, covered = [pool[: min(POOL_SETS.values())] for pool in pools], []
    truth = points(pools, measure)
    for _ in range(CONTESTS):
        drawn = points([random.choice(pool, CONTEST_SETS) for pool in pools], measure)
        covered += [own.low <= truth[bot].value <= own.high for bot, own in drawn.items()]
    return f"{np.mean(covered):.1%}"


def main(folder):
    print(
        "| Game | True lead | Errors by wins | by margin | Sets by wins | by margin | Ratio "
        "| Limit | Errors at the default bounds | Sets | Margins covered | Scores covered |"
    )
    for name, players in GAMES.items():
        game = with_options(built_in(name), players=players, deals=1)
        pools = [pool_of(game, table, sets, folder) for table, sets in POOL_SETS.items()]
        measures = [Measure(by, game.lowest_wins) for by in ("margin", "score")]
        covered = " | ".join(coverage(pools, measure) for measure in measures)
        print(f"| {name} | {comparisons(pools[0], measures[0].sign)} | {covered} |", flush=True)
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1] if sys.argv[1:] else scratch))
