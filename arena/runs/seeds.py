"""From a run's seed to each set's cards and seating."""

import hashlib
import re
import secrets
from collections import Counter
from collections.abc import Collection, Sequence

from arena.execution.batch import Fixture
from arena.games.chance import SEED_BYTES, Chance, derive
from tournaments.outcomes import MatchKey
from tournaments.plan import Plan
from tournaments.rulings import rejudgings
from tournaments.store import Bot, Store, Table


def new_seed() -> str:
    return secrets.token_hex(SEED_BYTES)


def seed_hash(seed: str) -> str:
    """What a run publishes, so that it can later prove which seed it had."""
    return hashlib.sha256(seed.encode()).hexdigest()


def seed_bytes(seed: str) -> bytes:
    """A record's seed, in hex, stands for itself: `arena play` can deal its cards again."""
    if re.fullmatch("[0-9a-f]" * 2 * SEED_BYTES, seed):
        return bytes.fromhex(seed)
    return hashlib.blake2b(seed.encode(), digest_size=SEED_BYTES).digest()


def copy_numbers(store: Store, stage: int, its_round: int | None = None) -> dict[int, int]:
    """For each table that repeats another of its round, how many came before it.

    A rejudging begins the count again, so that the tables which it renews keep their cards.
    """
    if not store.plan().stages[stage - 1].repeats_tables:
        return {}
    bots, rulings, seen, numbers = store.bots(), store.state().rulings, Counter[object](), {}
    for table in store.tables(retired_too=True, stage=stage, its_round=its_round):
        voided = len(rejudgings(rulings, table.id, [bots[bot].name for bot in table.bots]))
        if before := seen[key := (table.round, table.seats, voided)]:
            numbers[table.id] = before
        seen[key] += 1
    return numbers


def set_seed(
    plan: Plan, run_seed: str, table: Table, bots: Sequence[Bot], number: int, copy: int = 0
) -> bytes:
    """Other entries cannot change a table's cards. Unless common, a replaced bot's are unseen."""
    if plan.has_common_cards:
        if its_round := plan.round_of_cards(table.stage, table.round):
            return derive(seed_bytes(run_seed), "common round", table.stage, its_round, number)
        return derive(seed_bytes(run_seed), "common set", table.stage, number)
    members = sorted(f"{bot.name}\0{bot.revision}" for bot in bots)
    label = f"set of copy {copy}" if copy else "set"
    return derive(seed_bytes(run_seed), label, table.stage, table.round, number, *members)


def seating(
    seed: bytes, bots: Sequence[Bot], rotation: int, fixed: Collection[str] = ()
) -> list[Bot]:
    """The bot for each side. Rotating keeps neighbours, so each set has its own order.

    The `fixed` bots get the same places whatever the others are called.
    """
    order = Chance(seed, "order").shuffled(sorted(bots, key=lambda b: (b.name in fixed, b.name)))
    return order[rotation - 1 :] + order[: rotation - 1]


def fixture_of(
    plan: Plan,
    run_seed: str,
    table: Table,
    bots: Sequence[Bot],
    number: int,
    rotation: int,
    copy: int = 0,
) -> Fixture:
    seed = set_seed(plan, run_seed, table, bots, number, copy)
    fixed = plan.stages[table.stage - 1].against if plan.has_common_cards else ()
    return Fixture(MatchKey(table.id, number, rotation), seed, seating(seed, bots, rotation, fixed))
