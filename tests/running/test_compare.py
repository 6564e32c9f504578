from pathlib import Path
from statistics import fmean

import pytest
from commanding import ONE_DEAL, arena, strict_json, write

from arena.api.trust import stored_settings
from arena.checking.verification import verify_run
from arena.runs.comparing import in_order
from arena.runs.folder import reading, writing
from tournaments.outcomes import MatchKey, Outcome

WIDE = ("--elo1", 100, "--seed", 1, *ONE_DEAL)
CRASH = "def move(turn): raise ValueError('oops')"


def compare(*words, status):
    return strict_json(arena("compare", *words, "--format", "json", status=status).stdout)


def verified_records(folder):
    with reading(Path(folder)) as run:
        assert all(check.passed for check in verify_run(run, stored_settings(run), None, None))
        return dict(run.records())


@pytest.mark.slow
def test_a_comparison_that_is_taken_further_ends_as_an_unbroken_one_at_any_jobs(refused):
    words = ("sweep", "greedy", "random", *WIDE)
    whole = compare(*words, "--jobs", 2, "--out", "whole", status=0)
    assert (whole["verdict"], whole["matches"]) == ("better", 2 * whole["sets"])
    assert whole["llr"] > whole["llr_limits"][1]

    text = arena("compare", *words, "--max-sets", 3, "--out", "r", status=1).stdout
    assert "Verdict: inconclusive" in text
    assert "arena compare --out r --max-sets 6" in text
    assert "elo1 was 100.0 and is now 50.0" in refused("compare", "--out", "r", "--elo1", 50)
    assert "arena compare --out r" in refused("run", "--out", "r")
    assert "keeps its bots" in refused("compare", *words[:2], "random=greedy", *WIDE, "--out", "r")
    resumed = compare("--out", "r", "--max-sets", 500, "--jobs", 1, status=0)
    for key in ("sets", "llr", "elo", "low", "high", "margin"):
        assert resumed[key] == whole[key]

    # In Sweep the lowest score wins, and the margin is still in the better bot's favour.
    records = verified_records("r")
    leads = {
        str(key): r.scores[r.bots.index("random")] - r.scores[r.bots.index("greedy")]
        for key, r in records.items()
    }
    assert 0 < whole["margin"] == round(fmean(leads.values()), 1)
    worst = resumed["worst"][0]
    assert worst["command"] == f"arena replay r {worst['match']}"
    assert leads[worst["match"]] == min(leads[f"{worst['set']}r{n}"] for n in (1, 2))
    assert [each["score"] for each in whole["worst"]] == sorted(w["score"] for w in whole["worst"])


@pytest.mark.slow
def test_identical_bots_at_a_table_of_three_are_not_better(here):
    words = ("sweep", "new=greedy", "greedy", "--option", "players=3", *WIDE, "--out", "r")
    result = compare(*words, "--max-sets", 25, status=1)
    assert (result["verdict"], result["elo"]) == ("not better", 0)
    assert result["low"] < 0 < result["high"]
    for record in verified_records("r").values():
        assert sorted(record.bots) == ["greedy", "greedy#2", "new"]


@pytest.mark.slow
def test_a_shut_out_stops_and_shows_its_faults(here):
    words = ("seep", write("bad.py", CRASH), "random", "--elo1", 400, "--jobs", 1)
    text = arena("compare", *words, status=1).stdout
    for words in ("Verdict: not better", "biased", "ValueError: oops", "arena replay runs/seep-"):
        assert words in text


@pytest.mark.slow
def test_two_bots_that_never_start_are_given_up(here):
    for name in "ab":
        write(f"{name}/bot.toml", 'build = ["false"]\nrun = ["./bot"]')
    result = compare("seep", "a", "b", "--out", "r", status=1)
    assert (result["verdict"], result["abandoned"], result["elo"]) == ("inconclusive", True, None)
    assert len(verified_records("r")) == 20


def test_sets_are_taken_in_the_order_of_the_schedule_and_stored_only_when_taken(here):
    batches = [[(3, 1), (4, 1)], [(3, 2), (4, 2)], [(1, 2), (2, 2)], [(1, 1), (2, 1)]]
    played = ([Outcome(MatchKey(1, *key), [], b"") for key in batch] for batch in batches)
    with writing(Path("r")) as run:
        run.store.create_schema()
        run.store.add_seed("", "")
        sets = in_order(run.store, played, done=0, size=2)
        assert [min(next(sets)).set for _ in range(3)] == [1, 2, 3]
        assert len(list(run.store.stored_matches())) == 6


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "Name a game and two bots"),
        ("seep greedy", "Name two bots"),
        ("seep greedy random random", "Name two bots"),
        ("seep greedy random --elo0 30", "--elo0 (30) must be below --elo1 (20)"),
        ("seep greedy random --elo1 nan", "--elo1: elo1 must be a number"),
        ("seep greedy random --alpha 5", "--alpha: alpha must be a number from 0.0001 to 0.49"),
        ("seep greedy random --max-sets 0", "--max-sets: sets must be a whole number"),
    ],
)
def test_a_bad_comparison(refused, command, words):
    assert words in refused("compare", *command.split())
    assert not Path("runs").exists()
