"""The CPU time of a table's parts on a run of 400,000 matches, by each measure.

One real set of a game with no chance is stored for every set of a round robin of 200 bots, so
every table repeats. The same rows with random scores stand for a card game.
"""

import tempfile
import time
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import arena
from arena.runs.folder import reading
from arena.runs.repeats import find_repeats
from tournaments.measure import MEASURES, Measure
from tournaments.points_ranking import ranking_by
from tournaments.results import StoredResults

BOTS, SETS = 200, 10
GAME = Path(__file__).parent.parent / "tests/dilemma.py"


def round_robin():
    tables = np.array(list(combinations(range(BOTS), 2)))
    rows = np.arange(len(tables) * SETS * 4)
    bot, ones = tables[rows // (4 * SETS), (rows + rows // 2) % 2], np.ones(len(rows))
    key = (rows // (4 * SETS) + 1, rows // 4 % SETS + 1, rows // 2 % 2 + 1, rows % 2)
    columns = (rows // 2, rows // 4, bot, ones.astype(int), rows < 0, 30 * ones)
    return StoredResults([*map(str, range(BOTS))], *columns, *key, ones, ones, ones)


def timed(label, work, *arguments):
    began = time.process_time()
    result = work(*arguments)
    print(f"| {label} | {time.process_time() - began:.2f} s |", flush=True)
    return result


def main(folder):
    (bot := folder / "bot.py").write_text("def move(turn):\n    return 0\n")
    arena.run(GAME, [f"a={bot}", f"b={bot}"], sets=SETS, out=folder / "run", jobs=1)
    same = round_robin()
    scores = np.random.default_rng(1).integers(100, size=len(same.bot)).astype(float)
    other = scores.reshape(-1, 2)[:, ::-1].ravel()
    varied = replace(same, score=scores, rank=1 + (other > scores))
    print(f"{same.matches:,} matches")
    with reading(folder / "run") as run:
        tiled = SimpleNamespace(store=run.store, record=lambda k: run.record(k._replace(table=1)))
        assert timed("Repeats, at every table", find_repeats, tiled, same)
        timed("Repeats, with varied scores", find_repeats, tiled, varied)
    for by in MEASURES:
        timed(f"Ranking by {by}", ranking_by, Measure(by), varied)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
