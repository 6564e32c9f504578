import os
import shlex

import pytest
from commanding import ONE_DEAL, arena, by_bot, run_json, write

from arena.hosting.starters import STARTERS, find_starter, write_starter


def test_the_default_is_python_and_the_next_command_works_as_printed(here):
    printed = arena("new", "my bot").stdout
    assert "Your idea goes in my bot/bot.py." in printed
    command = next(line for line in printed.splitlines() if "arena play" in line)
    assert "events seen" in arena(*shlex.split(command)[1:], *ONE_DEAL).stdout


@pytest.mark.slow
def test_the_suggested_idea_beats_random(here):
    arena("new", "mine")
    source = here / "mine/bot.py"
    source.write_text(source.read_text().replace("# if move", "if move"))
    rows = by_bot(run_json("seep", "mine", "random", "--sets", 30, "--seed", 1, *ONE_DEAL))
    assert rows["mine"]["low"] > rows["random"]["high"]


@pytest.mark.parametrize("starter", STARTERS, ids=lambda starter: starter.language)
def test_a_starter_marks_where_the_idea_goes(here, starter):
    assert "bot.toml" in write_starter(starter, here / "deep/er")
    assert "YOUR IDEA GOES HERE" in (here / "deep/er" / starter.strategy_file).read_text()


@pytest.mark.parametrize(
    ("typed", "language"), [("JS", "javascript"), ("C++", "cpp"), ("golang", "go"), ("rs", "rust")]
)
def test_a_language_has_other_names(typed, language):
    assert find_starter(typed).language == language


@pytest.mark.parametrize(
    ("typed", "hint"), [("pyhton", "Did you mean 'python'?"), ("lisp", "Choose from: python, ")]
)
def test_an_unknown_language_is_refused_and_writes_nothing(here, refused, typed, hint):
    assert hint in refused("new", "mine", "--language", typed)
    assert not (here / "mine").exists()


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ("mine", "has files in it already"),
        ("mine/bot.py", "is not a folder"),
        ("mine/bot.py/inner", "cannot be written"),
    ],
)
def test_nothing_is_overwritten(here, refused, target, reason):
    precious = write("mine/bot.py", "precious")
    assert reason in refused("new", target)
    assert list(precious.parent.iterdir()) == [precious]
    assert precious.read_text() == "precious"


def test_a_fresh_repository_counts_as_empty(here):
    (here / ".git").mkdir()
    assert "arena play seep . greedy" in arena("new", ".").stdout


def test_a_bot_named_like_a_sample_is_written_as_a_path(here):
    printed = arena("new", "greedy", "--language", "js").stdout
    assert "  (cd ./greedy && npm install)\n  arena play seep ./greedy greedy" in printed


def test_a_missing_compiler_is_reported_and_the_bot_still_written(here):
    printed = arena("new", "mine", "-l", "go", env=os.environ | {"PATH": str(here)}).stdout
    assert "This machine lacks Go.\nTo get Go, run `" in printed
    assert (here / "mine/bot.go").exists()


def test_a_compiler_counts_only_outside_the_home_folder(here):
    write(here / "tools/go", "#!/bin/sh\n").chmod(0o755)

    def new(name, home):
        variables = os.environ | {"PATH": str(here / "tools"), "HOME": str(home)}
        return arena("new", name, "-l", "go", env=variables).stdout

    assert "Bots cannot use the go in your home folder.\nTo get Go" in new("a", home=here)
    assert "To get" not in new("b", home=here / "elsewhere")
