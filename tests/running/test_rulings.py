"""Disputes in every pairing, through `arena.run` on a real store. Only the matches are made up.

A result follows from the cards and the bots' names, as between repeatable bots.
"""

import json
import sqlite3
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from random import Random

import pytest
from commanding import write

import arena
from arena.checking.draws import wrong_draws
from arena.checking.set_aside import SetAside
from arena.runs.batches import unplayed
from arena.runs.folder import reading, writing
from tournaments.digest import results_digest
from tournaments.outcomes import Outcome, SideOutcome
from tournaments.pairings import Swiss

PLANS = {
    "round-robin": [{}],
    "gauntlet": [{"pairing": "gauntlet", "against": ["a", "b"]}],
    "swiss": [{"pairing": "swiss", "rounds": 3}],
    "knockout": [{"pairing": "knockout"}],
    "adaptive": [{"pairing": "adaptive", "matches": 240, "top": 2}],
    "swiss+final": [{"pairing": "swiss", "rounds": 2, "advance": 4}, {}],
    "league+cup": [{"advance": 4}, {"pairing": "knockout"}],
}
EACH_PLAN = [pytest.param(p, marks=[pytest.mark.slow] * (p != "swiss+final")) for p in PLANS]


class Table:
    """Stands in for the machine. The earlier a name's letter, the stronger, give or take `luck`."""

    def __init__(self):
        self.played, self.luck, self.broken, self.level, self.stop_after = [], 8, "", "", None

    @contextmanager
    def open(self, work, reporter):
        yield self

    def run(self, batches, advance):
        for number, batch in enumerate(batches):
            if self.stop_after is not None and len(self.played) >= self.stop_after:
                self.stop_after = None
                raise KeyboardInterrupt
            self.played += batch.fixtures
            advance(len(batch.fixtures))
            yield number, [self.outcome(*fixture) for fixture in batch.fixtures]

    def outcome(self, key, seed, bots):
        def weakness(name):
            luck = Random(f"{seed}{key.rotation}{name}").random() * self.luck
            name = self.level[0] if name in self.level else name
            return 999 if name in self.broken else ord(name) + luck

        own = [weakness(bot.name) for bot in bots]
        sides = [
            SideOutcome(bot.id, 1 + sum(w < mine for w in own), False, 0, 0, 0, 0, {})
            for bot, mine in zip(bots, own, strict=True)
        ]
        return Outcome(key, sides, seed)


@pytest.fixture
def table(here, monkeypatch):
    made_up = Table()
    monkeypatch.setattr("arena.api.tournament.choose_host", lambda *_: made_up)
    monkeypatch.setattr("arena.runs.folder.RunFolder.require_intact", lambda *_: None)
    monkeypatch.setattr("arena.runs.summarising.find_repeats", lambda *_: None)  # it reads records
    return made_up


def contest(plan, names="abcdefg", size=2, out="r", **more):
    stages = "".join(
        "[[stages]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in stage.items())
        for stage in PLANS[plan]
    )
    write("t.toml", f'game = "sweep"\nsets = 2\nseed = 1\n{stages}')
    bots = [f"{name}={write('bot.py')}" for name in names]
    return arena.run("t.toml", bots, options={"players": size}, out=out, **more)


def problems(out="r"):
    with reading(Path(out)) as run:
        store, state = run.store, run.store.state()
        size = len(next(store.tables()).bots)
        found = [*wrong_draws(store, size, bool(state.digest)), *SetAside(store, size).problems()]
        if state.digest or state.paused_after:
            found += map(str, unplayed(store, store.plan()))
        return found + ["digest"] * (state.digest not in (None, results_digest(store)))


def execute(sql):
    with closing(sqlite3.connect("r/arena.sqlite")) as database, database:
        return database.execute(sql).fetchall()


def order(run):
    return "".join(row.bot for row in run.standings)


def ranks(run):
    return [row.rank for row in run.standings]


def cards(fixtures):
    return [(seed, *(bot.name for bot in bots)) for _, seed, bots in fixtures]


@pytest.mark.parametrize("size", [2, pytest.param(3, marks=pytest.mark.slow)])
@pytest.mark.parametrize("plan", EACH_PLAN)
def test_disqualifying_gives_the_run_that_never_had_the_bot_and_can_be_undone(table, plan, size):
    without = contest(plan, "abdefg", size, out="without")
    needed, table.played = set(cards(table.played)), []
    before = contest(plan, size=size)
    had, table.played = set(cards(table.played)), []

    after = contest(plan, size=size, disqualify="c", reason="Copied")
    assert (after.standings, problems()) == (without.standings, [])
    assert sorted(cards(table.played)) == sorted(needed - had)
    assert after.to_json()["disqualified"] == [{"bot": "c", "reason": "Copied"}]
    assert contest(plan, size=size, disqualify="c").digest == after.digest
    assert contest(plan, size=size).digest == after.digest

    table.played = []
    undone = arena.run(out="r", reinstate="c")
    assert (undone.standings, undone.disqualified, table.played) == (before.standings, [], [])
    assert (arena.run(out="r", reinstate="c").digest, problems()) == (undone.digest, [])
    assert execute("SELECT count(*) FROM matches") == [(len(had | needed),)]


@pytest.mark.parametrize("plan", EACH_PLAN)
def test_rejudging_gives_the_run_in_which_the_bot_had_no_trouble(table, plan):
    fair = contest(plan, out="fair")
    needed, table.played, table.broken = set(cards(table.played)), [], "c"
    assert contest(plan).standings != fair.standings
    others = {each for each in cards(table.played) if "c" not in each}
    table.played, table.broken = [], ""
    after = arena.run(out="r", rejudge="c")
    assert (after.standings, problems()) == (fair.standings, [])
    assert sorted(cards(table.played)) == sorted(needed - others)
    assert arena.run(out="r", rejudge="c").digest == after.digest


def test_a_large_field_at_large_tables_keeps_all_the_others_tables(table):
    before = contest("round-robin", "abcdefghijk", 3)
    kept = [t for (t,) in execute("SELECT id FROM tables")]
    own = execute("SELECT tables.id FROM tables, json_each(bots) WHERE value = 3")
    arena.run(out="r", disqualify="c")
    assert (execute("SELECT id FROM tables WHERE NOT active"), problems()) == (own, [])
    assert (arena.run(out="r", reinstate="c").standings, problems()) == (before.standings, [])
    assert [t for (t,) in execute("SELECT id FROM tables WHERE active")] == kept


def test_a_pairing_may_draw_one_table_twice_in_a_round(table, monkeypatch):
    draw = Swiss.draw
    monkeypatch.setattr(Swiss, "draw", lambda *arguments: draw(*arguments) * 2)
    before = contest("swiss", "abcd")
    arena.run(out="r", disqualify="d")
    table.played = []
    assert (arena.run(out="r", reinstate="d").standings, table.played) == (before.standings, [])
    arena.run(out="r", rejudge="a")
    assert problems() == []
    own = "SELECT min(id) FROM tables WHERE active"
    execute(f"INSERT INTO tables SELECT NULL, stage, round, bots, 1 FROM tables WHERE id = ({own})")
    execute(f"UPDATE tables SET active = 0 WHERE id = ({own})")
    assert "was set aside and drawn again" in "\n".join(problems())


def test_a_pause_draws_nothing_of_the_next_stage_and_the_plain_command_goes_on(table):
    whole, said = contest("swiss+final", out="whole"), []
    paused = contest("swiss+final", until_stage=1, progress=said.append)
    assert (paused.digest, paused.paused.would_advance) == (None, whole.stages[0].advanced)
    assert (execute("SELECT max(stage) FROM tables"), problems()) == ([(1,)], [])
    assert "To go on: arena.run(out='r')" in map(str, said)
    assert "Would go on to stage 2" in str(paused)
    history = execute("SELECT event FROM history")
    arena.run(out="r", until_stage=1)
    assert execute("SELECT event FROM history") == history
    done = arena.run(out="r")
    assert (done.standings, done.paused, problems()) == (whole.standings, None, [])
    again = arena.run(out="r", disqualify="a", until_stage=1)
    assert "dependent table" in str(execute("SELECT event FROM history"))
    assert (again.paused.stage, again.stages[1].matches, problems()) == (1, 0, [])


def test_a_run_that_stops_short_of_its_pause_says_how_to_keep_the_pause(table):
    table.stop_after = 4
    with pytest.raises(KeyboardInterrupt) as stop:
        contest("swiss+final", until_stage=1)
    assert "arena.run(out='r', until_stage=1)" in stop.value.__notes__[0]


def test_a_half_played_set_that_comes_back_after_a_reveal_keeps_its_cards(table):
    table.stop_after = 2
    with pytest.raises(KeyboardInterrupt):
        contest("round-robin", "abc")
    arena.run(out="r", disqualify="a")
    with writing(Path("r")) as run, run.store.transaction():
        run.store.reveal_seeds()
    arena.run(out="r", reinstate="a")
    seeds = "SELECT table_id, max(seed_id) FROM matches GROUP BY table_id"
    assert execute(seeds) == [(1, 1), (2, 2), (3, 1)]
    assert execute("SELECT count(DISTINCT record) FROM matches") == [(6,)]


@pytest.mark.parametrize("size", [2, 4])
def test_a_play_off_orders_only_its_bots_and_changes_no_rating(table, size):
    table.luck, table.level = 0, "bc"
    before = contest("round-robin", "abcde", size, cards="common")
    assert ranks(before) == [1, 2, 2, 4, 5]
    seen = {seed for _, seed, _ in table.played}
    table.played, table.level, table.broken = [], "", "b"
    after = arena.run(out="r", play_off=["b", "c"], play_off_sets=3)
    assert (order(after), ranks(after), problems()) == ("acbde", [1, 2, 3, 4, 5], [])
    assert {r.bot: r.rating for r in after.standings} == {r.bot: r.rating for r in before.standings}
    assert [row.bot for row in after.timing] == [*"acbde"]
    assert (after.matches, len(table.played)) == (before.matches, 3 * size)
    assert not seen & {seed for _, seed, _ in table.played}
    assert f"c {3 * size}, b 0." in str(after)
    assert arena.run(out="r", play_off=["c", "b"]).digest == after.digest
    with pytest.raises(arena.InputError, match="an earlier play-off has separated"):
        arena.run(out="r", play_off=["b", "c"], play_off_sets=9)


def test_a_level_play_off_can_be_followed_by_another(table):
    table.luck, table.level = 0, "ab"
    contest("round-robin", "abc")
    level = arena.run(out="r", play_off=["a", "b"])
    assert (ranks(level), level.play_offs[0].status) == ([1, 1, 3], "level")
    table.level, table.broken = "", "a"
    assert (order(arena.run(out="r", play_off=["a", "b"], play_off_sets=5)), problems()) == (
        "bac",
        [],
    )


def test_a_play_off_outlasts_a_ruling_on_another_bot_and_lapses_with_its_tie(table):
    table.luck, table.level = 0, "ab"
    contest("round-robin", "abcd", sets=20)
    table.level, table.broken = "", "a"
    arena.run(out="r", play_off=["a", "b"])
    table.played, table.broken = [], ""
    assert (order(arena.run(out="r", disqualify="d")), table.played) == ("bac", [])
    after = arena.run(out="r", rejudge="a")
    assert (order(after), after.play_offs[0].status, problems()) == ("abc", "lapsed", [])


def test_a_cut_that_would_go_by_lot_is_played_off(table):
    table.luck, table.level = 0, "de"
    pause = contest("league+cup", until_stage=1).paused
    lucky, unlucky = pause.tied_at_cut
    assert pause.would_advance == [*"abc", lucky]
    assert arena.run(out="r").stages[0].cut_by_lot
    table.played, table.level, table.broken = [], "", lucky
    stage = arena.run(out="r", play_off=["d", "e"]).stages[0]
    assert (stage.advanced, stage.cut_by_lot, problems()) == ([*"abc", unlucky], False, [])
    assert all(unlucky in each for each in cards(table.played))


@pytest.mark.parametrize("size", [2, 4])
def test_a_knockouts_tie_is_played_off(table, size):
    table.luck, table.level = 0, "ab"
    before = contest("knockout", "abcdefgh", size)
    lucky, unlucky = (bot for bot in order(before) if bot in "ab")
    table.level, table.broken = "", lucky
    after = arena.run(out="r", play_off=["a", "b"])
    assert (order(after)[0], after.play_offs[0].round is not None, problems()) == (
        unlucky,
        True,
        [],
    )


def test_a_knockouts_third_place_is_played_off(table):
    table.luck = 0
    before = order(contest("knockout", "abcd"))
    table.broken = before[2]
    after = arena.run(out="r", play_off=[*before[2:]])
    assert (order(after), problems()) == (before[:2] + before[:1:-1], [])
    with pytest.raises(arena.InputError, match="did better than"):
        arena.run(out="r", play_off=[before[0], before[3]])


REFUSALS = [
    ({"play_off": ["a", "f"]}, "the results separate a and f"),
    ({"play_off": ["b", "c"]}, "d is level with"),
    ({"play_off": "b"}, "two bots or more"),
    ({"play_off": [*"bcd"], "sets": 30}, "Make them first"),
    ({"play_off": ["b", "e"]}, "it is disqualified"),
    ({"play_off_sets": 3}, "needs `play_off`"),
    ({"play_off": [*"bcd"], "play_off_sets": 0}, "must be a whole number"),
    ({"rejudge": "e"}, r"To undo that: reinstate=\['e'\]"),
    ({"replace": "e"}, "it is disqualified"),
    ({"reinstate": "a"}, "never disqualified"),
    ({"reinstate": "e", "disqualify": "e"}, "Choose one"),
    ({"disqualify": "z"}, "no bot 'z'"),
    ({"disqualify": [*"abcd"]}, "there is 1. The run is left as it is. Disqualify fewer"),
    ({"disqualify": "a", "anchor": "a"}, "no rating"),
    ({"disqualify": "a", "reason": "x" * 501}, "up to 500"),
    ({"reason": "why"}, "is for a ruling"),
    ({"until_stage": 2}, "only 1 stage"),
]


def test_a_refused_ruling_changes_nothing(table):
    table.luck, table.level = 0, "bcd"
    contest("round-robin", "abcdef", sets=10)
    digest = arena.run(out="r", disqualify="e").digest
    for arguments, words in REFUSALS:
        with pytest.raises(arena.InputError, match=words):
            arena.run(out="r", **arguments)
    assert arena.open_run("r").digest == digest


AGAIN = "INSERT INTO tables (stage, round, bots) SELECT stage, round, bots FROM tables WHERE id = 1"


FORGERIES = [
    (["UPDATE tables SET active = 0 WHERE id = 1"], "table 1 was set aside, and the log"),
    (["UPDATE tables SET active = 0 WHERE id = 1", AGAIN], "table 1 was set aside and drawn"),
    (["DELETE FROM tables WHERE id = 1"], "table 1 has been deleted"),
    (["DELETE FROM history WHERE event = 'disqualified f'"], "the log lacks the ruling"),
    (["UPDATE notes SET value = replace(value, 'Late', 'Rude')"], "the log lacks the ruling"),
    (["INSERT INTO history (event) VALUES ('reinstated f')"], "does not follow"),
    (["UPDATE bots SET active = 1"], "f was disqualified, but still counts"),
    (["UPDATE bots SET active = 0 WHERE name = 'e'"], "e was taken out, and the log"),
    (["UPDATE tables SET active = 1 WHERE id = 2"], "table 2 still counts"),
    (["UPDATE tables SET active = 0 WHERE round > 1"], "play-off 1: the table of"),
    (["UPDATE tables SET bots = '[1, 2, 5]' WHERE round > 1"], "play-off 1: the pairing gives"),
]


def test_forgery_is_found_without_the_digest(table):
    table.luck, table.level = 0, "ab"
    contest("round-robin", "abcdef", 3)
    arena.run(out="r", disqualify="f", rejudge="d", reason="Late")
    arena.run(out="r", play_off=["a", "b"])
    honest = Path("r/arena.sqlite").read_bytes()
    for scripts, words in FORGERIES:
        Path("r/arena.sqlite").write_bytes(honest)
        for script in scripts:
            execute(script)
        assert words in "\n".join(problems())


@pytest.mark.parametrize("value", ['[{"kind": "x"}]', '[{"kind":"x","bots":["a"],"last_table":1}]'])
def test_an_impossible_ruling_is_damage(table, value):
    contest("round-robin", "ab")
    execute(f"UPDATE notes SET value = '{value}' WHERE name = 'rulings'")
    with pytest.raises(arena.InputError, match="is damaged"):
        arena.open_run("r")


def test_a_ruling_that_is_cut_short_leaves_the_run_as_it_was(table, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = contest("swiss+final")
    monkeypatch.setattr("arena.runs.enrolment.catch_up", interrupt)
    with pytest.raises(KeyboardInterrupt):
        arena.run(out="r", disqualify="c")
    assert (arena.open_run("r").digest, problems()) == (before.digest, [])


@pytest.mark.slow
@pytest.mark.parametrize(("plan", "size"), list(zip(PLANS, [3, 4, 3, 2, 2, 2, 4], strict=True)))
def test_any_series_of_rulings_and_stops_leaves_a_run_that_verifies(table, plan, size):
    chance, names = Random(f"{plan}{size}"), "abcdefghij"
    contest(plan, names, size)
    for step in range(12):
        run, name = arena.open_run("r"), chance.choice(names)
        place = chance.randrange(len(run.standings) - 1)
        arguments = chance.choice(
            [
                {"disqualify": name},
                {"withdraw": name},
                {"reinstate": [each.bot for each in run.disqualified[:1]]},
                {"rejudge": name, "move_ms": 100 + step},
                {"play_off": [*order(run)[place : place + 2]], "play_off_sets": 1 + step % 2},
                {"until_stage": 1, "disqualify": name},
                {},
            ]
        )
        table.stop_after = chance.choice([None, None, len(table.played) + chance.randrange(20)])
        with suppress(KeyboardInterrupt, arena.InputError):
            arena.run(out="r", **arguments)
        assert problems() == [], arguments
    table.stop_after = None
    assert (bool(arena.run(out="r").digest), problems()) == (True, [])
