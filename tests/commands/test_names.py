"""Names are kept as typed, and still cannot pass for one another."""

import pytest
from commanding import ONE_DEAL, strict_json, write

from arena.hosting import entries
from arena.hosting.entries import find_entries
from arena.options import Given
from arena.text import in_escapes, printable

SPACED, PERSIAN, CODER = "田中\u3000太郎", "می\u200cخندم", "👩\u200d💻"
SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


def named(*names):
    specs = [Given(f"{name}=random", "") for name in names]
    return [entry.name for entry in find_entries(specs, entries.SAMPLES_FOLDER, print)]


@pytest.mark.parametrize("name", [SPACED, PERSIAN, CODER, SCOTLAND, "a\xa0b", "\U0001fae9"])
def test_a_name_is_as_typed(name):
    assert printable(name) == name and named(name) == [name]


@pytest.mark.parametrize(
    "char", "\x00\x1b\x7f\x85\x9b\u061c\u200b\u200e\u202e\u2028\u2066\ufeff\ue000\ud800", ids=ascii
)
def test_control_and_direction_characters_are_escaped(char):
    assert printable(f"{CODER}{char}") == CODER + ascii(char)[1:-1]


def test_names_that_look_alike_or_like_nothing_are_escaped():
    names = ["ann", "an\u200cn", "a b", "a\u3000b", "a\xa0b", "\u200d"]
    assert named(*names, CODER) == [*map(in_escapes, names), CODER]


def test_rate_tells_look_alike_names_apart(in_process):
    write("r.csv", f"match,bot,rank\n1,ann,1\n1,an\u200cn,2\n2,ann,1\n2,{CODER},2\n")
    rows = strict_json(in_process("rate", "r.csv", "--format", "json")[1].out)["standings"]
    assert {row["bot"] for row in rows} == {"ann", "an\\u200cn", CODER}


@pytest.mark.slow
def test_the_terminal_and_the_pages_show_names_as_typed(in_process, refused, here):
    run = ("run", "seep", *ONE_DEAL, "--sets", 1, "--out", "r")
    bots = [f"{name}=random" for name in (SPACED, PERSIAN, CODER)]
    table = in_process(*run, *bots)[1].out
    in_process("report", "r", "--out", "site")
    for text in (table, (here / "site/index.html").read_text()):
        assert SPACED in text and PERSIAN in text and CODER in text and "\\u" not in text
    assert "looks just like" in refused(*run, *bots, "田中 太郎=random")
    write("ann.py")
    twins = ("an\u200cn=random", "--pairing", "gauntlet", "--against", "ann.py")
    assert "already called" in refused("run", "seep", *twins)


@pytest.mark.slow
@pytest.mark.parametrize(
    "words",
    [
        ("run", "--sets", 1, "--pairing", "gauntlet", "--against", CODER, "--anchor", SPACED),
        ("compare", "--max-sets", 2),
    ],
)
def test_a_run_that_stored_escapes_goes_on_with_the_same_command(in_process, words):
    def command(spelled):
        bots = (f"{SPACED}=random", f"{CODER}=greedy")
        flags = (*words[1:], "--param", f"{in_escapes(SPACED)}.depth=1", "--format", "json")
        typed = (words[0], "seep", *bots, *ONE_DEAL, "--out", "r", *flags)
        return in_process(*(spelled(str(word)) for word in typed))

    (status, first), (again, second) = command(in_escapes), command(str)
    assert status == again != 2, second.err
    assert strict_json(first.out) == strict_json(second.out) and "\\\\u3000" in second.out
