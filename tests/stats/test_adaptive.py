"""The choice of tables, and whole adaptive stages on a real store with made-up results."""

import ast
import hashlib
import importlib
import os
import random
import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import combinations, product
from pathlib import Path

import numpy as np
import pytest

from arena.checking.draws import wrong_draws
from arena.runs.batches import unplayed
from arena.runs.seeds import copy_numbers, set_seed
from tournaments import bradley_terry, exact
from tournaments.adaptive import AdaptiveRounds
from tournaments.chooser import Needs, choose_tables
from tournaments.chosen_ranking import ChosenRanking
from tournaments.circles import defies_ratings
from tournaments.estimate import estimate
from tournaments.outcomes import Outcome, SideOutcome
from tournaments.plan import Plan, Stage
from tournaments.results import Results
from tournaments.schedule import Schedule
from tournaments.settling import findings
from tournaments.standings import standings
from tournaments.store import RunState, Store

CLOSE = {f"b{n}": 1 + n / 20 for n in range(7)}


def points_of(odds, games=20):
    odds = np.array(odds, float)
    return games * odds[:, None] / (odds[:, None] + odds) * (1 - np.eye(len(odds)))


def adaptive(matches, **keys):
    return Stage("adaptive", **{"sets": 2, "matches": matches} | keys)


class Contest:
    """Of a pair, a bot wins in proportion to its odds. One with none forfeits."""

    def __init__(self, odds, *stages, size=2, cards="table", seed="s"):
        self.odds, self.size = odds, size
        self.store = store = Store(Path(f"{len([*Path().iterdir()])}.sqlite"), writable=True)
        with store.transaction():
            store.create_schema()
            store.save_settings(Plan(stages, cards).stored())
            store.save_state(RunState(entrants=len(odds)))
            store.add_seed(seed, "")
            for name in odds:
                store.add_bot(name, "")
            Schedule(store, size).draw_next_round()

    def play(self, matches=None):
        store, plan = self.store, self.store.plan()
        with store.transaction():
            if matches:
                plan = replace(plan, stages=[replace(plan.stages[0], matches=matches)])
                store.save_settings(plan.stored())
            while True:
                store.add_outcomes([self._match(plan, key) for key in unplayed(store, plan)], 1)
                if not Schedule(store).draw_next_round():
                    return self

    def _match(self, plan, key):
        table = self.store.table(key.table)
        bots = [bot for _, bot in sorted(self.store.bots_at(key.table).items())]
        luck = random.Random(self.cards(plan, table, key.set) + bytes([key.rotation]))
        times = {b: (1 / (1 - luck.random()) - 1) / (self.odds[b.name] or 1e-99) for b in bots}
        sides = [
            SideOutcome(bot.id, rank, not self.odds[bot.name], 0, 0, 0, 0, {})
            for rank, bot in enumerate(sorted(bots, key=times.get), 1)
        ]
        return Outcome(key, sides, b"")

    def cards(self, plan, table, number):
        bots = [*self.store.bots_at(table.id).values()]
        copy = copy_numbers(self.store, table.stage, table.round).get(table.id, 0)
        return set_seed(plan, self.store.seeds()[0].secret, table, bots, number, copy)

    def tables(self):
        return [(t.round, tuple(sorted(self.store.bots_at(t.id)))) for t in self.store.tables()]

    def seats(self):
        return Counter(bot for _, table in self.tables() for bot in table)

    def budget(self):
        return Schedule(self.store).outline()[0].budget

    def problems(self):
        return list(wrong_draws(self.store, self.size, finished=True))


def duels(*records):
    """Each record is two bots, and the first one's two results in each of their sets."""
    rows = [
        (bot, rank)
        for one, other, sets in records
        for won in np.ravel(sets)
        for bot, rank in ((one, 2 - won), (other, 1 + won))
    ]
    (bot, rank), row = np.array(rows).T, np.arange(len(rows))
    names = [*map(str, range(bot.max() + 1))]
    return Results(names, row // 2, row // 4, bot, rank, row < 0, row * np.nan)


def test_the_exact_fit_agrees_with_the_tables_even_for_perfect_scores():
    points = points_of([1, 2, 3, 50, 1000])
    points[4], points[:, 4] = [5000, 5000, 5000, 5000, 0], 0
    fitted, strength = estimate(points), bradley_terry.fit(points, 1)
    assert fitted.strength == pytest.approx(strength, abs=1e-4)
    inverse = np.linalg.inv(bradley_terry.information(points, strength, 1))
    assert fitted.covariance == pytest.approx(inverse, rel=1e-3)
    assert exact.exp(np.array([-9, 0, 0.3, 9])) == pytest.approx(np.exp([-9, 0, 0.3, 9]), rel=1e-8)


def test_tables_go_where_the_order_is_in_doubt_and_at_stake():
    points = points_of([1, 1.02, 5, 25, 125, 127], games=200)
    assert set(choose_tables(points, 2, 6, 5)) == {(0, 1), (4, 5)}
    assert set(choose_tables(points, 2, 6, 5, Needs(top=1))) == {(4, 5)}
    level = np.isin(np.add.outer(range(6), range(6)), [9])
    assert set(choose_tables(points, 2, 3, 5, Needs(level=level))) == {(0, 1)}
    assert choose_tables(points, 3, 9, 5)[:4] == choose_tables(points, 3, 4, 5)


@pytest.mark.parametrize("size", [2, 3, 4])
def test_the_ladders_needs_are_kept(size):
    points, entrant = points_of([1, 1, 1, 1, 1, 1, 900, 0.001]), np.array([0, 0, 1, 1, 2, 3, 4, 5])
    apart = np.equal.outer(entrant, entrant)
    tables = choose_tables(points, size, 12, 5, Needs(apart=apart, first=[7, 6], top=3))
    assert [len(set(entrant[list(table)])) for table in tables] == [size] * 12
    assert 7 in tables[0]
    assert 6 in tables[0] + tables[1]
    assert choose_tables(points[:4, :4], 3, 5, 5, Needs(apart=apart[:4, :4], first=[0])) == []
    even, costs = points_of([1] * 8), (np.ones(8), np.array([20.0, *[1] * 7]))
    quick, slow = (
        sum(0 in t for t in choose_tables(even, size, 40, 5, Needs(cost=c))) for c in costs
    )
    assert 2 * slow < quick


def test_every_bot_opens_with_three_tables_and_three_opponents_in_one_pool():
    for bots, size in product(range(2, 40), range(2, 17)):
        if size > bots:
            continue
        rounds = [AdaptiveRounds(bots, size, 1).draw(number, 0, None) for number in (1, 2, 3)]
        met = np.zeros((bots, bots))
        for tables in rounds:
            assert {len(set(table)) for table in tables} == {size}
            assert (len(set(tables)), set().union(*tables)) == (len(tables), set(range(bots)))
            for table in tables:
                met[np.ix_(table, table)] = 1
        assert met.sum(axis=1).min() > min(3, bots - 1), (bots, size)
        assert np.linalg.matrix_power(met, bots).all()


def test_a_set_is_one_observation():
    """Both have 125 wins in 200, but matches that go together are half the evidence."""
    assert findings(duels((0, 1, [(1, 1)] * 25 + [(1, 0)] * 75))).settles(None)
    assert not findings(duels((0, 1, [(1, 1)] * 62 + [(1, 0)] + [(0, 0)] * 37))).settles(None)
    assert not findings(duels((0, 1, [(1, 1)] * 9))).settles(None)


def test_a_circle_is_noticed_and_a_ladder_is_not():
    ahead = [(1, 1)] * 20 + [(1, 0)] * 20
    assert defies_ratings(findings(duels((0, 1, ahead), (1, 2, ahead), (2, 0, ahead))))
    assert not defies_ratings(findings(duels((0, 1, ahead), (1, 2, ahead), (0, 2, ahead))))
    assert not defies_ratings(findings(duels((0, 1, ahead))))


def test_a_circle_of_certain_wins_is_noticed():
    """Rock, scissors, paper, rock again: a ladder, but for the two rocks' draws."""
    always, level = [(1, 1)] * 20, [(1, 0)] * 2
    chain = [(0, 1, always), (1, 2, always), (2, 3, always)]
    assert defies_ratings(findings(duels(*chain, (0, 3, level))))
    assert not defies_ratings(findings(duels(*chain, (0, 3, always))))


def test_bots_that_draw_every_set_are_level_and_get_no_more_tables():
    def field(sets):
        return duels((0, 1, [(1, 0)] * sets), (1, 2, [(1, 1)] * 30), (2, 3, [(1, 1), (0, 0)] * 9))

    assert not findings(field(49)).settles(1)
    assert findings(field(50)).settles(1)
    assert sorted(*findings(field(50)).level_pairs(1)) == [0, 1]
    assert (0, 1) not in AdaptiveRounds(4, 2, 5).draw(9, 60, field(50))


@pytest.mark.parametrize(("size", "cards"), [(2, "table"), (2, "common"), (4, "table")])
def test_a_larger_budget_gives_what_a_longer_run_would_have(here, size, cards):
    terms, unit = {"size": size, "cards": cards}, 2 * size
    longer = Contest(CLOSE, adaptive(41 * unit + 1), **terms).play()
    extended = Contest(CLOSE, adaptive(13 * unit), **terms).play()
    for tables in (13, 14, 28, 41):
        extended.play(tables * unit)
        assert extended.tables() == longer.tables()[:tables]
        assert extended.budget().stopped == "budget"
    assert extended.problems() == longer.problems() == []
    assert longer.store.count_matches() == Schedule(longer.store).planned_matches() == 41 * unit
    assert Counter(number for number, _ in longer.tables())[4] == 8


@pytest.mark.parametrize("cards", ["table", "common"])
def test_bots_that_meet_again_get_new_cards_which_count_as_new_sets(here, cards):
    contest = Contest(dict.fromkeys("abc", 1), adaptive(120), cards=cards).play()
    store, tables = contest.store, contest.tables()
    seeds = [contest.cards(store.plan(), table, 1) for table in store.tables()]
    assert len({(seed, bots) for seed, (_, bots) in zip(seeds, tables, strict=True)}) == 30
    assert len(set(seeds)) == (tables[-1][0] if cards == "common" else 30)
    assert len(set(Schedule(store).results().set)) == 2 * len(set(seeds))


def test_it_stops_when_settled_and_the_next_stage_begins(here):
    odds = {"a": 1e4, "b": 100, "c": 1, "d": 1, "e": 1}
    contest = Contest(odds, adaptive(10_000, top=1, advance=2), Stage(sets=1))
    assert (contest.budget().stopped, Schedule(contest.store).planned_matches()) == (None, 10_002)
    budget = contest.play().budget()
    assert (budget.stopped, budget.top) == ("settled", 2)
    assert contest.store.count_matches() == Schedule(contest.store).planned_matches() < 1000
    assert (contest.tables()[-1], contest.problems()) == ((1, ("a", "b")), [])


def test_unbeaten_and_forfeiting_bots_do_not_soak_up_the_budget(here):
    odds = {"unbeaten": 1e12, "out": 0, "out2": 0, "out3": 0} | dict.fromkeys("abcd", 1)
    seats = Contest(odds, adaptive(1500, sets=5)).play().seats()
    assert 3 * max(seats[bot] for bot in list(odds)[:4]) < min(seats[bot] for bot in "abcd")
    nobody = Contest(dict.fromkeys("abcd", 0), adaptive(1000)).play()
    assert (len(nobody.tables()), len(nobody.budget().level)) == (6, 6)


def test_verify_finds_a_changed_table_and_an_early_stop(here):
    contest = Contest(CLOSE, adaptive(100)).play()
    *_, last = contest.store.tables()
    with contest.store.transaction():
        contest.store.retire_table(last.id)
    assert f"stage 1, round {last.round} is missing" in contest.problems()
    with contest.store.transaction():
        others = next(pair for pair in combinations(range(1, 8), 2) if {*pair} != {*last.bots})
        contest.store.add_tables([others], 1, last.round)
    assert "the pairing gives no table" in contest.problems()[0]


def test_the_draw_and_the_stop_survive_another_machines_mathematics(here, monkeypatch):
    contest = Contest({"a": 9, "b": 3, "c": 1, "d": 1}, adaptive(2000, top=2)).play()
    for owner, names in ((np, "exp log tanh logaddexp sum dot"), (np.linalg, "solve inv")):
        for name in names.split():
            true = getattr(owner, name)
            monkeypatch.setattr(owner, name, lambda *a, true=true: true(*a) * 1.3 + 0.1)
    assert (contest.problems(), contest.budget().stopped) == ([], "settled")


@pytest.mark.parametrize("module", ["exact", "estimate", "chooser", "settling"])
def test_no_operation_is_left_to_the_machine(module):
    tree = ast.parse(Path(exact.__file__).with_stem(module).read_text())
    loose = {"sum", "mean", "dot", "matmul", "einsum", "linalg", "exp", "log", "tanh", "power"}
    for node in ast.walk(tree):
        assert not isinstance(node, ast.MatMult)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "exact":
            assert node.attr not in loose


def bits():
    """Of a fit, its findings and the round that follows."""
    luck, digest = random.Random(1), hashlib.sha256()
    pairs = [pair for pair in combinations(range(40), 2) if luck.random() < 0.3]
    wins = [[int(luck.random() < (a + 1) / (a + b + 2)) for _ in range(20)] for a, b in pairs]
    results = duels(*((*pair, won) for pair, won in zip(pairs, wins, strict=True)))
    found = findings(results)
    for values in (found.fitted.strength, found.fitted.covariance, found.clear):
        digest.update(values.astype("<f8").tobytes())
    for size, top in ((2, None), (2, 3), (5, 3)):
        digest.update(str(AdaptiveRounds(40, size, 5, top).draw(9, 500, results)).encode())
    return digest.hexdigest()[:16]


def test_the_first_revision_keeps_every_bit():
    assert bits() == "eacb81d5d6d81175"


@pytest.mark.slow
def test_the_bits_are_the_same_on_an_older_processor():
    features = np.show_config("dicts")["SIMD Extensions"].get("found", [])
    older = {"NPY_DISABLE_CPU_FEATURES": " ".join(features), "OPENBLAS_CORETYPE": "Nehalem"}
    script = f"import runpy; print(runpy.run_path({__file__!r})['bits']())"
    printed = subprocess.check_output([sys.executable, "-c", script], env=os.environ | older)
    assert printed.decode().strip() == bits()


def test_only_an_adaptive_stage_stores_a_budget():
    assert not {"matches", "top"} & {*Plan().stored(), *Plan([Stage()] * 2).stored()["stages"][0]}
    stored = Plan([adaptive(100, top=3)]).stored()
    assert Plan.from_stored(stored).stages == [adaptive(100, top=3, against=[])]
    for damage in ({"matches": None}, {"top": -1}, {"pairing": "swiss"}):
        with pytest.raises(ValueError, match="stage"):
            Plan.from_stored(stored | damage)


@pytest.mark.slow
def test_intervals_allow_for_how_the_tables_were_chosen(monkeypatch):
    """In a close field the usual intervals miss the leaders' strengths far too often."""
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    benchmark, covers = importlib.import_module("adaptive"), []
    for number in range(25):
        field = benchmark.Field(number, 50)
        results, _ = field.adaptive(4000, 3)
        both = (ChosenRanking(results).rows, standings(results))
        assert [row.rating for row in both[0]] == [row.rating for row in both[1]]
        assert all(row.low <= row.rating <= row.high for row in both[0])
        covers.append([benchmark.covered(rows, field.truth)[:5] for rows in both])
    moved, usual = np.mean(covers, axis=(0, 2))
    assert usual < 0.8 < 0.88 < moved
    anchored = {row.bot: row for row in ChosenRanking(results, anchor="7").rows}["7"]
    assert (anchored.low, anchored.rating, anchored.high) == (1500, 1500, 1500)
