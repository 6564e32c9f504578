"""The batches that a run has yet to play, made as they are needed."""

from collections.abc import Iterator

from arena.execution.batch import Batch, Fixture
from arena.execution.streaks import NeverStarted
from arena.execution.task import Executor
from arena.progress import Advance
from arena.runs.seeds import fixture_of
from arena.settings.settings import Settings
from tournaments.blocks import blocks
from tournaments.outcomes import MatchKey, Outcome
from tournaments.plan import Plan
from tournaments.store import Store


def unplayed(store: Store, plan: Plan) -> Iterator[MatchKey]:
    for table in store.tables():
        for sets in blocks(plan.stages[table.stage - 1].sets):
            played = store.played(table.id, sets)
            keys = (MatchKey(table.id, n, r + 1) for n in sets for r in range(len(table.bots)))
            yield from (key for key in keys if key not in played)


def play_round(
    store: Store, settings: Settings, executor: Executor, advance: Advance, unstarted: NeverStarted
) -> Iterator[list[Outcome]]:
    """The outcomes of each batch that the latest round lacks, as it finishes."""
    batches = (
        Batch(settings, each, unstarted.opening((bot.id for bot in each[0].bots), len(each)))
        for each in _remaining_fixtures(store, settings)
    )
    for _, outcomes in executor.run(batches, advance):
        unstarted.observe(outcomes)
        yield outcomes


def _remaining_fixtures(store: Store, settings: Settings) -> Iterator[list[Fixture]]:
    """Every table plays a block before any plays the next, so a part of a round is balanced."""
    plan, bots, run_seed = settings.plan, store.bots(), store.seeds()[-1].secret
    stage, its_round = max(store.tables_by_round(), default=(1, 1))
    for sets in blocks(plan.stages[stage - 1].sets):
        for table in store.tables(stage=stage, its_round=its_round):
            played, members = store.played(table.id, sets), [bots[bot] for bot in table.bots]
            if len(played) == len(sets) * len(members):
                continue
            for rotation in range(1, len(members) + 1):
                fixtures = [
                    fixture_of(plan, run_seed, table, members, number, rotation)
                    for number in sets
                    if (table.id, number, rotation) not in played
                ]
                if fixtures:
                    yield fixtures
