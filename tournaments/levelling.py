"""Views of a run that do not betray the order of its bots' names, in which tables are drawn."""

from collections.abc import Iterator
from math import comb

from tournaments.match_store import ACTIVE, KEY, RATED
from tournaments.outcomes import MatchKey
from tournaments.schedule import Schedule
from tournaments.store import Store


def level(store: Store) -> None:
    """From now on this reader sees, of the stage in play, only the sets that every table has done.

    The file is not changed: temporary views hide its tables, as when an earlier format is read.
    """
    schedule, (stage, _) = Schedule(store), max(store.tables_by_round(), default=(1, 1))
    if schedule.pairings[stage - 1].by_rounds:  # results and the lot order its tables
        return
    in_play = f"table_id IN (SELECT id FROM tables WHERE {RATED} AND stage = {stage})"
    done = store.select(
        f"SELECT set_number FROM matches WHERE {in_play} GROUP BY set_number HAVING count(*) = :n",
        {"n": store.tables_by_round().get((stage, 1), 0) * schedule.size},
    )
    counted = f"NOT {in_play} OR set_number IN ({', '.join(str(int(n)) for (n,) in done)})"
    views = (
        f"CREATE TEMP VIEW {name} AS SELECT * FROM main.{name} WHERE {counted}"
        for name in ("results", "faults")
    )
    for statement in ("PRAGMA query_only = OFF", *views, "PRAGMA query_only = ON"):
        store.select(statement, {})


def is_seated_by_name(store: Store) -> bool:
    """Whether a stage has only some of the possible tables, picked by their places in the order."""
    schedule = Schedule(store)
    for stage in schedule.outline()[: schedule.last_drawn[0]]:
        fixed = len(stage.pairing.stage.against)
        free = schedule.size - fixed
        drawn_at_once = not stage.pairing.by_rounds
        if drawn_at_once and free > 2 and stage.tables < comb(stage.bots - fixed, free):
            return True
    return False


def first_faults_by_table(store: Store) -> Iterator[tuple[tuple[int, str], MatchKey]]:
    """Each bot and kind, with its first match in a complete set of each table."""
    rows = store.select(
        f"SELECT bot_id, kind, {KEY}, min(set_number * 100 + rotation) FROM faults "
        f"WHERE {ACTIVE} AND (SELECT json_array_length(bots) FROM tables WHERE id = table_id) = ("
        "  SELECT count(*) FROM matches"
        "  WHERE table_id = faults.table_id AND set_number = faults.set_number"
        ") GROUP BY bot_id, kind, table_id",
        {},
    )
    return (((bot, kind), MatchKey(*key)) for bot, kind, *key, _ in rows)
