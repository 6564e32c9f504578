"""`--by`, and the warning of repeated matches, with real bots."""

import csv
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from commanding import ONE_DEAL, ROOT, strict_json, unpack, write

import arena
from arena.runs.folder import reading

GAME = ROOT / "tests/dilemma.py"
BOTS = {
    "cheat": "return 1",
    "fair": "return int(turn.view['theirs'][-1:] == ['cheat'])",
    "grim": "return int('cheat' in turn.view['theirs'])",
    "kind": "return 0",
    "coin": "return turn.random.randrange(2)",
    "crash": "raise ValueError",
    # It cheats too, but will not sit out a poor score.
    "quit": "return 1 // (turn.view['theirs'][-2:] != ['cheat'] * 2)",
}
QUICK = {"seed": 1, "jobs": 1, "sandbox": "off"}


def bots(*names):
    return [write(f"{name}.py", f"def move(turn):\n    {BOTS[name]}\n") for name in names]


def order(run):
    return [(row.rank, row.bot) for row in run.standings]


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder := tmp_path_factory.mktemp("dilemma"))
        arena.run(GAME, bots("cheat", "fair", "grim"), sets=2, out="r", **QUICK)
    return folder / "r"


@pytest.fixture
def dilemma(played, here):
    return shutil.copytree(played, "r")


@pytest.fixture
def stored(here):
    unpack(ROOT / "tests/data/runs/format-2.tar.xz")


def test_the_cheat_wins_every_match_and_has_the_lowest_score(dilemma):
    wins, margin, score = (arena.open_run("r", by=by) for by in ("wins", "margin", "score"))
    assert order(wins) == order(margin) == [(1, "cheat"), (2, "fair"), (2, "grim")]
    assert order(score) == [(1, "fair"), (1, "grim"), (3, "cheat")]
    assert [row.points.value for row in score.standings] == [19.5, 19.5, 14]
    assert [row.points.value for row in margin.standings] == [3.333, -1.667, -1.667]
    assert (score.by, score.unit, score.lowest_wins) == ("score", "game points a match", False)
    assert {r.bot: r.rating for r in score.standings} == {r.bot: r.rating for r in wins.standings}


def test_a_run_by_wins_stores_and_prints_nothing_of_points(dilemma):
    data = arena.open_run("r").to_json()
    with reading(Path("r")) as run:
        keys = {*run.store.settings(), *data, *data["standings"][0]}
    assert not keys & {"by", "unit", "lowest_wins", "points"}


def test_every_format_gives_the_unit_and_the_warning(dilemma, in_process):
    def table(output):
        return in_process("table", "r", "--by", "Score", "--format", output)[1]

    for output in ("table", "markdown"):
        for words in ("by score", "game points a match", "repeat", "between cheat and fair;"):
            assert words in table(output).out
    printed = table("csv")
    assert next(csv.DictReader(printed.out.splitlines()))["score_points"] == "19.5"
    assert "the intervals mean nothing" in printed.err
    pairs = [["cheat", "fair"], ["cheat", "grim"], ["fair", "grim"]]
    assert strict_json(table("json").out)["repeats"] == {"tables": pairs, "unchecked": 0}


def test_the_measure_of_a_stored_run_cannot_change(dilemma, refused):
    assert "by was 'wins' and is now 'score'" in refused("run", "--out", "r", "--by", "score")
    assert "Did you mean 'margin'?" in refused("table", "r", "--by", "margins")


@pytest.mark.parametrize("game", ["seep", "swoop", "sweep", "saskop"])
def test_an_earlier_releases_card_game_ranks_by_points_with_no_alarm(stored, game):
    run = arena.open_run(game, by="score")
    assert (run.lowest_wins, run.repeats) == (game in ("swoop", "sweep"), None)
    scores = [row.points.value for row in run.standings if not row.points.forfeits]
    assert scores == sorted(scores, reverse=not run.lowest_wins)


@pytest.mark.slow
def test_the_direction_of_an_own_game_comes_from_its_records_or_is_refused(here):
    rules = GAME.read_text()
    low = write("low.py", rules + "    lowest_wins = True\n")
    arena.run(low, bots("cheat", "kind"), sets=1, out="low", **QUICK)
    assert order(arena.open_run("low", by="score")) == [(1, "kind"), (2, "cheat")]
    outright = rules.replace("class Rounds(Deal):", "class Rounds(Deal):\n    winners = (0,)")
    arena.run(write("o.py", outright), bots("cheat", "kind"), sets=1, out="o", **QUICK)
    with pytest.raises(arena.InputError, match="highest or lowest"):
        arena.open_run("o", by="margin")


@pytest.mark.slow
def test_the_stored_measure_decides_who_goes_on_and_verifies(here, in_process):
    field = [str(path) for path in bots("cheat", "fair", "grim")]
    stages = '[[stages]]\nadvance = 2\n[[stages]]\npairing = "knockout"'
    write("t.toml", f'game = "{GAME}"\nbots = {field}\nby = "score"\nsets = 2\n{stages}')
    run = arena.run("t.toml", out="r", trust_game=True, **QUICK)
    assert sorted(run.stages[0].advanced) == ["fair", "grim"]
    assert (run.standings[-1].bot, run.standings[-1].points.value) == ("cheat", 14)
    assert arena.verify("r", trust_game=True).standings == run.standings
    assert arena.run(out="r", trust_game=True).standings == run.standings

    looked = arena.open_run("r", by="wins")
    assert (looked.stages[0].placing[0], looked.standings[-1].bot) == ("cheat", "cheat")
    assert looked.stages[0].advanced == run.stages[0].advanced
    assert "The run was played by score" in str(looked)

    with closing(sqlite3.connect("r/arena.sqlite")) as database, database:
        database.execute("UPDATE settings SET value = 'true' WHERE name = 'lowest_wins'")
    with pytest.raises(arena.InputError, match="lowest_wins is not the game's"):
        arena.verify("r", trust_game=True)


@pytest.mark.slow
@pytest.mark.parametrize("pairing", ["swiss", "knockout"])
def test_a_bot_that_quits_its_poor_matches_gains_nothing_by_rounds(here, pairing):
    field = bots("quit", "cheat", "fair", "grim")
    run = arena.run(GAME, field, pairing=pairing, by="score", sets=1, out="r", **QUICK)
    assert [row.bot for row in run.standings].index("quit") >= (2 if pairing == "knockout" else 3)
    assert arena.verify("r")


@pytest.mark.slow
def test_only_the_tables_with_no_chance_and_no_forfeit_are_warned_of(here):
    run = arena.run(GAME, bots("cheat", "kind", "coin", "crash"), sets=4, **QUICK)
    assert run.repeats.tables == [["cheat", "kind"]]


@pytest.mark.slow
def test_a_bot_that_always_loses_by_the_same_score_is_no_repeat(here):
    rules = GAME.read_text().replace(
        "sum(PAYOFFS[each[s], each[s - 1]] for each in self.rounds)",
        "int(all(each[s] == 'cheat' for each in self.rounds))",
    )
    run = arena.run(write("flat.py", rules), bots("cheat", "coin"), sets=8, **QUICK)
    assert ([row.mean_score for row in run.standings], run.repeats) == ([1, 0], None)


@pytest.mark.slow
def test_repeats_are_found_where_the_seating_varies(here):
    run = arena.run(GAME, bots("cheat", "fair", "kind"), options={"players": 3}, sets=6, **QUICK)
    assert run.repeats.tables == [["cheat", "fair", "kind"]]


@pytest.mark.slow
@pytest.mark.parametrize("by", ["wins", "margin"])
def test_one_match_counted_many_times_gives_no_verdict(here, by):
    result = arena.compare(GAME, *bots("cheat", "fair"), by=by, elo1=150, out="r", **QUICK)
    assert (result.verdict, result.repeats.tables) == ("inconclusive", [["cheat", "fair"]])
    assert "there is no verdict" in str(result)
    assert arena.verify("r")


@pytest.mark.slow
def test_a_comparison_by_margin_resumes_to_the_same_verdict_and_verifies(here, refused):
    words = ("sweep", "greedy", "random")
    terms = {"by": "margin", "margin1": 40, "options": {"deals": 1}, **QUICK}
    whole = arena.compare(*words, **terms)
    assert (whole.verdict, whole.margin0, whole.margin1, whole.elo1) == ("better", 0, 40, None)
    assert "more than 0 points a match" in str(whole)
    assert arena.compare(*words, max_sets=5, out="r", **terms).verdict == "inconclusive"
    assert "margin1 was 40 and is now 9.0" in refused("compare", "--out", "r", "--margin1", 9)
    assert "by was 'margin'" in refused("compare", "--out", "r", "--by", "wins")
    resumed = arena.compare(out="r", max_sets=500, jobs=2)
    assert (resumed.verdict, resumed.sets, resumed.llr) == ("better", whole.sets, whole.llr)
    assert arena.verify("r")


@pytest.mark.slow
def test_by_margin_a_forfeit_earns_its_bot_no_verdict(here):
    quitter, coin = bots("quit", "coin")
    new = arena.compare(GAME, quitter, coin, by="margin", out="r", **QUICK)
    assert (new.verdict, new.forfeiter, new.sets) == ("not better", "quit", 1)
    assert arena.verify("r")
    rare = write("rare.py", "def move(turn): return 1 // (turn.random.random() > 0.01)")
    old = arena.compare(GAME, coin, rare, by="margin", elo1=100, **QUICK)
    assert (old.verdict, old.forfeiter) == ("inconclusive", "rare")


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--by score", "by must be wins or margin"),
        ("--margin1 2", "Add --by margin"),
        ("--by margin --margin0 2", "--margin0 needs --margin1"),
        ("--by margin --margin1 -2", "--margin0 (0) must be below --margin1 (-2)"),
        ("--by margin --margin1 2 --elo0 -5", "in Elo or in points, not both"),
        ("--by margin --margin1 nan", "margin1 must be a number"),
    ],
)
def test_a_bad_comparison_by_margin(refused, flags, words):
    assert words in refused("compare", "seep", "greedy", "random", *ONE_DEAL, *flags.split())
    assert not Path("runs").exists()
