"""`arena report --anonymous`: nothing follows the real names, or their order."""

import csv
import re
import runpy
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from browsing import alter, anything, everything_in
from commanding import ONE_DEAL, ROOT, arena, strict_json, unpack

from arena.execution.batch import side_outcomes
from arena.options import Given
from arena.referee.function_seat import FunctionSeat
from arena.referee.referee import Referee
from arena.reports.web.site.naming import Pseudonyms
from arena.reports.web.site.publication import faults_to_show
from arena.runs.folder import reading, writing
from arena.runs.seeds import seed_hash
from arena.settings.request import Request, settle
from tournaments.outcomes import MatchKey, Outcome
from tournaments.round_robin import round_robin

make_run = runpy.run_path(str(ROOT / "benchmarks/report_size.py"))["make_run"]


@pytest.fixture
def anonymous(command):
    def publish(*words):
        printed = command("report", "run", "--out", "site", "--anonymous", "--key", "k.csv", *words)
        rows = csv.DictReader(Path("k.csv").read_text().splitlines())
        real = {row["pseudonym"]: row["bot"] for row in rows}
        return strict_json(Path("site/data/results.json").read_text()), real, printed.err

    return publish


def unplay(run, which):
    for table in ("matches", "results", "faults"):
        alter(run, f"DELETE FROM {table} WHERE {which}")


@pytest.mark.slow
def test_a_late_entry_and_short_names_leave_no_trace(here, anonymous):
    words = ("run", "seep", "1=random", "bubble=random", *ONE_DEAL, "--sets", 1, "--out", "run")
    arena(*words)
    arena(*words[:4], "latecomer=greedy", *words[4:])
    data, _, _ = anonymous()
    with reading(here / "run") as stored:
        telltales = [
            stored.store.state().digest[:8],
            *(at[:10] for at, _ in stored.store.history()),
        ]
    text = everything_in(here / "site")
    assert not [word for word in (*telltales, "latecomer", "bubble") if word in text]
    assert data["history"] == [] and "Made with arena 0." in text


def test_an_unfinished_run_gives_every_bot_the_same_count(here, anonymous, command):
    make_run(here / "run", bots=5, matches=60, real=6, one_deal=True)
    unplay(here / "run", "set_number = 3 AND table_id > 3 OR set_number = 2 AND table_id = 10")
    alter(here / "run", "INSERT INTO faults VALUES (1, 3, 1, 1, 'crash', 1)")
    before = (here / "run/arena.sqlite").read_bytes()
    data, _, said = anonymous("--replays", 0)
    assert {row["matches"] for row in data["standings"]} == {8} and data["matches"] == 20
    assert {m["wins"] + m["draws"] + m["losses"] for m in data["head_to_head"]} == {2}
    assert data["faults"] == [] and "every table has played" in said
    assert (here / "run/arena.sqlite").read_bytes() == before


def test_pools_of_one_size_are_numbered_by_pseudonym(here, anonymous):
    make_run(here / "run", bots=8, matches=1, real=6, one_deal=True)
    pairs = "('[1, 2]', '[3, 4]', '[5, 6]', '[7, 8]')"
    alter(here / "run", f"UPDATE tables SET active = bots IN {pairs}")
    data, real, _ = anonymous("--replays", 0)
    rows = data["standings"]
    assert [row["pool"] for row in rows] == [1, 1, 2, 2, 3, 3, 4, 4]
    firsts = [
        min(one["bot"], other["bot"]) for one, other in zip(rows[::2], rows[1::2], strict=True)
    ]
    assert firsts == sorted(firsts) != sorted(firsts, key=real.get)


def test_the_fault_on_show_is_not_always_against_the_first_name(run):
    tables = set()
    for seed in "abcdefgh":
        alter(run, f"UPDATE seeds SET secret = '{seed}'; UPDATE bots SET digest = id")
        with reading(run) as stored:
            tables |= {
                key.table for key in faults_to_show(stored, Pseudonyms(stored.store)).values()
            }
    assert len(tables) == 2


def test_a_revealed_seed_is_warned_of(run, anonymous):
    alter(run, "UPDATE seeds SET revealed = 1")
    assert "--replays 0" in anonymous("--replays", 1)[2]
    assert "revealed" not in anonymous("--replays", 0)[2]


def make_ring(folder):
    """Ten bots at tables of three, which is too many for every combination."""
    request = Request({"game": Given("swoop", ""), "sets": Given(1, "")})
    request.options.update(players=Given(3, ""), deals=Given(1, ""))
    settings, seats = settle(request, 10), [FunctionSeat(anything) for _ in range(3)]
    played = Referee(settings.terms, b"seed", ["", "", ""], seats).play()
    with writing(folder) as run, run.store.transaction():
        store = run.store
        store.create_schema()
        store.save_settings(settings.stored())
        store.add_seed("ring", seed_hash("ring"))
        store.add_tables(round_robin([store.add_bot(f"entry{n}", f"{n}") for n in range(10)], 3))
        for table, turn in product(store.tables(), range(3)):
            bots = [store.bots()[bot] for bot in table.bots[turn:] + table.bots[:turn]]
            record = replace(played, bots=[bot.name for bot in bots])
            key = MatchKey(table.id, 1, turn + 1)
            store.add_outcomes([Outcome(key, side_outcomes(record, bots), record.pack())], 1)


@pytest.mark.slow
def test_tables_that_follow_the_names_are_not_shown(here, anonymous):
    make_ring(here / "run")
    data, real, said = anonymous("--private", "private", "--replays", 1)
    assert data["head_to_head"] == [] and not (here / "site/replays").exists()
    assert "who met whom" in said
    text = everything_in(here / "private/entry0")
    assert [real[name] for name in real if name in text] == ["entry0"] and "Opponent 2" in text


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["changed", "comparison", "cup", "cup-stopped", "gauntlet"])
def test_every_kind_of_stored_run_can_be_reported(here, anonymous, kind):
    unpack(ROOT / "tests/data/runs/format-1-kinds.tar.xz")
    Path(kind).rename("run")
    data, real, _ = anonymous("--replays", 0, "--private", "private")
    assert len(data["standings"]) == len(list(Path("private").glob("*/index.html"))) > 1
    published = everything_in(here / "site/data") + everything_in(here / "site/bots")
    published += (here / "site/index.html").read_text()
    for name in real.values():  # some are words, such as `first`
        assert not re.search(f'<bdi>{name}<|[ ,]"?{name}[",.]|^{name},', published, re.M)
