from pathlib import Path

import pytest
from commanding import strict_json, write

import arena

BOTS = ["greedy", "random", "twin=random"]
QUICK = {"options": {"deals": 1}, "seed": "s"}
ADAPTIVE = ("run", "seep", *BOTS, "--pairing", "adaptive")


@pytest.mark.parametrize(
    ("words", "error"),
    [
        (ADAPTIVE, "needs a budget. Give one, as in --matches"),
        ((*ADAPTIVE, "--matches", 59), "at least 60 matches"),
        ((*ADAPTIVE, "--matches", "many"), "--matches"),
        ((*ADAPTIVE, "--matches", 99, "--top", 0), "--top"),
        ((*ADAPTIVE, "--matches", 99, "--rounds", 2), "this is an adaptive stage"),
        ((*ADAPTIVE[:-2], "--top", 2), "use --pairing adaptive"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(refused, words, error):
    assert error in refused(*words, "--out", "r")
    assert not Path("r").exists()


def test_a_later_stages_budget_is_checked_at_the_start(refused):
    stages = '[[stages]]\nadvance = 2\n[[stages]]\npairing = "adaptive"\nmatches = 29'
    write("t.toml", f'game = "seep"\nbots = {BOTS}\n{stages}')
    assert "Stage 2: 2 bots need a budget of at least 30 matches" in refused("run", "t.toml")


@pytest.mark.slow
@pytest.mark.parametrize("cards", ["table", "common"])
def test_an_extended_run_equals_a_longer_one_and_verifies(in_process, cards):
    terms = {**QUICK, "pairing": "adaptive", "sets": 1, "top": 1, "cards": cards}
    longer = arena.run("seep", BOTS, matches=20, jobs=2, out="longer", **terms)
    arena.run("seep", BOTS, matches=14, jobs=1, out="r", **terms)
    with pytest.raises(arena.InputError, match="matches was 14 and is now 12"):
        arena.run(out="r", matches=12)
    run = arena.run(out="r", matches=20)
    assert list(run.results()) == list(longer.results())
    assert (run.matches, run.stages[0].budget.stopped) == (20, "budget")
    assert arena.verify("r")
    assert "It stopped at its budget of 20 matches" in in_process("table", "r")[1].out
    Path("r.csv").write_text(in_process("export", "r", "--format", "csv")[1].out)
    rated = strict_json(in_process("rate", "r.csv", "--format", "json")[1].out)
    assert rated["standings"] == run.to_json()["stages"][0]["standings"]


@pytest.mark.slow
def test_a_settled_stage_says_so_and_hands_on_its_best(in_process):
    write("broken.py", "def move(turn):\n    raise ValueError\n")
    stages = '[[stages]]\npairing = "adaptive"\nmatches = 5000\nadvance = 2\n[[stages]]\nsets = 1'
    write("t.toml", f'game = "seep"\nbots = ["greedy", "broken.py"]\nseed = 1\n{stages}')
    words = ("run", "t.toml", "--option", "deals=1")
    forecast = strict_json(in_process(*words, "--dry-run", "--format", "json")[1].out)
    assert (forecast["matches"], forecast["at_most"]) == (5002, True)
    printed = in_process(*words, "--out", "r")[1]
    assert "at most 5,002 matches" in printed.err
    run = arena.open_run("r")
    assert run.matches == run.planned < 200
    assert f"settled the whole order, and so stopped after {run.matches - 2} of" in printed.out
    assert run.to_json()["stages"][0]["budget"]["stopped"] == "settled"
    assert "budget" not in run.to_json()["stages"][1]
    assert arena.verify("r")


def test_it_is_refused_in_a_ranking_by_points(refused):
    words = ("seep", "random", "greedy", "--pairing", "adaptive", "--matches", 100)
    assert "Leave out --by, or use a swiss" in refused("run", *words, "--by", "margin")
