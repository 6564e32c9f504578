import json
import math
import random
from itertools import combinations
from pathlib import Path

import choix
import numpy as np
import pytest

from tournaments import bradley_terry
from tournaments.ratings import ELO, rate
from tournaments.results import Results
from tournaments.standings import Ranking, standings
from tournaments.student_t import t_975, t_below

FORFEIT = 99


def known(name):
    return json.loads((Path(__file__).parent.parent / "data" / f"{name}.json").read_text())


def results_of(matches, names=None):
    """Each match is (set, {bot: rank})."""
    names = names or sorted({bot for _, ranks in matches for bot in ranks})
    sets = {label: n for n, label in enumerate(dict.fromkeys(label for label, _ in matches))}
    rows = [
        (number, sets[label], names.index(bot), rank)
        for number, (label, ranks) in enumerate(matches)
        for bot, rank in ranks.items()
    ]
    match, set_, bot, rank = np.array(rows, dtype=np.int64).reshape(-1, 4).T
    return Results(names, match, set_, bot, rank, rank == FORFEIT, np.full(len(rank), np.nan))


def duel(a, b, wins, losses, draws=0, loser=2):
    ranks = [(1, loser)] * wins + [(2, 1)] * losses + [(1, 1)] * draws
    random.Random(0).shuffle(ranks)
    return [((a, b, n // 2), {a: x, b: y}) for n, (x, y) in enumerate(ranks)]


def table(matches, names=None):
    return {row.bot: row for row in standings(results_of(matches, names))}


def errors_against(pool, reference):
    return np.sqrt(pool.gap_variance[reference]) / ELO


def plain_fit(results):
    (pool,) = rate(results.pairs(), np.zeros(len(results.names), bool), prior=0, floor=0)
    return pool, np.array([rating.rating for rating in pool.ratings]) / ELO


def test_the_published_baseball_estimates():
    data = known("baseball_1987")
    results = results_of(
        [m for home, away, won, lost in data["rows"] for m in duel(home, away, won, lost)]
    )
    _, strength = plain_fit(results)
    reference = results.names.index(data["reference"])
    expected = [data["log_ability"][name] for name in results.names]
    assert strength - strength[reference] == pytest.approx(expected, abs=data["tolerance"])
    inverse = np.linalg.inv(bradley_terry.information(results.pairs().points(), strength, 0))
    errors = np.sqrt(
        np.abs(np.diag(inverse) + inverse[reference, reference] - 2 * inverse[reference])
    )
    expected = [data["standard_error"][name] for name in results.names]
    assert errors == pytest.approx(expected, abs=data["tolerance"])


def test_four_seat_results_agree_with_r():
    data = known("four_player_clustered")
    matches = [(deal, dict(zip(bots, places, strict=True))) for deal, bots, places in data["rows"]]
    pool, strength = plain_fit(results_of(matches))
    assert strength - strength[0] == pytest.approx(data["log_ability"], abs=data["tolerance"])
    expected = data["cluster_standard_error"]
    assert errors_against(pool, 0) == pytest.approx(expected, abs=data["tolerance"])


@pytest.mark.parametrize(
    ("freedom", "value"),
    [
        (1, 12.7062),
        (2, 4.3027),
        (3, 3.1824),
        (10, 2.2281),
        (100, 1.9840),
        (120, 1.9799),
        (10**7, 1.96),
    ],
)
def test_t_agrees_with_the_printed_tables(freedom, value):
    assert t_975(freedom) == pytest.approx(value, abs=1e-4)
    assert t_below(-value, freedom) == pytest.approx(0.025, abs=2e-5)


def test_ten_nil_is_a_gap_of_580_and_both_are_bounds():
    a, b = table(duel("a", "b", 10, 0)).values()
    assert a.rating - b.rating == pytest.approx(580, abs=1)
    assert (a.rating + b.rating, a.bound, b.bound) == (3000, "at least", "at most")


def test_the_interval_of_all_draws_comes_from_the_floor():
    a, b = table(duel("a", "b", 0, 0, draws=100)).values()
    half = t_975(49) * math.sqrt(50 / 49) * ELO * 0.5 / (100 / 2 + 0.25)
    assert (a.rank, b.rank, a.rating, a.draws) == (1, 1, 1500, 100)
    assert a.high - 1500 == pytest.approx(half, abs=0.05)


def test_one_set_has_no_interval_and_no_result_has_no_rating():
    rows = table([*duel("a", "b", 1, 1), (0, {"c": FORFEIT, "d": FORFEIT})], list("abcde"))
    assert (rows["a"].rating, rows["a"].low, rows["a"].high) == (1500, None, None)
    assert [(rows[n].rating, rows[n].losses) for n in "cde"] == [(None, 1), (None, 1), (None, 0)]
    assert [row.rank for row in table([], ["a", "b"]).values()] == [None, None]


def test_pools_that_never_met_are_ranked_apart():
    rows = table(duel("a", "b", 6, 4) + duel("x", "y", 6, 4) + duel("y", "z", 6, 4))
    assert [(r.bot, r.pool, r.rank) for r in rows.values()] == [
        *(("x", 1, 1), ("y", 1, 2), ("z", 1, 3), ("a", 2, 1), ("b", 2, 2))
    ]


def test_a_win_is_sole_first_place_and_head_to_head_is_by_place():
    results = results_of([(0, {"a": 1, "b": 1, "c": 3}), (0, {"a": 1, "b": 2, "c": FORFEIT})])
    assert [(r.wins, r.draws, r.losses) for r in standings(results)] == [
        (1, 1, 0),
        (0, 1, 1),
        (0, 0, 2),
    ]
    met = {(m.bot, m.opponent): (m.wins, m.draws, m.losses) for m in Ranking(results).meetings()}
    assert (met["a", "b"], met["b", "c"], met["c", "a"]) == ((1, 1, 0), (2, 0, 0), (0, 0, 2))


FIELDS = {
    "even": [m for a, b in combinations("abc", 2) for m in duel(a, b, 520, 480)],
    "two": duel("a", "b", 700, 300),
    "shut-out": duel("a", "b", 1000, 0),
}


@pytest.mark.parametrize("field", FIELDS)
def test_a_bot_that_always_forfeits_moves_no_other_rating_or_interval(field):
    before = table(FIELDS[field])
    after = table(
        FIELDS[field] + [m for bot in before for m in duel(bot, "z", 99, 0, loser=FORFEIT)]
    )
    for bot, row in before.items():
        assert (after[bot].rating, after[bot].low, after[bot].high) == (
            row.rating,
            row.low,
            row.high,
        )
    assert (after["z"].rank, after["z"].bound) == (len(after), "at most")


@pytest.mark.parametrize("field", ["even", "two"])
@pytest.mark.parametrize(("scores", "loser"), [(0, 2), (2, 2), (30, FORFEIT)])
def test_a_bot_that_hardly_ever_scores_hardly_moves_the_others_intervals(field, scores, loser):
    before = table(FIELDS[field])
    added = [m for bot in before for m in duel(bot, "z", 1000 - scores, scores, loser=loser)]
    after = table(FIELDS[field] + added)
    for bot, row in before.items():
        assert after[bot].high - after[bot].low < 1.2 * (row.high - row.low)
    assert [bot for bot, row in after.items() if not row.in_centre] == ["z"]


def test_shuffled_results_give_the_same_table():
    matches = list(FIELDS["even"])
    random.Random(1).shuffle(matches)
    assert table(matches) == table(FIELDS["even"])


def test_intervals_cover_the_truth_when_a_sets_matches_are_alike():
    """Each set repeats one result, so intervals that ignored sets would cover about 83%."""
    chooser, truth, covered = random.Random(2), {"a": 1600, "b": 1500, "c": 1400}, []
    for _ in range(150):
        matches = []
        for (a, b), number in ((pair, n) for pair in combinations(truth, 2) for n in range(30)):
            won = chooser.random() < 1 / (1 + 10 ** ((truth[b] - truth[a]) / 400))
            matches += [((a, b, number), {a: 2 - won, b: 1 + won})] * 2
        covered += [row.low <= truth[bot] <= row.high for bot, row in table(matches).items()]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_choix_agrees():
    chooser = random.Random(3)
    games = [
        sorted(chooser.sample(range(12), 2), reverse=chooser.random() < 0.3) for _ in range(600)
    ]
    _, strength = plain_fit(results_of([(n, {a: 1, b: 2}) for n, (a, b) in enumerate(games)]))
    theirs = choix.ilsr_pairwise(12, games, tol=1e-12)
    assert strength - strength.mean() == pytest.approx(theirs, abs=1e-8)


def test_the_sets_asked_for_settle_an_unsure_lead():
    def after(sets):
        return table(duel("a", "b", round(1.1 * sets), round(0.9 * sets)))["a"]

    row = after(50)
    needed = 50 + row.more_sets
    assert (row.separated, after(0.7 * needed).separated) == (False, False)
    assert (after(1.3 * needed).separated, after(1.3 * needed).more_sets) == (True, None)


def test_bots_of_one_pool_have_a_chance_even_if_they_never_met():
    matches = duel("a", "b", 12, 8) + duel("b", "c", 12, 8) + duel("x", "y", 1, 1)
    chance = {
        (m.bot, m.opponent): m.chance_stronger for m in Ranking(results_of(matches)).meetings()
    }
    assert 0.5 < chance["a", "b"] < chance["a", "c"] < 0.975
    assert chance["a", "c"] + chance["c", "a"] == pytest.approx(1)
    assert chance["x", "y"] is None
    assert ("a", "x") not in chance


def test_an_anchor_moves_its_pool_and_intervals_are_of_the_gap():
    results = results_of(FIELDS["two"] + duel("x", "y", 6, 4))
    (a, b, *rest), (moved, anchor, *same) = standings(results), standings(results, anchor="b")
    assert (anchor.rating, anchor.low, anchor.high, same) == (1500, 1500, 1500, rest)
    assert moved.rating - 1500 == pytest.approx(a.rating - b.rating, abs=0.2)
    assert moved.high - moved.low == pytest.approx(2 * (a.high - a.low), abs=0.3)
