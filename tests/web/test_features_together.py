"""Where adaptive stages, measures, rulings and the site meet. The bots are functions."""

import csv
import json
import re
from contextlib import contextmanager
from pathlib import Path

import pytest
from browsing import everything_in
from commanding import write

import arena
from arena.execution.batch import side_outcomes
from arena.referee.function_seat import FunctionSeat
from arena.referee.referee import Referee
from tournaments.outcomes import Outcome

GAME = """
from arena import Deal, Game, Place

class Throws(Deal):
    def __init__(self, cards, first):
        super().__init__(first)
        self.cards, self.thrown = cards, {}

    def legal(self):
        return [{"do": sign} for sign in ("rock", "paper", "scissors")]

    def apply(self, move):
        self.thrown[self.seat] = self.legal().index(move)
        self.seat = None if len(self.thrown) == 2 else 1 - self.seat

    def view(self, seat):
        return {}

    def places(self):
        return [Place("box", self.cards)]

    def scores(self):
        wins = [(self.thrown[seat] - self.thrown[1 - seat]) % 3 == 1 for seat in (0, 1)]
        return [card + 20 * won for card, won in zip(self.cards, wins)]

class Roshambo(Game):
    name = "roshambo"

    def deck(self):
        return list(range(20))

    def deal(self, cards, first, previous):
        return Throws(cards, first)

    def decided(self, totals):
        return True
"""
SIGNS = {"R": 0, "P": 1, "S": 2}
FINAL = "[[stages]]\nadvance = 2\n[[stages]]\npairing = 'knockout'\n"


class Machine:
    """A bot throws the sign that its name begins with, or an illegal one in `cheats`' first set."""

    def __init__(self):
        self.cheats, self.batches_left = (), 10**6

    @contextmanager
    def open(self, work, reporter):
        yield self

    def run(self, batches, advance):
        for number, batch in enumerate(batches):
            if not self.batches_left:
                raise KeyboardInterrupt
            self.batches_left -= 1
            yield number, [self.play(batch.settings.terms, *each) for each in batch.fixtures]

    def play(self, terms, key, seed, bots):
        names = [bot.name for bot in bots]
        moves = [9 if name in self.cheats and key.set == 1 else SIGNS[name[0]] for name in names]
        seats = [FunctionSeat(lambda turn, move=move: move) for move in moves]
        record = Referee(terms, seed, names, seats).play()
        return Outcome(key, side_outcomes(record, bots), record.pack())


@pytest.fixture
def machine(here, monkeypatch):
    machine = Machine()
    monkeypatch.setattr("arena.api.tournament.choose_host", lambda *_: machine)
    return machine


def contest(names, stages="", sets=2, **more):
    write("t.toml", f"game = '{write('game.py', GAME)}'\nsets = {sets}\nseed = 1\n{stages}")
    return arena.run("t.toml", [f"{n}={write('bot.py')}" for n in names.split()], out="r", **more)


@pytest.fixture
def report(command):
    def data(*flags):
        command("report", "r", "--out", "site", *flags)
        return json.loads(Path("site/data/results.json").read_text())

    return data


def text_of(pattern):
    (page,) = Path("site").glob(pattern)
    return " ".join(re.sub("<[^>]*>", " ", page.read_text()).split())


@pytest.mark.parametrize("is_paused", [True, False])
def test_a_play_off_takes_no_sets_from_an_anonymous_site(machine, report, is_paused):
    contest("Pam Pat Rob", FINAL, until_stage=1)
    machine.cheats, machine.batches_left = ["Pam"], 9 if is_paused else 1
    try:
        arena.run(out="r", play_off=["Pam", "Pat"], until_stage=1)
    except KeyboardInterrupt:
        assert not is_paused
    data = report("--anonymous", "--key", "k.csv")
    real = {new: old for old, new in csv.reader(Path("k.csv").read_text().splitlines())}
    ranks = {real[row["bot"]]: (row["rank"], row["matches"]) for row in data["standings"]}
    assert ranks == {"Pat": (1, 8), "Pam": (1 + is_paused, 8), "Rob": (3, 8)}
    assert data["play_offs"][0]["points"] == ([3, 1] if is_paused else [0, 0])


def test_a_site_is_provisional_until_its_play_off_is_over(machine, report):
    contest("Pam Pat", pairing="knockout")
    machine.cheats, machine.batches_left = ["Pam"], 1
    with pytest.raises(KeyboardInterrupt):
        arena.run(out="r", play_off=["Pam", "Pat"])
    report()
    assert "Provisional" in text_of("index.html")
    machine.batches_left = 9
    assert "Pat 2, Pam 2 (played off)" in str(arena.run(out="r"))
    report()
    assert "Provisional" not in text_of("index.html")
    own = text_of("bots/pam-*")
    assert "Play-off 1 in round 1 (4 matches at t2): Pat 3, Pam 1 (2 forfeits)." in own
    assert "First illegal fault" not in own  # a play-off is in none of the page's counts


def test_a_site_warns_of_a_circle_as_every_table_does(machine, report, command):
    contest("Rob Pam Sam", pairing="adaptive", matches=240)
    for flags in ((), ("--stage", 1), ("--format", "csv")):
        assert "".join(command("table", "r", *flags)).count("in a circle") == 1
    assert report()["stages"][0]["budget"]["defies_ratings"]
    assert "stopped at its budget of 240 matches" in text_of("index.html")
    assert "in a circle" in text_of("bots/rob-*")


def test_an_anonymous_site_gives_a_level_pair_by_pseudonym(machine, report):
    contest("Pamela Patrick", sets=5, pairing="adaptive", matches=1000)
    data = report("--anonymous", "--replays", 0)
    pair = sorted(row["bot"] for row in data["standings"])
    assert data["stages"][0]["budget"]["level"] == [pair]
    assert "It settled the whole order" in text_of("index.html")
    assert not re.search("Pamela|Patrick", everything_in(Path("site")))


def test_a_site_shows_the_forfeits_that_outweigh_points(machine, report, page):
    machine.cheats = ["Pam"]
    contest("Pam Rob Rex", sets=8, by="margin")
    last = report("--replays", 0)["standings"][-1]
    assert (last["bot"], last["points"]["value"] > 0) == ("Pam", True)
    assert "It forfeited 4 of 32 matches" in text_of("bots/pam-*")
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto(Path("site/index.html").resolve().as_uri())
    assert re.match(r"3\s+Pam\s+4\s+\+\d", page.locator("#ranking tbody tr").last.inner_text())


def test_a_play_off_cannot_undo_a_forfeit_in_a_ranking_by_points(machine):
    machine.cheats = ["Pam"]
    contest("Pam Rob", by="margin")
    with pytest.raises(arena.InputError, match="forfeits separate Pam and Rob"):
        arena.run(out="r", play_off=["Pam", "Rob"])


def test_the_cure_for_an_early_play_off_keeps_the_pause(machine, refused):
    machine.batches_left = 1
    with pytest.raises(KeyboardInterrupt):
        contest("Pam Pat Rob", FINAL, until_stage=1)
    tie = ("--play-off", "Pam", "--play-off", "Pat", "--trust-game")
    error = refused("run", "--out", "r", "--until-stage", 1, *tie)
    assert "arena run --out r --until-stage 1" in error


def test_a_disqualified_anchor_is_not_taken_for_a_misspelling(machine, refused):
    contest("Pam Pat Rob")
    arena.run(out="r", disqualify="Pam")
    assert "--anchor Pam: it is disqualified" in refused("table", "r", "--anchor", "Pam")
