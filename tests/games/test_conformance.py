"""The one suite for every game, and proof that each of its checks can fail."""

import pytest
from commanding import code_blocks

from arena.checking.game_check import Rule, check_game, variations
from arena.games.catalogue import GAMES
from arena.games.saskop.deal import SaskopDeal
from arena.games.seep.deal import SeepDeal
from arena.games.shedding.deal import SheddingDeal
from arena.settings.game_source import GameSource

(TRICKS,) = code_blocks("docs/own-game.md", "python")


def failures(rules, moves=40):
    return [check for check in check_game(rules, moves) if not check.passed and check.detail]


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
def test_a_built_in_game_conforms_at_every_seat_count_and_option(name):
    assert failures(GAMES[name]) == []


def test_every_seat_count_and_option_is_among_the_variations():
    changed = list(variations(GAMES["swoop"]))
    assert {options.get("players", 4) for options in changed} == set(range(2, 17))
    assert {"scoring": "beginner"} in changed
    assert {"preset": "traditional"} in variations(GAMES["seep"])


@pytest.mark.parametrize(
    ("right", "wrong", "rule", "words"),
    [
        (
            'name = "tricks"',
            'name = "t"\n    def form_sides(s): return [[0, 1]]',
            Rule.SETS_UP,
            "sides",
        ),
        ("return self.won", "return [0.5 for _ in self.won]", Rule.WIRE, "0.5 cannot be sent"),
        ("return self.won", "return [1]", Rule.ENDS, "for 2 sides"),
        (
            "self.won[winner] += 1",
            "self.won[winner] += nothing",
            Rule.ENDS,
            "line 32, in close_trick",
        ),
        ("following or hand", "following", Rule.LEGAL, "empty"),
        ("following or hand", "following + hand", Rule.LEGAL, "twice"),
        ("self.gone + self.trick", "self.gone", Rule.CONSERVED, "lacks"),
        (
            "def scores(",
            "def why_not(s, move): s.won[0] += 1\n    def scores(",
            Rule.REFUSES,
            "changed",
        ),
        ('"trick": list(self.trick)', '"trick": self.trick', Rule.WIRE, "copy lists"),
        ('"trick": list(self.trick)', '"trick": set(self.trick)', Rule.WIRE, "cannot be sent"),
        ('if event["do"] == "play" else', "if True else", Rule.NARRATES, "KeyError"),
        ("self.won[winner] += 1", "self.won[winner] += next(COUNT)", Rule.REPLAYS, "scores"),
        ('"won": list(self.won)', '"next": self.stock[:20]', Rule.NO_LEAK, "view['next']"),
        ('"seat": winner}', '"seat": winner, "x": self.stock[20:]}', Rule.NO_LEAK, "other events"),
    ],
)
def test_a_mistake_in_a_game_fails_the_right_check(right, wrong, rule, words):
    assert right in TRICKS
    source = TRICKS.replace(right, wrong) + "COUNT = iter(range(10**6))\n"
    (failure,) = failures(GameSource("tricks.py", source.encode()).load())
    assert (failure.title, words in failure.detail) == (rule.value, True), failure


@pytest.mark.parametrize(
    ("name", "deal", "peek"),
    [
        ("seep", SeepDeal, lambda deal, seat: list(deal.hands[seat - 1])),
        ("saskop", SaskopDeal, lambda deal, seat: list(deal.hands[seat - 2])),
        ("sweep", SheddingDeal, lambda deal, seat: list(deal.holdings[seat].down)),
    ],
)
def test_a_leak_planted_in_a_built_in_game_is_found(monkeypatch, name, deal, peek):
    view = deal.view
    monkeypatch.setattr(deal, "view", lambda d, seat: view(d, seat) | {"peek": peek(d, seat)})
    (failure,) = failures(GAMES[name], moves=300)
    assert "view['peek']" in failure.detail
