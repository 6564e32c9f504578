from pathlib import Path

import pytest
from commanding import write

from arena.settings.request import request_from_file, settle

TWO = "run seep random greedy"
HEAD = 'game = "seep"\nbots = ["random", "greedy"]\n'


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("run", "Name a game and its bots"),
        ("run sepe random greedy", "'sepe' is not a game. Did you mean 'seep'?"),
        ("run seep random gredy", "bot 2: there is no bot 'gredy'. Did you mean 'greedy'?"),
        ("run seep random bots/mnie.py", "Did you mean 'bots/mine.py'?"),
        ("run seep random bots", "needs a bot.toml"),
        ("run seep random none/*", "matches no bot"),
        ("run seep random x=", "names no bot"),
        ("run seep random human", "human"),
        ("run seep random", "needs at least 2 bots"),
        (f"{TWO} --option playrs=4", "--option playrs=4: 'playrs' is not an option of seep. Did"),
        (f"{TWO} --option players=3", "players must be 2 or 4, not '3'"),
        (f"{TWO} --option players", "write KEY=VALUE"),
        (f"{TWO} --option raise_own=maybe", "must be true or false"),
        (f"{TWO} --option preset=tradtional", "Did you mean 'traditional'?"),
        (f"{TWO} --option minutes=nan", "minutes must be a number"),
        (f"{TWO} --sets 0", "--sets: sets must be a whole number from 1"),
        (f"{TWO} --move-ms fast", "--move-ms: move_ms must be a whole number"),
        (f"{TWO} --on-fault forfiet", "Did you mean 'forfeit'?"),
        (f"{TWO} --jobs 0", "--jobs"),
        (f"{TWO} --format xml", "markdown"),
        (f"{TWO} --set 3", "--sets"),
        ("run gone.toml", "gone.toml: No such file"),
        ("run gone.toml random", "gone.toml: No such file"),
        ("play seep random greedy random", "takes 2 bots"),
        ("table bots", "bots is not a run"),
        ("export nowhere", "there is no such folder"),
        ("export bots --match 3", "t1s5r2"),
        ("games poker", "Choose from: swoop, sweep, seep"),
    ],
)
def test_a_bad_command(refused, command, words):
    write("bots/mine.py")
    assert words in refused(*command.split())
    assert not Path("runs").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            HEAD + "sest = 5",
            "line 3: 'sest' is not a key of a tournament file. Did you mean 'sets'",
        ),
        (HEAD + 'sets = "5"', "Write it without quotes"),
        (HEAD + "sets = true", "line 3: sets must be a whole number"),
        (HEAD + "sets = 2.5", "line 3: sets must be a whole number"),
        (HEAD + "seed = [1]", "line 3: seed must be"),
        (HEAD + "clock = 5", "line 3: clock must be a section"),
        (HEAD + "[clok]\nmove_ms = 5", "line 3: 'clok' is not a key"),
        (HEAD + "[clock]\n\nmove = 5", "line 5: 'move' is not a key of [clock]. Did you mean"),
        (HEAD + "clock = { move_ms = -1 }", "line 3: move_ms must be"),
        (
            HEAD + "[options]\nplayers = 4\nsets = 5",
            "line 5: sets is in the wrong place. Move it ab",
        ),
        (HEAD + "players = 4", "Move it under [options]"),
        (HEAD + "sets = 1\nSets = 2", "line 4: sets is set twice"),
        (HEAD + "pairing = round-robin\n", "line 3, column 11: this is not valid TOML"),
        ("game = \u201cseep\u201d\n", "straight quotes"),
        ('game = "seep"\nbots = ["random"', "every bracket and quote is closed"),
        ('game = "seep"\nbots = [1, 2]', "line 2: bots must be a list of texts"),
        ('game = "seep"\nbots = ["random", "gredy"]', "line 2: there is no bot 'gredy'"),
        ('game = 7\nbots = ["random", "greedy"]', "line 1: game must be text"),
        ('gaem = "seep"', "Did you mean 'game'?"),
        ("", "it has no game"),
        pytest.param("x = " + "[" * 5000, "not valid TOML", id="deep"),
        pytest.param("#" * 1_100_000, "at most 1 MiB", id="large"),
    ],
)
def test_a_bad_tournament_file(refused, text, words):
    error = refused("run", write("t.toml", text))
    assert error.startswith("Error: t.toml")
    assert words in error


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_tournament_file_reads_as_people_save_it(here, encoding):
    clean = HEAD + 'seed = "é"\n[options]\nplayers = 4\n[clock]\nmove_ms = 7\n'
    messy = clean.replace("game", "Game").replace("seep", "SEEP").replace("move_ms", "Move-MS")
    messy = messy.replace("[clock]", "\n\n[Clock]").replace("\n", "\r\n")
    Path("messy.toml").write_bytes(messy.encode(encoding))
    one, other = (
        settle(request_from_file(p), 2) for p in (write("t.toml", clean), Path("messy.toml"))
    )
    assert (one.stored(), one.seed) == (other.stored(), other.seed)
    assert one.stored()["clock"]["move_ms"] == 7
