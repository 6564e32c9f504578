"""How often a Swiss and a final find the true best bot, beside a round robin.

    python benchmarks/swiss_contests.py [--contests 200] [--spreads 200 50]

Matches are independent draws from the Elo model, two to a set. Every format gets the same fields.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # read as numpy loads

import argparse
import time
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from tournaments.bradley_terry import win_chance
from tournaments.merit import points, strengths
from tournaments.ratings import ELO
from tournaments.results import Floats
from tournaments.round_robin import round_robin
from tournaments.rounds import Round, seeding
from tournaments.swiss import swiss

BOTS = 200
ROUND_ROBIN_SETS = 10
ROUNDS, ROUND_SETS = 10, 10
FINALISTS, FINAL_SETS = 16, 80

Merit = Callable[[Sequence[str], Floats], dict[str, float]]


class Contest:
    def __init__(self, spread: float, number: int) -> None:
        self._random = np.random.default_rng(number)
        self.truth = {f"bot{n}": elo for n, elo in enumerate(self._random.normal(0, spread, BOTS))}
        self.matches = 0

    def play(self, names: Sequence[str], tables: Iterable[Sequence[str]], sets: int) -> Floats:
        place = {name: number for number, name in enumerate(names)}
        one, other = np.array([(place[a], place[b]) for a, b in tables]).T
        strength = np.array([self.truth[name] for name in names]) / ELO
        wins = self._random.binomial(2 * sets, win_chance(strength[one] - strength[other]))
        scored = np.zeros((len(names), len(names)))
        scored[one, other], scored[other, one] = wins, 2 * sets - wins
        self.matches += 2 * sets * len(wins)
        return scored

    def all_play_all(self, names: Sequence[str], sets: int) -> list[str]:
        return seeding(strengths(names, self.play(names, round_robin(names, 2), sets)))

    def swiss(self, merit: Merit) -> list[str]:
        names, scored, rounds = list(self.truth), np.zeros((BOTS, BOTS)), list[Round]()
        for _ in range(ROUNDS):
            rounds.append(swiss(merit(names, scored), 2, rounds))
            scored += self.play(names, rounds[-1].tables, ROUND_SETS)
        return seeding(merit(names, scored))


def measure(spread: float, contests: int, merit: Merit | None) -> str:
    """With no `merit`, the round robin."""
    found, led, qualified, agreement = 0, 0, 0, 0.0
    for number in range(contests):
        contest = Contest(spread, number)
        truth = seeding(contest.truth)
        if merit:
            order = contest.swiss(merit)
            winner = contest.all_play_all(order[:FINALISTS], FINAL_SETS)[0]
        else:
            order = contest.all_play_all(list(contest.truth), ROUND_ROBIN_SETS)
            winner = order[0]
        found += winner == truth[0]
        led += order[0] == truth[0]
        qualified += truth[0] in order[:FINALISTS]
        agreement += len(set(order[:FINALISTS]) & set(truth[:FINALISTS]))
    label = f"Swiss by {merit.__name__}, final" if merit else "round robin"
    return (
        f"{spread:4.0f} Elo  {label:26} {contest.matches:7,} matches  best bot wins "
        f"{found / contests:.1%}; in the first stage it leads {led / contests:.1%}, is in the top "
        f"{FINALISTS} {qualified / contests:.1%}; true top there {agreement / contests:.1f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contests", type=int, default=200)
    parser.add_argument("--spreads", type=float, nargs="+", default=[200, 50])
    given = parser.parse_args()
    for spread in given.spreads:
        for merit in (None, strengths, points):
            print(measure(spread, given.contests, merit), flush=True)
    print(f"{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
