import os
import re
import shlex
import shutil
from collections import Counter
from itertools import combinations
from pathlib import Path

import pytest
from commanding import ONE_DEAL, ROOT, arena, code_blocks, exported, run_json, write

from arena.games.catalogue import GAMES
from arena.runs.seeds import seating
from tournaments.round_robin import round_robin
from tournaments.store import Bot

(TRICKS,) = code_blocks("docs/own-game.md", "python")
LOWEST_SINGLE = """
    def move(turn):
        singles = [m for m in turn.legal if m.get("hand", 0) + len(m.get("up", [])) == 1]
        return min(singles or turn.legal, key=lambda m: (m["do"] != "play", m.get("rank", 0)))
"""


@pytest.mark.parametrize(
    ("game", "players", "sets"),
    [
        ("swoop", 2, 8),
        pytest.param("swoop", 6, 2, marks=pytest.mark.slow),
        pytest.param("swoop", 10, 1, marks=pytest.mark.slow),
        ("sweep", 4, 2),
        ("lambapea", 4, 10),
    ],
)
def test_greedy_ranks_first(here, game, players, sets):
    copies = 1 if game == "lambapea" else players // 2
    options = ("--option", f"players={players}", *(ONE_DEAL if game != "lambapea" else ()))
    summary = run_json(game, *["random", "greedy"] * copies, *options, "--sets", sets, "--seed", 1)
    assert all(row["bot"].startswith("greedy") for row in summary["standings"][:copies])
    assert summary["standings"][copies - 1]["rating"] > summary["standings"][copies]["rating"] + 50
    assert summary["faults"] == []


@pytest.mark.slow
@pytest.mark.parametrize("game", ["swoop", "sweep"])
def test_bots_that_play_their_lowest_single_card_finish_a_tournament(here, game):
    bot = write("low.py", LOWEST_SINGLE)
    summary = run_json(game, bot, bot, "--sets", 1, "--seed", 1)
    assert (summary["matches"], summary["faults"], summary["options"]["players"]) == (2, [], 2)


@pytest.mark.slow
def test_when_one_seat_forfeits_the_others_match_goes_on(here):
    broken = write("broken.py", "def move(turn): raise SystemExit")
    arena("run", "sweep", "greedy", "random", broken, "--sets", 1, *ONE_DEAL, "--out", "r")
    for record in exported("r"):
        side = record["bots"].index("broken")
        assert (record["forfeits"], record["ranks"][side], record["ending"]) == ([side], 3, "deals")
        assert {move["seat"] for move in record["moves"] if "stand_in" in move} == {side}


@pytest.mark.slow
@pytest.mark.parametrize(("game", "words"), [("swoop", "swoop"), ("saskop", "trick")])
def test_play_narrates_in_the_games_own_words(here, game, words):
    assert words in arena("play", game, "greedy", "random", *ONE_DEAL, "--seed", 1).stdout


def test_no_code_that_runs_a_match_names_a_game():
    for folder in ("protocol", "arena/referee", "arena/hosting"):
        for path in (ROOT / folder).glob("*.py"):
            # The compressor's primer holds words that are common in records, and no logic.
            code = re.sub(r"(?s)PRIMER = \(.*?\n\)", "", path.read_text())
            assert not re.search(rf"\b({'|'.join(GAMES)})\b", code, re.IGNORECASE), path


@pytest.mark.parametrize(
    ("bots", "size"), [(9, 4), (11, 3), (18, 16), (31, 6), (200, 4), (200, 10)]
)
def test_a_large_field_gets_a_balanced_schedule(bots, size):
    tables = list(round_robin(range(bots), size))
    assert len(set(tables)) == len(tables) <= bots * (bots - 1) / size + bots
    assert all(len(set(table)) == size for table in tables)
    assert len(set(Counter(bot for table in tables for bot in table).values())) == 1
    meetings = Counter(pair for table in tables for pair in combinations(table, 2))
    assert len(meetings) == bots * (bots - 1) // 2
    assert max(meetings.values()) - min(meetings.values()) <= 2


def test_a_small_field_plays_every_combination():
    assert list(round_robin("abcdefgh", 4)) == list(combinations("abcdefgh", 4))


def test_each_bot_has_each_seat_once_a_set_and_neighbours_vary_between_sets():
    bots = [Bot(n, name, 1, "", True) for n, name in enumerate("abcd")]
    follows_a = Counter()
    for number in range(90):
        rotations = [seating(bytes([number]), bots, rotation) for rotation in (1, 2, 3, 4)]
        assert all(set(seat) == set(bots) for seat in zip(*rotations, strict=True))
        follows_a.update(order[1].name for order in rotations if order[0].name == "a")
    assert min(follows_a[name] for name in "bcd") >= 20


@pytest.mark.slow
def test_the_game_in_the_docs_is_short_and_its_commands_work(here):
    assert len(TRICKS.splitlines()) < 80
    write("tricks.py", TRICKS)
    (commands,) = code_blocks("docs/own-game.md", "sh")
    check, play, run = (arena(*shlex.split(line)[1:]).stdout for line in commands.splitlines())
    assert "tricks.py passes" in check
    assert "takes the trick" in play
    assert "tricks, 3 players: 15 matches" in run
    assert "target" in arena("games", "tricks.py").stdout


@pytest.mark.slow
def test_a_game_file_is_frozen_and_a_strangers_runs_only_with_a_flag(refused, monkeypatch):
    write("class/tricks.py", TRICKS)
    write("class/t.toml", 'game = "tricks.py"\nbots = ["random", "greedy"]\nsets = 1')
    arena("run", "class/t.toml", "--out", "r")
    write("class/tricks.py", TRICKS + "# changed")
    assert "the game's file is not the same" in refused("run", "class/t.toml", "--out", "r")
    shutil.rmtree("class")
    assert run_json("--out", "r", "--sets", 2)["matches"] == 4
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("another user").absolute()))
    assert "--trust-game" in refused("run", "--out", "r")
    assert len(exported("r")) == 4
    assert run_json("--out", "r", "--sets", 3, "--trust-game")["matches"] == 6


@pytest.mark.slow
def test_a_game_installed_under_an_entry_point_goes_by_its_name(here):
    write("site/my_tricks.py", TRICKS)
    write("site/my_tricks-1.dist-info/METADATA", "Name: my-tricks\nVersion: 1\n")
    write("site/my_tricks-1.dist-info/entry_points.txt", "[arena.games]\ntricks = my_tricks:Tricks")
    env = os.environ | {"PYTHONPATH": str(here / "site")}
    assert "Follow suit" in arena("games", env=env).stdout
    assert run_json("tricks", "random", "greedy", "--sets", 1, env=env)["matches"] == 2


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def move(turn): return 0", "If it is a bot, name the game before it"),
        ("x = (", "game.py, line 1:"),
        ("\nimport nowhere", "game.py, line 2, in <module>: ModuleNotFoundError"),
        (TRICKS.replace("def decided", "def decide"), "must define decided"),
        (TRICKS.replace('"tricks"', '"seep"'), "needs a name of its own"),
        (TRICKS.replace("def places", "def place"), "places"),
        (TRICKS.replace('"won": list(self.won)', '"all": self.stock[:]'), "arena check --game"),
    ],
    ids=range(7),
)
def test_a_broken_game_file_is_explained_before_any_match(refused, source, words):
    assert words in refused("run", write("game.py", source), "random", "greedy")


def test_check_exits_1_on_a_broken_game(here):
    game = write("game.py", TRICKS.replace("following or hand", "following"))
    assert "FAILED The legal list" in arena("check", "--game", game, status=1).stdout
