import json
import sqlite3
from collections import defaultdict
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from commanding import strict_json, write

import arena
from tournaments.results import Results
from tournaments.standings import Ranking

COMMON = {"cards": "common", "seed": "s", "options": {"deals": 1}}
REMEMBERS = """
    seen = set()
    def move(turn):
        for event in turn.events:
            if event["do"] == "deal" and event["hand"]:
                assert (hand := tuple(event["hand"])) not in seen
                seen.add(hand)
        return turn.random.choice(turn.legal)
"""


def cards_by_set(run):
    cards = defaultdict(set)
    for record in run.records():
        cards[record["set"]].add(tuple(record["deals"][0]["cards"]))
    return cards


@pytest.fixture
def gauntlet(here):
    write("bot.py", REMEMBERS)

    def run(*names, **more):
        bots = [f"{name}=bot.py" for name in names]
        terms = {"pairing": "gauntlet", "against": ["greedy"], "sets": 3, "out": "r"}
        return arena.run(more.pop("game", "seep"), bots, **COMMON | terms | more)

    return run


@pytest.mark.slow
def test_tables_share_their_cards_and_rating_the_export_gives_the_same_table(gauntlet, in_process):
    run = gauntlet("a", "z")
    cards = cards_by_set(run)
    assert {name: len(deals) for name, deals in cards.items()} == {
        f"stage1s{n}": 1 for n in (1, 2, 3)
    }
    assert len(set.union(*cards.values())) == 3
    assert (run.cards, run.faults, bool(arena.verify("r"))) == ("common", [], True)
    Path("r.csv").write_text(in_process("export", "r", "--format", "csv")[1].out)
    rated = strict_json(in_process("rate", "r.csv", "--format", "json")[1].out)
    assert rated["standings"] == run.to_json()["stages"][0]["standings"]
    with pytest.raises(arena.InputError, match="cards was 'common' and is now 'table'"):
        arena.run(out="r", cards="table")


@pytest.mark.slow
def test_at_a_larger_table_equal_candidates_get_equal_matches_whatever_their_names(gauntlet):
    terms = {"game": "swoop", "options": {"deals": 1, "players": 3}, "sets": 2}
    results = gauntlet("a", "z", against=["greedy", "random"], **terms).results()
    a, z = ([(r["side"], r["score"]) for r in results if r["bot"] == bot] for bot in "az")
    assert a == z and len(set(a)) > 3


@pytest.mark.slow
def test_rounds_share_their_cards_and_stages_do_not(here):
    bots = json.dumps([f"{name}=random" for name in "abcd"])
    stages = "[[stages]]\npairing = 'swiss'\nrounds = 2\nadvance = 2\n[[stages]]\n"
    write("t.toml", f"game = 'seep'\nbots = {bots}\nsets = 1\ncards = 'common'\n{stages}")
    cards = cards_by_set(arena.run("t.toml", options={"deals": 1}, out="r"))
    assert [len(cards[name]) for name in ("stage1s1", "stage2s1")] == [1, 1]
    assert cards["stage1s1"] != cards["stage2s1"] and arena.verify("r")


@pytest.mark.slow
def test_no_cards_are_published_while_another_table_has_them_to_play(gauntlet, in_process):
    write("crash.py", "def move(turn): raise ValueError")
    gauntlet("a", "z", against=["crash.py"], sets=1)
    with closing(sqlite3.connect("r/arena.sqlite")) as database, database:
        for table in ("matches", "results", "faults"):
            database.execute(f"DELETE FROM {table} WHERE table_id = 2")
        database.execute("DELETE FROM notes WHERE name = 'digest'")
    assert "still to be played again" in in_process("replay", "r", "t1s1r1")[1].err
    in_process("report", "r", "--out", "site")
    assert not Path("site/replays").exists()
    assert json.loads(Path("site/data/results.json").read_text())["faults"][0]["match"] is None
    arena.run(out="r")
    assert "still to be played" not in in_process("replay", "r", "t1s1r1")[1].err
    in_process("report", "r", "--out", "site")
    assert list(Path("site/replays").iterdir())


@pytest.mark.slow
def test_a_late_entry_gets_the_same_cards_unless_they_have_been_revealed(gauntlet):
    gauntlet("a", sets=1)
    events = []
    assert len(*cards_by_set(gauntlet("a", "b", sets=1, progress=events.append)).values()) == 1
    assert any("gets the cards of the earlier matches" in str(event) for event in events)
    arena.verify("r", reveal_seed=True)
    with pytest.raises(arena.InputError, match="c would be added, but the seed of its common"):
        gauntlet("a", "b", "c", sets=1)


@pytest.mark.slow
def test_intervals_hold_when_luck_is_shared_between_tables():
    """Eight equal candidates, whom the same deals suit, against an opponent of their strength."""
    random, sets, bots = np.random.default_rng(1), 40, 8
    names, covered, by_table = [*"abcdefgh", "z"], 0, 0
    for _ in range(200):
        won = (
            random.random((1, sets, 1)) + 0.2 * random.normal(size=(bots, sets, 2)) > 0.5
        ).ravel()
        match = np.arange(len(won)).repeat(2)
        bot = np.where(np.arange(len(match)) % 2, bots, match // (2 * sets))
        rank = np.column_stack([2 - won, 1 + won]).ravel()
        results = Results(names, match, match // 2 % sets, bot, rank, rank < 0, rank * 0.0)
        for shared in (True, False):
            rows = Ranking(results if shared else replace(results, set=match // 2)).rows
            holds = next(row.low <= 1500 <= row.high for row in rows if row.bot == "z")
            covered, by_table = covered + holds * shared, by_table + holds * (not shared)
    assert 184 <= covered <= 198 and by_table < 160
