"""A table's result depends on that table alone, and every bot gets its share of tables."""

import random
from collections import Counter
from itertools import combinations

import pytest
from commanding import write

import arena
from tournaments.round_robin import added_tables, round_robin, tables_to_balance

BOTS = {
    "builder": 'def move(turn):\n    return max(turn.legal, key=lambda m: m["do"] == "build")',
    "plain": 'def move(turn):\n    return min(turn.legal, key=lambda m: m["do"] == "build")',
    "picky": """
        import time
        def move(turn):
            if any(e["do"] == "build" and e["seat"] != turn.seat for e in turn.events):
                time.sleep(20)
            return 0
    """,
    "hangs": "import time\ndef move(turn): time.sleep(20)",
    "flaky": "def move(turn):\n    assert turn.random.random() > 0.03\n    return 0",
    "cheats": "def move(turn): return 0 if turn.random.random() > 0.03 else -1",
    "dead": "raise SystemExit(3)",
}
TERMS = {"options": {"deals": 1}, "move_ms": 700, "bank_ms": 0, "sandbox": "off"}


def results_by_pair(names, sets, **more):
    bots = [write(f"{name}.py", BOTS[name]) for name in names]
    head = f"game = 'seep'\nsets = {sets}\n[limits]\ngive_up_after = 1\n"
    pairs = {}
    for record in arena.run(write("t.toml", head), bots, **TERMS, **more).records():
        faults = [(fault["seat"], fault["kind"]) for fault in record["faults"]]
        pairs.setdefault(frozenset(record["bots"]), []).append((record["ranks"], faults))
    return pairs


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_two_bots_results_are_the_same_with_and_without_others_at_any_jobs(here, seed):
    chooser = random.Random(seed)
    names = ["builder", "picky", "plain"] if seed == 0 else ["dead", "hangs", "flaky", "cheats"]
    whole = results_by_pair(names, 3, seed=seed, jobs=1)
    assert any(faults for matches in whole.values() for _, faults in matches)
    assert results_by_pair(names, 3, seed=seed, jobs=2) == whole
    for pair in chooser.sample(list(combinations(names, 2)), 3):
        assert results_by_pair(pair, 3, seed=seed, jobs=2) == {
            frozenset(pair): whole[frozenset(pair)]
        }


@pytest.mark.slow
def test_a_bot_that_never_starts_is_seldom_tried_again(here):
    bots = [write("a.py", BOTS["dead"]), *(f"{name}=random" for name in "bcde")]
    terms = {"pairing": "gauntlet", "against": ["a"], "options": {"deals": 1}, "sandbox": "off"}
    run = arena.run("seep", bots, sets=10, jobs=1, **terms)
    reasons = [record["faults"][0]["reason"] for record in run.records()]
    assert run.standings[-1].faults == {"start": 80}
    # Seven tries in each of the two batches that were out before any was back; three in two others.
    assert sum(not reason.startswith("sat this match out") for reason in reasons) == 2 * 7 + 2 * 3


@pytest.mark.parametrize("seed", range(30))
def test_after_any_changes_of_field_every_bot_has_nearly_its_due(seed):
    chooser = random.Random(seed)
    size = chooser.randint(3, 8)
    bots = list(range(chooser.randint(size + 3, 30)))
    tables = list(round_robin(bots, size))
    for newcomer in range(100, 103):
        if chooser.random() < 0.3:
            tables += added_tables(newcomer, bots, size)
            bots.append(newcomer)
        else:
            bots = sorted(chooser.sample(bots, max(size, len(bots) - chooser.randint(1, 3))))
            tables = [table for table in tables if set(table) <= set(bots)]
        tables += tables_to_balance(bots, size, tables)
        has = Counter(bot for table in tables for bot in table)
        due = len(list(round_robin(bots, size))) * size // len(bots)
        assert min(has[bot] for bot in bots) >= 0.9 * max(due, *has.values())
        assert len({frozenset(table) for table in tables}) == len(tables)


def test_one_withdrawal_from_a_large_field_adds_nothing():
    tables = [table for table in round_robin(range(100), 4) if 0 not in table]
    assert tables_to_balance(range(1, 100), 4, tables) == []


def test_withdrawals_leave_the_rest_a_balanced_schedule(here):
    def stop(event):
        if isinstance(event, arena.Progress):
            raise KeyboardInterrupt

    bots, terms = [f"{name}=random" for name in "abcdefghijkl"], {"sandbox": "off", "out": "r"}
    for more in ({}, {"withdraw": list("abc")}):
        with pytest.raises(KeyboardInterrupt):
            arena.run("swoop", bots, options={"players": 6}, sets=1, progress=stop, **terms, **more)
    assert arena.open_run("r").planned == 84 * 6  # every six of the nine
    assert arena.verify("r")
