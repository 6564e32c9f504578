"""A site says what the table says: of the measure, of repeats, and of rulings."""

import csv
import json
import re
from pathlib import Path

import pytest
from commanding import ROOT, write

import arena

GAME = ROOT / "tests/dilemma.py"
BOTS = {
    "Cheater": "return 1",
    "Fairest": "return int(turn.view['theirs'][-1:] == ['cheat'])",
    "Grimmest": "return int('cheat' in turn.view['theirs'])",
}


def play(names=BOTS, **more):
    bots = [write(f"{name}.py", f"def move(turn):\n    {BOTS[name]}\n") for name in names]
    return arena.run(GAME, bots, sets=2, out="r", seed=1, jobs=1, sandbox="off", **more)


@pytest.fixture
def front_page(in_process):
    def text(*flags):
        assert in_process("report", "r", "--out", "site", "--replays", 0, *flags)[0] == 0
        return " ".join(re.sub("<[^>]*>", " ", Path("site/index.html").read_text()).split())

    return text


def test_a_ranking_by_score_shows_scores_and_no_elo(front_page):
    play(by="score")
    text = front_page()
    assert re.findall(r"(\d) ([A-Z]\w+) (\d+\.\d) ", text)[:3] == [
        ("1", "Fairest", "19.5"),
        ("1", "Grimmest", "19.5"),
        ("3", "Cheater", "14.0"),
    ]
    assert "Elo" not in text
    assert "The intervals mean nothing. At 3 tables" in text
    rows = csv.DictReader(Path("site/data/standings.csv").read_text().splitlines())
    assert [row["score_points"] for row in rows] == ["19.5", "19.5", "14.0"]


def test_rulings_are_shown_and_name_nobody_on_an_anonymous_site(front_page):
    play()
    arena.run(out="r", disqualify="Cheater", reason="Copied from <b>Ann</b>")
    arena.run(out="r", play_off=["Fairest", "Grimmest"])
    text = front_page()
    assert "Disqualified, and not ranked: Cheater. Reason: Copied from &lt;b&gt;Ann" in text
    assert "Fairest 2, Grimmest 2. Still level" in text
    assert "Still level" in front_page("--anonymous")
    everything = "".join(path.read_text() for path in Path("site").rglob("*.*"))
    assert [word for word in (*BOTS, "Copied") if word in everything] == []
    assert len(json.loads(Path("site/data/results.json").read_text())["disqualified"]) == 1


def test_a_play_off_is_for_a_tie_under_the_runs_own_measure(here):
    play(by="score")
    with pytest.raises(arena.InputError, match=r"Grimmest is level with Fairest|separate"):
        arena.run(out="r", play_off=["Cheater", "Fairest"])
    arena.run(out="r", play_off=["Fairest", "Grimmest"])
    assert arena.open_run("r", by="wins").standings[0].bot == "Cheater"
