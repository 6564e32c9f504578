"""Questions about single matches, for lists and replays."""

from collections.abc import Iterator
from typing import NamedTuple

from tournaments.match_store import ACTIVE, KEY, RATED
from tournaments.outcomes import MatchKey
from tournaments.store import Store

ANY_FAULT, NO_FAULT = "any", "none"
FAULTS_OF_MATCH = f"FROM faults WHERE ({KEY}) = (own.table_id, own.set_number, own.rotation)"

SHOWINGS = f"""
SELECT {KEY}, own.bot_id,
    CASE WHEN own.forfeit OR own.rank > 1 THEN 'loss'
         WHEN max(other.rank = 1 AND NOT other.forfeit) THEN 'draw'
         ELSE 'win' END AS result,
    min(:sign * (own.score - other.score)) AS margin
FROM results AS own JOIN results AS other USING ({KEY})
WHERE {ACTIVE} AND other.side != own.side AND (:bot IS NULL OR own.bot_id = :bot)
    AND CASE WHEN :fault IS NULL THEN 1
        WHEN :fault = '{NO_FAULT}'
            THEN NOT EXISTS (SELECT 1 {FAULTS_OF_MATCH} AND (:bot IS NULL OR bot_id = :bot))
        ELSE EXISTS (
            SELECT 1 {FAULTS_OF_MATCH} AND bot_id = own.bot_id AND :fault IN (kind, '{ANY_FAULT}')
        ) END
GROUP BY own.table_id, own.set_number, own.rotation, own.side
HAVING (:opponent IS NULL OR max(other.bot_id = :opponent))
    AND (:result IS NULL OR result = :result)
ORDER BY result != 'loss', result = 'win', own.forfeit DESC, own.rank DESC, margin IS NULL, margin,
    {KEY}
"""


class Filter(NamedTuple):
    """None lets everything through. `fault` is a kind, `ANY_FAULT` or `NO_FAULT`."""

    bot: int | None = None
    opponent: int | None = None
    result: str | None = None
    fault: str | None = None


class Showing(NamedTuple):
    """How one bot did in one match. `margin` is its lead over the best of the others."""

    key: MatchKey
    bot: int
    result: str
    margin: int | None


def worst_first(store: Store, wanted: Filter, lowest_wins: bool) -> Iterator[Showing]:
    """Each match that passes the filter once, as it went for the bot that did worst."""
    seen = set()
    parameters = {**wanted._asdict(), "sign": -1 if lowest_wins else 1}
    for table, number, rotation, *showing in store.select(SHOWINGS, parameters):
        if (key := MatchKey(table, number, rotation)) not in seen:
            seen.add(key)
            yield Showing(key, *showing)


def rotations(store: Store, key: MatchKey) -> list[MatchKey]:
    """The stored matches of this match's set."""
    return sorted(store.played(key.table, range(key.set, key.set + 1)))


def tables_still_dealing(store: Store) -> list[int]:
    """Those whose cards, even of a complete set, another table may have yet to play."""
    if not store.plan().has_common_cards or store.state().is_at_rest:
        return []
    stage, _ = max(store.tables_by_round(), default=(1, 1))
    return [table.id for table in store.tables(stage=stage)]


def first_faults_in_spent_sets(store: Store) -> dict[tuple[int, str], MatchKey]:
    """By bot and kind. A fault in any other set could give away cards that are yet to be played."""
    rows = store.select(
        f"""
        SELECT bot_id, kind, {KEY}, min((table_id * 1000000000 + set_number) * 100 + rotation)
        FROM faults AS own JOIN tables ON tables.id = table_id
        WHERE {RATED} AND table_id NOT IN (SELECT value FROM json_each(:dealing))
        AND json_array_length(bots) = (
            SELECT count(*) FROM matches WHERE table_id = own.table_id
                AND set_number = own.set_number
        )
        GROUP BY bot_id, kind
        """,
        {"dealing": str(tables_still_dealing(store))},
    )
    return {(bot, kind): MatchKey(*key) for bot, kind, *key, _ in rows}
