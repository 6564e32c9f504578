import json
import shutil
from functools import partial
from itertools import count
from random import Random
from types import SimpleNamespace

import pytest
from commanding import ONE_DEAL, arena
from playing import sample_move

from arena.hosting.entries import SAMPLES_FOLDER
from arena.simulator import new_deal, play_match


@pytest.fixture
def search(monkeypatch):
    monkeypatch.syspath_prepend(SAMPLES_FOLDER / "greedy")
    return sample_move("search")


def moves_made(move, game, **options):
    """The moves of one deal in which `move` plays every seat."""
    made = []

    def noting(turn):
        made.append(move(turn))
        return made[-1]

    sides = len(new_deal(game, seed=0, options=options).sides)
    play_match(game, [noting] * sides, seed=0, options={"deals": 1, **options})
    return made


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("seep", {"players": 4, "preset": "traditional"}),
        ("saskop", {}),
        ("saskop", {"must_beat": True, "steeple": True}),
        ("swoop", {"players": 5}),
        ("sweep", {"players": 2}),
        ("sweep", {"players": 3}),
    ],
)
def test_search_plays_legally_and_repeats_itself(search, game, options):
    quick = partial(search, effort=0.1)
    assert moves_made(quick, game, **options) == moves_made(quick, game, **options)


def test_search_beats_greedy_at_seep(search):
    bots = [partial(search, effort=0.1), sample_move("greedy")]
    lead = 0
    for seed in range(2):
        ours, theirs = play_match("seep", bots, seed=seed, options={"deals": 1}).scores
        theirs_back, ours_back = play_match(
            "seep", bots[::-1], seed=seed, options={"deals": 1}
        ).scores
        lead += ours + ours_back - theirs - theirs_back
    assert lead > 0


def test_search_stops_in_time_whatever_its_effort(search, monkeypatch):
    ticks = count()
    clock = SimpleNamespace(monotonic=lambda: next(ticks))  # each look at it takes a second
    monkeypatch.setitem(search.__globals__, "time", clock)
    spent = []

    def timed(turn):
        began = next(ticks)
        choice = search(turn, effort=1e6)
        spent.append((next(ticks) - began) * 1000 / turn.time_ms)
        return choice

    moves_made(timed, "saskop")
    assert 0.3 < max(spent) < 1


def test_search_plays_an_unknown_game_at_random(search):
    turn = SimpleNamespace(game="snap", legal=[1, 2, 3], random=Random(0))
    assert {search(turn) for _ in range(30)} == {1, 2, 3}


def test_greedy_uses_its_tips_in_saskop():
    greedy = sample_move("greedy")
    tips = greedy.__globals__["saskop_tips"].choose
    assert moves_made(greedy, "saskop") == moves_made(tips, "saskop")


@pytest.mark.slow
def test_both_samples_run_as_processes_and_take_their_effort_from_bot_toml(here):
    def moves(bot):
        words = ("sweep", f"it={bot}", "greedy", "--sets", 1, "--seed", 1, "--jobs", 1, *ONE_DEAL)
        shutil.rmtree("run", ignore_errors=True)
        arena("run", *words, "--out", "run")
        matches = [json.loads(line) for line in arena("export", "run").stdout.splitlines()]
        assert not any(match["faults"] for match in matches)
        return [match["scores"] for match in matches]

    assert moves("search") != moves("search-lite")
