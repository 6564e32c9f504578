"""The batches that a run has yet to play, made as they are needed."""

from collections.abc import Iterator

from arena.execution.batch import Batch
from arena.runs.seeds import fixture_of
from arena.settings.settings import Settings
from tournaments.blocks import blocks
from tournaments.outcomes import MatchKey
from tournaments.plan import Plan
from tournaments.store import Store


def unplayed(store: Store, plan: Plan) -> Iterator[MatchKey]:
    for table in store.tables():
        for sets in blocks(plan.stages[table.stage - 1].sets):
            played = store.played(table.id, sets)
            keys = (MatchKey(table.id, n, r + 1) for n in sets for r in range(len(table.bots)))
            yield from (key for key in keys if key not in played)


def remaining_batches(store: Store, settings: Settings) -> Iterator[Batch]:
    """Those of the latest round.

    Every table plays a block before any plays the next, so a part of a round is balanced.
    """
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
                    yield Batch(settings, fixtures)
