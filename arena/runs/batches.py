"""The batches that a run has yet to play, made as they are needed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from arena.execution.batch import Batch, Fixture
from arena.execution.streaks import NeverStarted
from arena.execution.task import Executor
from arena.progress import Advance
from arena.runs.seeds import copy_numbers, fixture_of
from arena.settings.settings import Settings
from tournaments.blocks import blocks
from tournaments.onward import draw_onward
from tournaments.outcomes import MatchKey, Outcome
from tournaments.plan import Plan
from tournaments.rulings import Ruling, play_offs
from tournaments.store import Store, Table


def sets_at(table: Table, plan: Plan, rulings: Sequence[Ruling]) -> int:
    if table.play_off:
        return play_offs(rulings)[table.play_off].sets
    return plan.stages[table.stage - 1].sets


def dealt_by(table: Table, plan: Plan) -> Plan:
    """A play-off has cards of its own, even where its stage had common ones."""
    return replace(plan, cards="table") if table.play_off else plan


def catch_up(store: Store, until_stage: int | None) -> bool:
    """Draw on while all that is drawn has results, as after a ruling. Is there more to play?"""
    while not any(_remaining_fixtures(store, store.plan())):
        if not draw_onward(store, until_stage):
            return False
    return True


def unplayed(store: Store, plan: Plan) -> Iterator[MatchKey]:
    rulings = store.state().rulings
    for table in chain(store.tables(), store.play_off_tables()):
        for sets in blocks(sets_at(table, plan, rulings)):
            played = store.played(table.id, sets)
            keys = (MatchKey(table.id, n, r + 1) for n in sets for r in range(len(table.bots)))
            yield from (key for key in keys if key not in played)


def play_round(
    store: Store, settings: Settings, executor: Executor, advance: Advance, unstarted: NeverStarted
) -> Iterator[list[Outcome]]:
    """The outcomes of each batch that the latest round lacks, as it finishes."""
    batches = (
        Batch(settings, each, unstarted.opening((bot.id for bot in each[0].bots), len(each)))
        for each in _remaining_fixtures(store, settings.plan)
    )
    for _, outcomes in executor.run(batches, advance):
        unstarted.observe(outcomes)
        yield outcomes


def _remaining_fixtures(store: Store, plan: Plan) -> Iterator[list[Fixture]]:
    bots, secrets = store.bots(), {seed.id: seed.secret for seed in store.seeds()}
    newest, copies = max(secrets), copy_numbers(store, *_latest_round(store))
    for table, sets in _blocks_in_play(store, plan):
        played, members = store.played(table.id, sets), [bots[bot] for bot in table.bots]
        if len(played) == len(sets) * len(members):
            continue
        begun = {number: store.seed_of_set(table.id, number) for number in {k.set for k in played}}
        dealing, copy = dealt_by(table, plan), copies.get(table.id, 0)
        for rotation in range(1, len(members) + 1):
            fixtures = [
                fixture_of(
                    dealing, secrets[begun.get(n) or newest], table, members, n, rotation, copy
                )
                for n in sets
                if (table.id, n, rotation) not in played
            ]
            if fixtures:
                yield fixtures


def _latest_round(store: Store) -> tuple[int, int]:
    return max(store.tables_by_round(), default=(1, 1))


def _blocks_in_play(store: Store, plan: Plan) -> Iterator[tuple[Table, range]]:
    """Every table plays a block before any plays the next, so a part of a round is balanced."""
    stage, its_round = _latest_round(store)
    for sets in blocks(plan.stages[stage - 1].sets):
        for table in store.tables(stage=stage, its_round=its_round):
            yield table, sets
    rulings = store.state().rulings
    for table in store.play_off_tables():
        for sets in blocks(sets_at(table, plan, rulings)):
            yield table, sets
