"""What may still change in a stored run's stages, without unsettling a draw that has been made."""

from collections.abc import Iterator
from dataclasses import replace

from arena.options import spelled
from arena.settings.ranking import measure_changes
from arena.settings.stages import STAGE_KEYS
from arena.text import count
from tournaments.pairings import DrawnAtOnce, pairing_of
from tournaments.plan import Plan
from tournaments.schedule import Schedule
from tournaments.store import Store


def why_settled(store: Store, number: int = 1) -> str | None:
    """Why a stage's results can no longer be added to or taken from, if they cannot."""
    schedule = Schedule(store)
    pairing, reached = schedule.pairings[number - 1], schedule.last_drawn[0]
    if reached > number:
        return f"stage {number + 1} has been drawn from the results of stage {number}"
    begun = pairing.by_rounds and reached == number
    return f"{pairing.noun(definite=True)} has begun" if begun else None


def with_stored_revisions(store: Store, wanted: Plan) -> Plan:
    """A run goes on being drawn as it began."""
    began = {stage.pairing: stage.pairing_revision for stage in store.plan().stages}
    stages = [
        replace(stage, pairing_revision=began.get(stage.pairing, stage.pairing_revision))
        for stage in wanted.stages
    ]
    return replace(wanted, stages=stages)


def plan_changes(store: Store, wanted: Plan) -> Iterator[tuple[bool, str]]:
    """Each difference from the stored stages in words, after whether it is allowed."""
    schedule = Schedule(store)
    stages, sizes = schedule.plan.stages, schedule.plan.field_sizes(len(schedule.entries))
    yield from measure_changes(schedule.plan.measure, wanted.measure)
    if schedule.plan.cards != wanted.cards:
        yield False, f"cards was '{schedule.plan.cards}' and is now '{wanted.cards}'"
    if len(stages) != len(wanted.stages):
        yield False, f"it had {count(len(stages), 'stage')} and now has {len(wanted.stages)}"
        return
    for number, (old, new) in enumerate(zip(stages, wanted.stages, strict=True), 1):
        where = f"stage {number}: " if len(stages) > 1 else ""
        if old.pairing == new.pairing:
            old, new = (
                pairing_of(stage, schedule.size).with_defaults(sizes[number - 1])
                for stage in (old, new)
            )
        for key in (option.name for option in STAGE_KEYS):
            was, now = getattr(old, key) or None, getattr(new, key) or None
            if was == now:
                continue
            text = f"{where}{key} was {spelled(was)} and is now {spelled(now)}"
            if key not in ("sets", "rounds", "matches") or not (was and now and now > was):
                yield False, text
            elif (why := why_settled(store, number)) and (
                key == "sets" or schedule.last_drawn[0] > number
            ):
                yield False, f"{text}, but {why}"
            else:
                yield True, f"{where}extended from {was:,} to {now:,} {key}"


def seat_newcomer(store: Store, name: str, size: int) -> None:
    """Add a late entry's tables to the first stage."""
    schedule = Schedule(store, size)
    others = [other for other in schedule.entries if other != name]
    schedule.add_tables(_first_pairing(schedule).tables_of_newcomer(name, others))


def regroup_gauntlet(store: Store, size: int) -> None:
    """After its opponents have changed. Tables that the new list gives too keep their results."""
    schedule, bots = Schedule(store, size), store.active_bots()
    tables = _first_pairing(schedule).tables(schedule.entries)
    wanted = dict.fromkeys(tuple(sorted(bots[name].id for name in table)) for table in tables)
    for table in store.tables():
        if (seated := tuple(sorted(table.bots))) in wanted:
            del wanted[seated]
        else:
            store.retire_table(table.id)
    store.add_tables(wanted)


def rebalance(store: Store, size: int) -> int:
    """After a change of field. Gives the number of tables that it added."""
    schedule, bots = Schedule(store, size), store.bots()
    kept = [tuple(bots[bot].name for bot in table.bots) for table in store.tables(stage=1)]
    schedule.add_tables(added := _first_pairing(schedule).tables_to_balance(schedule.entries, kept))
    return len(added)


def _first_pairing(schedule: Schedule) -> DrawnAtOnce:
    pairing = schedule.pairings[0]
    assert isinstance(pairing, DrawnAtOnce), "`why_settled` refuses a change to any other's field"
    return pairing
