import shlex

import pytest
from commanding import arena, by_bot, code_blocks, strict_json, write


@pytest.mark.slow
def test_the_tutorial_goes_from_nothing_to_a_bot_that_beats_random(here):
    start, *rest = code_blocks("docs/tutorial.md", "sh")
    for line in start.splitlines():
        arena(*shlex.split(line)[1:])
    write("mybot/bot.py", *code_blocks("docs/tutorial.md", "python"))
    for line in "".join(rest).splitlines():
        seed = ("--seed", 1) if " run " in line else ()
        text = arena(*shlex.split(line)[1:], *seed).stdout
    assert "mybot" in text
    assert "greedy captures" in text
    rows = by_bot(strict_json(arena("table", "first", "--format", "json").stdout))
    assert [rows[name]["rank"] for name in ("greedy", "mybot", "random")] == [1, 2, 3]
    assert rows["mybot"]["separated"]
