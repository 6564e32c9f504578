"""The ladder's ratings, from simulated sets that are stored and rated as real ones are."""

import time

import numpy as np
import pytest
from contests import (
    at_rest,
    contest_file,
    enter,
    play_at_random,
    rows,
    simulated_set,
    store_and_rate,
)

from arena.api.contest import NotFoundError
from arena.contest.sets import Finish, add_sets
from tournaments.results import Results
from tournaments.standings import standings


def field(contest, live, ratings):
    return {enter(contest, live, f"p{n}"): rating for n, rating in enumerate(ratings)}


def as_a_run(sets, names):
    lines = [
        (number * len(sides) + rotation, number, side.version - 1, *side.finishes[rotation])
        for number, (sides, _) in enumerate(sets)
        for rotation in range(len(sides))
        for side in sides
    ]
    match, number, bot, rank, forfeit, score = map(np.array, zip(*lines, strict=True))
    return standings(Results(names, match, number, bot, rank, forfeit, score.astype(float)))


@pytest.mark.parametrize(("game", "players"), [("seep", 2), ("swoop", 4)])
def test_they_are_those_of_a_run_with_the_same_results(here, game, players):
    contest_file(game=game, players=players)
    random = np.random.default_rng(1)
    with at_rest() as (contest, live):
        elo = field(contest, live, [0, 40, 90, 150, 160, 220])
        seated = list(live.roster.players.values())
        tables = [random.permutation(6)[:players] for _ in range(30)]
        sets = [simulated_set([seated[n] for n in t], elo, random, luck=0.7) for t in tables]
        for side in sets[0].sides:
            side.finishes[0] = Finish(1, False, 0)
        for side in sets[1].sides[:2]:
            side.finishes[0] = Finish(players, True, None)
        store_and_rate(live, sets)
        ladder = contest.standings().standings
    for own, run in zip(ladder, as_a_run(sets, [f"p{n}" for n in range(6)]), strict=True):
        for key in ("rank", "bot", "matches", "wins", "draws", "losses", "mean_score", "separated"):
            assert getattr(own, key) == getattr(run, key)
        for key in ("rating", "low", "high"):
            assert getattr(own, key) == pytest.approx(getattr(run, key), abs=0.25)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), [("seep", 2), ("swoop", 4)])
def test_intervals_cover_the_truth_as_versions_come_and_go(here, game, players):
    contest_file(game=game, players=players)
    random, covered = np.random.default_rng(2), []
    with at_rest() as (contest, live):
        elo = field(contest, live, random.normal(0, 120, 30))
        for generation in range(12):
            for n in range(generation % 2, 30, 2):
                elo[enter(contest, live, f"p{n}")] = random.normal(15 * generation, 120)
            for _ in range(6):
                play_at_random(live, elo, 120, random, luck=0.8)
            rated = {version: live.board.ratings[version] for version in live.roster.players}
            shift = np.mean([rating.rating - elo[version] for version, rating in rated.items()])
            covered += [each.low < elo[v] + shift < each.high for v, each in rated.items()]
    assert 0.9 < np.mean(covered) < 0.985  # of 360, each version twice


@pytest.mark.slow
def test_an_unchanged_bot_keeps_its_rating_while_the_field_grows_stronger(here):
    contest_file()
    random, seen = np.random.default_rng(3), []
    with at_rest() as (contest, live):
        elo = field(contest, live, [0, 0, 0, 0])
        for generation in range(1, 6):
            play_at_random(live, elo, 1200, random)
            seen.append(rows(contest)["p0"].rating)
            elo |= {enter(contest, live, f"p{n}"): 80 * generation for n in (1, 2, 3)}
        best = contest.profile("p1").versions[1].rating.rating
    assert max(seen) - min(seen) < 30 and best - seen[0] == pytest.approx(320, abs=50)


def test_a_set_is_counted_once_whenever_the_server_stops(here):
    contest_file()
    random = np.random.default_rng(4)
    with at_rest() as (contest, live):
        elo = field(contest, live, [0, 100, 200])
        sets = play_at_random(live, elo, 400, random)
        before = rows(contest)
    with at_rest() as (contest, live):
        assert rows(contest) == before
        with live.database.writing() as db:  # and it stops before they are rated
            add_sets(db, sets[:10], None, notable=False)
            add_sets(db, sets[:7], 1, notable=True)  # a challenge's
    for _ in range(2):
        with at_rest() as (contest, live):
            assert contest.standings().matches == 820
            assert sum(row.matches for row in rows(contest).values()) == 1640
            met = contest.profile("p1").opponents
            assert sum(each.wins for each in met) == rows(contest)["p1"].wins


def test_thrown_matches_stop_counting_when_the_thrower_is_disqualified(here):
    contest_file()
    random = np.random.default_rng(5)
    with at_rest() as (contest, live):
        elo = field(contest, live, [0, 0, 0])
        play_at_random(live, elo, 900, random)
        friend, thrower, _ = live.roster.players.values()
        thrown = [simulated_set([friend, thrower], {1: 900, 2: 0}, random) for _ in range(900)]
        store_and_rate(live, thrown)
        assert rows(contest)["p0"].rating - rows(contest)["p2"].rating > 90
        contest.disqualify("p1")
        live.board = live.rater.refresh(live.roster)
        assert abs(rows(contest)["p0"].rating - rows(contest)["p2"].rating) < 30


def test_old_sets_are_dropped_to_fit_the_disk_and_still_count(here):
    contest_file("records_mb = 1")
    random = np.random.default_rng(6)
    with at_rest() as (contest, live):
        elo = field(contest, live, [0, 100])
        players, sizes = list(live.roster.players.values()), []
        with live.database.writing() as db:
            add_sets(db, [simulated_set(players, elo, random)], None, notable=True)
        for _ in range(12):
            sets = [simulated_set(players, elo, random) for _ in range(100)]
            store_and_rate(live, [each._replace(records=[bytes(1000)] * 2) for each in sets])
            with live.database.reading() as db:
                sizes.append(db.value("PRAGMA page_count") * db.value("PRAGMA page_size"))
                seats = db.value("SELECT count(*) - 2 * (SELECT count(*) FROM sets) FROM seats")
        assert sizes[-1] < sizes[5] + 100_000 and seats == 0
        assert contest.standings().matches == 2402
        assert [each.id for each in contest.sets("p0", before=500)] == [1]
        with pytest.raises(NotFoundError):
            contest.replay(2, None)
        lost = contest.sets("p0", lost=True)
        assert len(lost) == 20 and all(each.sides[0].losses == 2 for each in lost)


def test_history_spans_the_versions_in_few_points_and_ends_at_the_rating(here, monkeypatch):
    contest_file()
    random, clock = np.random.default_rng(7), [time.time()]
    monkeypatch.setattr(time, "time", lambda: clock[0])
    monkeypatch.setattr("arena.contest.queries.HISTORY_POINTS", 20)
    with at_rest() as (contest, live):
        elo = field(contest, live, [0, 100])
        assert contest.history("p0") == []
        for step in range(60):
            if step == 30:
                elo[enter(contest, live, "p0")] = 200
            clock[0] += 600
            play_at_random(live, elo, 3, random)
        points = contest.history("p0")
        assert 10 < len(points) <= 20 and [p.at for p in points] == sorted(p.at for p in points)
        assert (points[0].version, points[-1].version) == (1, 2)
        assert points[-1].rating == rows(contest)["p0"].rating
