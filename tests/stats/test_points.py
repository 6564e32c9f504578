"""Rankings by margin and by score."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tournaments.measure import Measure
from tournaments.merit import leads, places_by_points
from tournaments.points_ranking import PointsRanking
from tournaments.results import Results

MARGIN, SCORE = Measure("margin"), Measure("score")
MEASURES = [Measure(by, low) for by in ("margin", "score") for low in (False, True)]
FORFEIT = "forfeit"


def results_of(matches, sets=None, sign=1):
    """A match is each bot's score, or FORFEIT. As in a run, a lone side left gets no score."""
    names, rows = sorted({bot for match in matches for bot in match}), []
    for number, match in enumerate(matches):
        left = [sign * score for score in match.values() if score != FORFEIT]
        for bot, score in match.items():
            out = score == FORFEIT
            rank = len(match) if out else 1 + sum(other > sign * score for other in left)
            its_set = sets[number] if sets else number
            kept = np.nan if out or len(left) < 2 else float(score)
            rows.append((number, its_set, names.index(bot), rank, out, kept))
    return Results(names, *map(np.array, zip(*rows, strict=True)))


def ranked(matches, measure, anchor=None, sets=None):
    rows = PointsRanking(results_of(matches, sets, measure.sign), measure, anchor).rows
    return {row.bot: row for row in rows}


def values(rows):
    return {bot: row.points.value for bot, row in rows.items()}


def at_random(tables, each=3, seed=0):
    random = np.random.default_rng(seed)
    return [{b: int(random.integers(100)) for b in table} for table in tables for _ in range(each)]


@pytest.mark.parametrize("size", [2, 3, 5])
def test_margins_are_the_least_squares_fit_to_every_two_sides(size):
    tables = list(combinations("abcdefg", size))
    matches = at_random(tables[::2] + tables[:3])
    pairs = [(m, a, b) for m in matches for a, b in combinations(m, 2)]
    design = [[(bot == a) - (bot == b) for bot in "abcdefg"] for _, a, b in pairs]
    fit = np.linalg.lstsq(design, [m[a] - m[b] for m, a, b in pairs], rcond=None)[0]
    expected = dict(zip("abcdefg", fit, strict=True))
    assert values(ranked(matches, MARGIN)) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize(
    "tables",
    [
        ["ab"],
        ["abcd"],
        [*combinations("abcde", 2)],
        [*combinations("abcde", 3)],
        [entry + fixed for entry in "abc" for fixed in "xy"],
        [entry + "xy" for entry in "abc"],
        [(*entries, "x") for entries in combinations("abcd", 2)],
    ],
)
def test_in_a_round_robin_or_gauntlet_a_score_is_the_plain_mean(tables):
    for row in ranked(at_random(tables), SCORE).values():
        assert row.points.value == pytest.approx(row.mean_score, abs=0.006)


@pytest.mark.parametrize("size", [2, 3])
def test_a_score_is_what_a_round_robin_would_have_given(size):
    own, gives = dict(zip("abcde", (9, 7, 5, 3, 1), strict=True)), {"d": 20, "e": 40}

    def play(table):
        return {b: own[b] + np.mean([gives.get(o, 0) for o in table if o != b]) for b in table}

    tables = list(combinations("abcde", size))
    uneven = ranked([*map(play, tables[:3] + tables[4:] + tables[-3:] * 9)], SCORE)
    whole = ranked([*map(play, tables)], SCORE)
    assert values(uneven) == pytest.approx({b: r.mean_score for b, r in whole.items()}, abs=0.01)
    assert uneven["c"].mean_score > uneven["a"].mean_score
    assert uneven["c"].rank > uneven["a"].rank


def test_where_the_lowest_wins_a_margin_is_still_a_lead_and_a_score_is_as_scored():
    matches = [{"a": 10, "b": 30}, {"a": 20, "b": 60}]
    margins, scores = (ranked(matches, Measure(by, True)) for by in ("margin", "score"))
    assert [*values(margins).items()] == [("a", 15), ("b", -15)]
    assert [*values(scores).items()] == [("a", 15), ("b", 45)]
    assert scores["a"].points.low < 15 < scores["a"].points.high


@pytest.mark.parametrize("measure", [MARGIN, SCORE])
def test_an_anchor_is_zero_in_its_own_pool_only(measure):
    matches = at_random(["ab", "bc", "ac", "xy"])
    plain, anchored = ranked(matches, measure), ranked(matches, measure, "b")
    assert [row.pool for row in anchored.values()] == [1, 1, 1, 2, 2]
    gaps = {bot: plain[bot].points.value - plain["b"].points.value for bot in "abc"}
    assert {bot: values(anchored)[bot] for bot in "abc"} == pytest.approx(gaps, abs=2e-3)
    assert anchored["x"].points == plain["x"].points


@pytest.mark.parametrize("measure", [MARGIN, SCORE])
def test_equal_scores_tie_and_prove_nothing(measure):
    ranking = PointsRanking(results_of([{"a": 0.1, "b": 0.1}, {"b": 0.1, "c": 0.1}] * 3), measure)
    assert [(row.rank, bool(row.separated)) for row in ranking.rows] == [(1, False)] * 3
    assert {meeting.chance_stronger for meeting in ranking.meetings()} == {0.5}


@pytest.mark.parametrize("measure", [MARGIN, SCORE])
@pytest.mark.parametrize("size", [2, 3])
@pytest.mark.slow
def test_intervals_cover_when_uneven_tables_share_their_luck(measure, size):
    random, tables = np.random.default_rng(size), list(combinations("abcde", size))
    tables, own = tables[1:] + tables[-2:], dict(zip("abcde", range(0, 20, 4), strict=True))
    covered = []
    for _ in range(250):
        luck = [dict(zip(own, random.normal(0, 10, 5), strict=True)) for _ in range(15)]
        played = [(number, table) for number in range(15) for table in tables]
        matches = [{b: own[b] + luck[n][b] + random.normal(0, 5) for b in t} for n, t in played]
        for bot, row in ranked(matches, measure, sets=[n for n, _ in played]).items():
            truth = own[bot] - 8 * (measure is MARGIN)
            covered.append(row.points.low < truth < row.points.high)
    assert 0.91 < np.mean(covered) < 0.985


@st.composite
def contests(draw):
    """Matches with scores of any size; the same with one more forfeit; and whose that is."""
    tables = list(combinations("abcd", draw(st.integers(2, 4))))
    score = st.integers(0, 5) | st.integers(-(10**6), 10**6)
    score |= st.just(FORFEIT) if draw(st.booleans()) else st.nothing()
    seated = draw(st.lists(st.sampled_from(tables), min_size=1, max_size=10))
    matches = [{bot: draw(score) for bot in table} for table in seated]
    number = draw(st.integers(0, len(matches) - 1))
    bot = draw(st.sampled_from(seated[number]))
    assume(matches[number][bot] != FORFEIT)
    quit_ = [*matches[:number], matches[number] | {bot: FORFEIT}, *matches[number + 1 :]]
    return matches, quit_, bot


@settings(max_examples=60)
@given(contests(), st.sampled_from(MEASURES))
def test_a_forfeit_never_takes_its_bot_past_another_or_level_with_it(contest, measure):
    *both, bot = contest
    honest, quit_ = (results_of(matches, sign=measure.sign) for matches in both)
    orders = [(places_by_points(honest, measure), places_by_points(quit_, measure))]
    before, after = (ranked(matches, measure) for matches in both)
    if pool := after[bot].pool:
        mates = [name for name, row in after.items() if row.pool == pool]
        orders.append(tuple({b: -rows[b].rank for b in mates} for rows in (before, after)))
    if len({tuple(match) for match in both[0]}) == 1:  # a knockout's table
        orders.append((leads(honest, measure), leads(quit_, measure)))
    for was, now in orders:
        for other in was.keys() - {bot}:
            assert now[bot] < now[other] or was[bot] > was[other]


@settings(max_examples=25)
@given(st.sampled_from([2, 3]), st.sampled_from(MEASURES), st.data())
def test_whichever_matches_a_bot_forfeits_its_opponents_are_rated_without_that_table(
    size, measure, data
):
    tables = list(combinations("abcdq", size))
    table = data.draw(st.sampled_from([table for table in tables if "q" in table]))
    others = at_random([each for each in tables if each != table])
    score = st.integers(-(10**6), 10**6)
    there = [{bot: data.draw(score) for bot in table} for _ in range(4)]
    for number in data.draw(st.sets(st.integers(0, 3), min_size=1)):
        there[number]["q"] = FORFEIT
    anchor = "a" if measure.by == "margin" else None  # its centre leaves out a forfeiter
    with_it, without = (ranked(m, measure, anchor) for m in (others + there, others))
    for bot in "abcd":
        assert vars(with_it[bot].points) == pytest.approx(vars(without[bot].points), abs=2e-3)


@pytest.mark.parametrize("measure", [MARGIN, SCORE])
def test_an_opponent_with_no_other_table_gets_the_best_score_seen(measure):
    rows = ranked([{"a": 10, "q": 40}, {"a": 500, "q": FORFEIT}, {"a": 30, "q": 20}], measure)
    filled = ranked([{"a": 10, "q": 40}, {"a": 40, "q": 10}, {"a": 30, "q": 20}], measure)
    assert rows["a"].points == filled["a"].points
    assert rows["q"].points == replace(filled["q"].points, forfeits=1)
    assert rows["a"].separated is None


def test_with_no_score_at_all_forfeits_alone_place_the_bots():
    rows = ranked([{"a": FORFEIT, "b": 0}, {"c": FORFEIT, "d": FORFEIT}], MARGIN)
    assert [(bot, row.rank, row.points.value) for bot, row in rows.items()] == [
        *(("b", 1, None), ("a", 2, None), ("c", None, None), ("d", None, None))
    ]
