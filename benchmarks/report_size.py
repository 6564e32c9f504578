"""Measures `arena report` and `arena replay` on a large synthetic run of Seep.

    python benchmarks/report_size.py [--bots 200] [--matches 400000] [--keep FOLDER]

A few real matches are stored again and again under other names, the stronger bot mostly winning.
"""

import argparse
import math
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from arena.execution.batch import side_outcomes
from arena.games.base import Move
from arena.options import Given
from arena.referee.function_seat import FunctionSeat
from arena.referee.record import Record
from arena.referee.referee import Referee, Terms
from arena.runs.folder import writing
from arena.runs.seeds import seed_hash
from arena.settings.request import Request, settle
from protocol.player import Turn
from tournaments.outcomes import MatchKey, Outcome
from tournaments.round_robin import round_robin


def any_move(turn: Turn) -> Move:
    return dict(turn.random.choice(turn.legal))


def real_matches(terms: Terms, number: int) -> list[list[Record]]:
    """By the side that won."""
    records = [
        Referee(terms, bytes([n]), ["", ""], [FunctionSeat(any_move) for _ in "ab"]).play()
        for n in range(number)
    ]
    return [[record for record in records if record.ranks[side] == 1] for side in (0, 1)]


def make_run(
    folder: Path,
    bots: int,
    matches: int,
    real: int = 60,
    one_deal: bool = False,
    name: str = "entry",
) -> int:
    """The number of matches stored, which is rounded up to whole sets at every table."""
    sets = math.ceil(matches / (bots * (bots - 1)))
    request = Request({"game": Given("seep", ""), "sets": Given(sets, "")})
    if one_deal:  # six times quicker to make
        request.options["deals"] = Given(1, "")
    settings, chance = settle(request, bots), random.Random(1)
    won_by = real_matches(settings.terms, real)
    with writing(folder) as run, run.store.transaction():
        store = run.store
        store.create_schema()
        store.save_settings(settings.stored())
        store.add_seed("synthetic", seed_hash("synthetic"))
        names = [f"{name}-{number:03}" for number in range(bots)]
        ids = [store.add_bot(name, sha256(name.encode()).hexdigest()) for name in names]
        store.add_tables(round_robin(ids, 2))
        store.log("made up by benchmarks/report_size.py")
        entered, strength = store.bots(), {bot: math.exp(chance.gauss(0, 1)) for bot in ids}
        for table in store.tables():
            for rotation, order in enumerate((table.bots, table.bots[::-1]), 1):
                seated = [entered[bot] for bot in order]
                for number in range(1, sets + 1):
                    (choices,) = chance.choices(won_by, [strength[bot] for bot in order])
                    record = replace(chance.choice(choices), bots=[bot.name for bot in seated])
                    key, sides = MatchKey(table.id, number, rotation), side_outcomes(record, seated)
                    store.add_outcomes([Outcome(key, sides, record.pack())], seed_id=1)
        return store.count_matches()


def measure(*words: str | Path) -> str:
    began = time.perf_counter()
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run([sys.executable, "-m", "arena", *words], check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return f"{time.perf_counter() - began:.1f} s ({cpu:.1f} s of CPU)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=200)
    parser.add_argument("--matches", type=int, default=400_000)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the run and the site in")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = arguments.keep or Path(scratch)
        run, site = folder / "run", folder / "site"
        matches = make_run(run, arguments.bots, arguments.matches)
        print(f"{arguments.bots} bots, {matches:,} matches")
        print("list of one bot's matches:", measure("replay", run, "--bot", "entry-000"))
        print("list of all matches:", measure("replay", run))
        print("report:", measure("report", run, "--out", site))
        sizes: Counter[str] = Counter()
        for path in site.rglob("*.*"):
            sizes[path.relative_to(site).parts[0]] += path.stat().st_size
        for part, size in [*sizes.most_common(5), ("in all", sizes.total())]:
            print(f"  {part}: {size / 10**6:.2f} MB")
        print("private folders:", measure("report", run, "--private", folder / "private"))
        size = sum(path.stat().st_size for path in (folder / "private").rglob("*.*"))
        print(f"  in all: {size / 10**6:.0f} MB")


if __name__ == "__main__":
    main()
