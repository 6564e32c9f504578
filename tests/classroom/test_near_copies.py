import random
import re
import shutil

import pytest
from commanding import arena, strict_json, write
from programs import STARTER, a_class, disguised, program

from arena.api.importing import import_download
from arena.intake.fingerprints import STARTERS_FOLDER
from arena.intake.lexing import MOST_LEXED


def handed_in(here, sources):
    (here / "in").mkdir(exist_ok=True)
    for name, source in sources.items():
        (here / "in" / (name if "." in name else f"{name}.py")).write_text(source)


def pairs(here, assignment=None):
    found = import_download(here / "in", here / "class", assignment).likeness.pairs
    return {tuple(pair.bots): pair.share for pair in found}


def test_disguised_copies_are_listed_and_nobody_else(here):
    sources, copies = a_class(1)
    handed_in(here, sources)
    printed = strict_json(arena("import", "in", "--out", "class", "--format", "json").stdout)
    assert len(printed["entrants"]) == printed["ready"] == 71
    assert {tuple(pair["bots"]) for pair in printed["similar"]} == copies
    shares = [pair["share"] for pair in printed["similar"]]
    assert shares == sorted(shares, reverse=True) and shares[-1] > 0.7
    assert all((here / "class" / pair["page"]).is_file() for pair in printed["similar"])


@pytest.mark.slow
def test_a_starter_that_few_use_is_set_aside_once_it_is_named(here):
    chance = random.Random(2)
    handed_in(here, {"a": disguised(STARTER, chance), "b": disguised(STARTER, chance)})
    assert list(pairs(here)) == [("a", "b")]
    write("starter.py", STARTER)
    write("a.toml", '[submission]\nstarter = "starter.py"\n')
    assert pairs(here, here / "a.toml") == {}
    assert not (here / "class/.similar").exists()


def test_the_arenas_own_starters_are_set_aside(here):
    for starter in STARTERS_FOLDER.glob("*/"):
        for student in "ab":
            folder = shutil.copytree(starter, here / "in" / f"{starter.name}-{student}")
            for file in folder.rglob("*"):
                if file.suffix in (".py", ".js", ".java", ".cpp", ".go", ".rs"):
                    mark = "#" if file.suffix == ".py" else "//"
                    file.write_text(f"{mark} by {student}\n{file.read_text()}")
    assert pairs(here) == {}


@pytest.mark.parametrize("suffix", ["c", "cpp", "java", "js"])
def test_a_copy_in_another_layout_is_found_in_other_languages(here, suffix):
    lines = [f"if (best < hand[{n}] - {n * n}) {{ best = best * {n} + seen; }}" for n in range(9)]
    source = "void pick() {\n" + "\n".join(lines) + "\n}\n"
    copy = re.sub(r"best|hand|seen|pick", lambda name: name[0][::-1], source)
    copy = copy.replace("{", "/* mine */\n{\n").replace(" - ", "-").replace(" + ", "+")
    handed_in(here, {f"a.{suffix}": source, f"b.{suffix}": copy})
    assert pairs(here) == {("a", "b"): 1}


def test_code_that_is_left_out_is_owned_up_to(here):
    long = "def move(turn):\n    return 0\n" + "#" * MOST_LEXED
    handed_in(here, {"a": STARTER, "long": long, "other.hs": "main = pure ()\n"})
    assert "code of long and other was not compared" in arena("import", "in", "--out", "o").stdout


@pytest.mark.slow
def test_the_page_shows_the_passages_as_text(here):
    source = program(random.Random(3)).replace("score = 0", "score = 0  # </pre><b>\x1b[31m")
    handed_in(here, {"a": source, "b": "\n\n\n" + source.replace("score", "worth")})
    printed = arena("import", "in", "--out", "class").stdout
    assert "100%  a and b" in printed and "class/.similar/index.html" in printed
    assert 'href="1.html"' in (here / "class/.similar/index.html").read_text()
    page = (here / "class/.similar/1.html").read_text()
    assert "&lt;/pre&gt;&lt;b&gt;" in page and "<b>" not in page and "\x1b" not in page
    at = source.splitlines().index("def rule0(turn, card, hand, ranks):") + 1
    assert re.findall(r'data-line="(\d+)">def rule0', page) == [str(at), str(at + 3)]
    assert "similar" not in (here / "class/.arena-roster.json").read_text()
