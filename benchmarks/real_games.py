"""Checks the statistics on real games: coverage, `compare`'s errors, and what duplicate sets save.

The real referee plays a pool of sets between greedy bots that move at random some of the time.
Contests are drawn from that pool with replacement, so the pool's own ratings are their long run.
"""

import math
import sys
import time
from itertools import combinations
from pathlib import Path

import numpy as np

import sample_bots
from arena.games.catalogue import built_in
from arena.games.chance import Chance, derive
from arena.games.setup import with_options
from arena.referee.function_seat import FunctionSeat
from arena.referee.referee import Referee, Terms
from tournaments.results import Results
from tournaments.sequential import Hypotheses, sequential_test, set_score
from tournaments.standings import standings

sys.path.append(str(Path(sample_bots.__file__).parent / "greedy"))
import saskop_tips
import seep_tips
import shedding_tips

TIPS = {"seep": seep_tips, "saskop": saskop_tips, "swoop": shedding_tips, "sweep": shedding_tips}
BLUNDERS = (0.0, 0.1, 0.2, 0.3)
# The game, its players, the bots, and the sets in the pool at each table.
POOLS = (
    ("seep", 2, 3, 400),
    ("saskop", 4, 3, 400),
    ("swoop", 2, 3, 600),
    ("sweep", 2, 3, 600),
    ("sweep", 4, 4, 400),
)
WHOLE_MATCH_SETS = 200
CONTESTS, CONTEST_SETS = 1000, 25
TESTS, TEST_ELO = 300, 50
random = np.random.default_rng(1)


def seat_for(game, bot):
    def move(turn):
        if turn.random.random() < BLUNDERS[bot]:
            return turn.random.choice(turn.legal)
        return TIPS[game.name].choose(turn)

    return FunctionSeat(move)


def play_set(game, table, number):
    """Each rotation's ranks, in the order of `table`."""
    seed = derive(b"real games", game.name, number, *table)
    order, ranks = Chance(seed, "order").shuffled(list(table)), []
    for rotation in range(len(table)):
        bots = order[rotation:] + order[:rotation]
        seats = {s: seat_for(game, b) for b, own in zip(bots, game.sides, strict=True) for s in own}
        names = [str(bot) for bot in bots]
        record = Referee(Terms(game), seed, names, [seats[s] for s in sorted(seats)]).play()
        assert not record.faults, record.faults
        ranks.append([record.ranks[bots.index(bot)] for bot in table])
    return ranks


def rated(tables, ranks):
    """`ranks` is by table, set, rotation and bot."""
    size, rows = ranks.shape[-1], np.arange(ranks.size)
    bots = np.broadcast_to(np.array(tables)[:, None, None], ranks.shape).ravel()
    names = [str(bot) for bot in range(bots.max() + 1)]
    results = Results(
        names,
        rows // size,
        rows // size**2,
        bots,
        ranks.ravel(),
        rows < 0,
        np.full(len(rows), np.nan),
    )
    return {row.bot: row for row in standings(results)}


def coverage(tables, pool):
    truth, covered = rated(tables, np.tile(pool, (1, 20, 1, 1))), []  # tiled, to drown the prior
    for _ in range(CONTESTS):
        drawn = np.array([random.choice(sets, CONTEST_SETS) for sets in pool])
        rows = rated(tables, drawn).values()
        covered += [row.low <= truth[row.bot].rating <= row.high for row in rows]
    return np.mean(covered)


def error_rates(sets):
    """How often the test says "better" when the lead is elo0, and "not better" when it is elo1."""
    scores = [set_score(ranks[:2] for ranks in matches) for matches in sets.tolist()]
    lead = 400 * math.log10(np.mean(scores) / (1 - np.mean(scores)))

    def share(verdict, hypotheses):
        draws = (random.choice(scores, 5000).tolist() for _ in range(TESTS))
        return np.mean([[*sequential_test(d, hypotheses)][-1].verdict == verdict for d in draws])

    alpha = share("better", Hypotheses(lead, lead + TEST_ELO))
    return lead, alpha, share("not better", Hypotheses(lead - TEST_ELO, lead))


def saving(pool):
    """The variance of a set's score if its matches had independent deals, over what it is."""
    scores = (np.sign(pool[..., 1] - pool[..., 0]) + 1) / 2

    def ratio(some):
        return some.var(axis=(1, 2)).sum() / some.shape[2] / some.mean(axis=2).var(axis=1).sum()

    again = [ratio(np.array([random.choice(s, len(s)) for s in scores])) for _ in range(1000)]
    low, high = np.percentile(again, [2.5, 97.5])
    return f"{ratio(scores):.2f} ({low:.2f} to {high:.2f})"


def main():
    print("| Game | Sets | Covered | Lead | Wrongly better | Wrongly not better | Saving |")
    for name, players, bots, sets in POOLS:
        game = with_options(built_in(name), players=players, deals=1)
        tables = list(combinations(range(bots), len(game.sides)))
        pool = np.array([[play_set(game, table, n) for n in range(sets)] for table in tables])
        lead, alpha, beta = error_rates(pool[0])
        print(
            f"| {name}, {players} players | {sets * len(tables):,} | {coverage(tables, pool):.1%} "
            f"| {lead:.0f} | {alpha:.1%} | {beta:.1%} | {saving(pool)} |",
            flush=True,
        )
    print("| Game | Sets of whole matches | Saving |")
    for name, players, *_ in POOLS[:4]:
        game = with_options(built_in(name), players=players)
        pool = np.array([[play_set(game, (0, 1), n) for n in range(WHOLE_MATCH_SETS)]])
        print(f"| {name} | {WHOLE_MATCH_SETS} | {saving(pool)} |", flush=True)
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
