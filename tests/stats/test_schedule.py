"""Whole tournaments on a real store, with made-up results: the lower number always wins."""

from dataclasses import asdict
from itertools import product

import pytest

from arena.checking.draws import wrong_draws
from arena.options import Given
from arena.runs.replanning import regroup_gauntlet, seat_newcomer, with_stored_revisions
from arena.settings.stages import read_stages
from tournaments import pairings
from tournaments.blocks import blocks, count_blocks
from tournaments.database import StoreError
from tournaments.outcomes import MatchKey, Outcome, SideOutcome
from tournaments.plan import Plan, Stage
from tournaments.schedule import Schedule
from tournaments.store import RunState, Store

NAMES = [f"{number:02}" for number in range(13)]
FIXED = NAMES[-2:]


def begun(path, plan, size, names=NAMES, seed="s"):
    store = Store(path, writable=True)
    store.create_schema()
    store.save_settings({"stages": [asdict(stage) for stage in plan]})
    store.save_state(RunState(entrants=len(names)))
    store.add_seed(seed, "")
    for name in names:
        store.add_bot(name, "")
    Schedule(store, size).draw_next_round()
    return store


def play_out(store, level=False):
    """Gives the tables by name."""
    bots = store.bots()
    while True:
        schedule = Schedule(store)
        stage, its_round = schedule.last_drawn
        for table in store.tables(stage=stage, its_round=its_round):
            order = sorted(table.bots, key=lambda bot: bots[bot].name)
            sides = [
                SideOutcome(bot, 1 if level else rank, False, 0, 0, 0, 0, {})
                for rank, bot in enumerate(order, 1)
            ]
            keys = product(
                range(1, schedule.plan.stages[stage - 1].sets + 1), range(1, len(order) + 1)
            )
            store.add_outcomes([Outcome(MatchKey(table.id, *key), sides, b"") for key in keys], 1)
        if not Schedule(store).draw_next_round():
            return [[bots[bot].name for bot in table.bots] for table in store.tables()]


@pytest.mark.parametrize("size", [2, 3, 4, 6])
@pytest.mark.parametrize(
    "plan",
    [
        [Stage("knockout", 2)],
        [Stage("swiss", 1, advance=7), Stage("round-robin", 2)],
        [Stage("gauntlet", 1, advance=8, against=FIXED), Stage("knockout", 1)],
        [Stage("knockout", 1, advance=50), Stage("swiss", 1, 2, 6), Stage("round-robin", 1)],
    ],
    ids=lambda plan: "+".join(stage.pairing for stage in plan),
)
def test_it_plays_the_matches_that_it_announced_and_the_best_bot_wins(tmp_path, plan, size):
    store = begun(tmp_path / "db", plan, size)
    announced = sum(stage.matches for stage in Schedule(store).outline())
    play_out(store)
    assert store.count_matches() == announced
    *_, last = Schedule(store).begun()
    assert (last.number, next(iter(last.merit))) == (len(plan), "00")
    assert not set(last.names).intersection(plan[0].against)
    assert list(wrong_draws(store, size, finished=True)) == []


def test_ties_go_by_the_seed_and_not_by_the_order_of_entry(tmp_path):
    plan = [Stage("swiss", 1, 2, advance=4), Stage("knockout", 1)]
    one, turned, reseeded = (
        play_out(begun(tmp_path / str(number), plan, 2, names, seed), level=True)
        for number, (names, seed) in enumerate([(NAMES, "s"), (NAMES[::-1], "s"), (NAMES, "t")])
    )
    assert one == turned
    assert one[-3:] != reseeded[-3:]


@pytest.mark.parametrize("size", [2, 3, 4])
def test_a_changed_gauntlet_has_the_tables_of_a_fresh_one(tmp_path, size):
    def tables(store):
        return sorted(sorted(store.bots()[bot].name for bot in t.bots) for t in store.tables())

    plan, few = [Stage("gauntlet", 1, against=FIXED)], NAMES[:4]
    store = begun(tmp_path / "db", plan, size, few + FIXED)
    store.add_bot("late", "")
    seat_newcomer(store, "late", size)
    assert tables(store) == tables(begun(tmp_path / "a", plan, size, [*few, "late", *FIXED]))
    store.withdraw(5)
    regroup_gauntlet(store, size)
    assert tables(store) == tables(begun(tmp_path / "b", plan, size, [*few, "late", FIXED[1]]))


def test_blocks_are_counted_without_listing_them():
    assert all(count_blocks(sets) == len(list(blocks(sets))) for sets in range(1, 220))


def test_a_run_is_drawn_and_verified_by_the_revision_that_it_began_with(tmp_path, monkeypatch):
    class Better(pairings.Knockout):
        revision = 2

        def draw(self, state, number):
            return super().draw(state, number) if number > 1 else [(*state.seeds[:2],)]

    old = begun(tmp_path / "old", [Stage("knockout", 1)], 2)
    later = [Stage("knockout", 1, pairing_revision=2)]
    with pytest.raises(StoreError, match="revision 2 of 'knockout', which this version lacks"):
        begun(tmp_path / "early", later, 2)
    monkeypatch.setattr(pairings, "REVISIONS", [*pairings.REVISIONS, Better])
    monkeypatch.setitem(pairings.PAIRINGS, "knockout", Better)
    stages = read_stages({"pairing": Given("knockout", ""), "sets": Given(1, "")}, (), 2)
    assert len(list(begun(tmp_path / "new", stages, 2).tables())) == 1
    assert with_stored_revisions(old, Plan(stages)).stages[0].pairing_revision == 1
    assert len(play_out(old)) == len(NAMES) - 1
    assert list(wrong_draws(old, 2, finished=True)) == []
