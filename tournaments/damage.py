"""Finds what is wrong with a run's database. Each function yields causes, worded for the user."""

import json
import math
import reprlib
from collections.abc import Iterator, Mapping
from typing import Any

from tournaments.plan import MOST_COUNT, Plan
from tournaments.rulings import KINDS, PLAY_OFF, PLAY_OFF_ROUNDS, play_offs
from tournaments.shapes import require_fields, require_shape
from tournaments.store import RunState, Store

LONG_TABLES = {"matches", "results", "faults"}
SETTINGS = {
    "game": str,
    "game_file": str | None,
    "on_fault": str,
    "sandbox": str,
    "python": str | None,
    "mounts": list[str],
    "options": dict[str, Any],
    "clock": dict[str, int],
    "limits": dict[str, Any],
}
LIMITS = ("memory_mb", "processes", "scratch_mb", "give_up_after", "log_kb", "build_s")
JSON_COLUMNS = (
    ("settings", "name", "value", Any),
    ("notes", "name", "value", Any),
    ("params", "bot_id", "params", dict[str, bool | int | float | str]),
)
MOST_ID = 100_000_000
SAME_MATCH = "USING (table_id, set_number, rotation)"
# Each query finds a row that no arena writes.
QUICK_RULES = {
    "it has no seed": "SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM seeds)",
    "it has no table": "SELECT 1 WHERE NOT EXISTS (SELECT 1 FROM tables)",
    "a bot has an impossible id or digest": f"""
        SELECT 1 FROM bots WHERE id NOT BETWEEN 1 AND {MOST_ID}
        OR length(digest) NOT BETWEEN 1 AND 64 OR digest GLOB '*[^0-9a-z]*'""",
    "a table has an impossible id, stage or round": f"""
        SELECT 1 FROM tables
        WHERE min(id, stage, round) < 1 OR max(id, stage, round) > {MOST_ID}""",
    "a table's bots are not a JSON list": """
        SELECT 1 FROM tables WHERE CASE WHEN json_valid(bots) THEN json_array_length(bots) < 2
        ELSE 1 END""",
}
THOROUGH_RULES = {
    "a table seats a bot that is not listed, or was withdrawn": """
        SELECT 1 FROM tables, json_each(tables.bots) AS seat LEFT JOIN bots ON bots.id = seat.value
        WHERE seat.type != 'integer' OR bots.id IS NULL OR (tables.active AND NOT bots.active)""",
    "the tables are not all of one size": """
        SELECT 1 FROM (SELECT count(DISTINCT json_array_length(bots)) AS n FROM tables)
        WHERE n > 1""",
    "two bots in play have one name": """
        SELECT 1 FROM bots WHERE active GROUP BY name HAVING count(*) > 1""",
    "a result or a fault belongs to no match": f"""
        SELECT 1 FROM results LEFT JOIN matches {SAME_MATCH} WHERE seed_id IS NULL UNION ALL
        SELECT 1 FROM faults LEFT JOIN matches {SAME_MATCH} WHERE seed_id IS NULL""",
    "a match lacks its table, its seed or a result for each bot": f"""
        SELECT 1 FROM matches LEFT JOIN results {SAME_MATCH} LEFT JOIN tables ON id = table_id
        GROUP BY table_id, set_number, rotation
        HAVING count(DISTINCT bot_id) IS NOT json_array_length(bots)
        OR seed_id NOT IN (SELECT id FROM seeds)""",
    "a result is of a bot that was not at its table": """
        SELECT 1 FROM results JOIN tables ON tables.id = table_id
        WHERE bot_id NOT IN (SELECT value FROM json_each(tables.bots))""",
}


def plain_damage(store: Store) -> Iterator[str]:
    """In all but the matches, so it is quick enough for every opening. Take only the first."""
    yield from _wrong_types(store, store.table_names() - LONG_TABLES)
    yield from _broken(store, QUICK_RULES)
    try:
        for table, key, column, hint in JSON_COLUMNS:
            for name, text in store.select(f"SELECT {key}, {column} FROM {table}", {}):
                place = f"{reprlib.repr(name)} in its {table}"
                require_shape(_parsed(text, place), hint, place)
        notes = dict(store.select("SELECT name, value FROM notes", {}))
        require_shape({name: json.loads(text) for name, text in notes.items()}, RunState, "notes")
        if not 0 <= (store.state().sealed_at or 0) <= MOST_ID:
            raise ValueError("its digest belongs to no entry of its history")
        settings = store.settings()
        require_fields({key: settings[key] for key in SETTINGS}, SETTINGS, "the setting ")
        require_fields(settings["limits"], dict.fromkeys(LIMITS, int), "the setting limits.")
        yield from _wrong_rulings(store, len(Plan.from_stored(settings).stages))
    except KeyError as error:
        yield f"it lacks the setting {error}"
    except (ValueError, TypeError) as error:
        yield str(error)


def hidden_damage(store: Store) -> Iterator[str]:
    """This reads the whole file, so it is for explaining a failure. Take only the first."""
    for (finding,) in store.select("PRAGMA main.integrity_check(1)", {}):
        if finding != "ok":
            yield finding.splitlines()[-1]
    yield from _wrong_types(store, LONG_TABLES)
    yield from _broken(store, THOROUGH_RULES)
    stages = len(Plan.from_stored(store.settings()).stages)
    later = f"SELECT 1 FROM tables WHERE stage > {stages}"
    yield from _broken(store, {"a table is in a stage that the run does not have": later})


def _wrong_rulings(store: Store, stages: int) -> Iterator[str]:
    state, names = store.state(), {bot.name for bot in store.bots().values()}
    for ruling in state.rulings:
        counts = (ruling.sets, 1 if ruling.round is None else ruling.round)
        if not (
            ruling.kind in KINDS
            and (len(ruling.bots) > 1 if ruling.kind == PLAY_OFF else len(ruling.bots) == 1)
            and names.issuperset([*ruling.bots, *ruling.fillers])
            and 0 < ruling.stage <= stages
            and all(0 < number <= MOST_COUNT for number in counts)
        ):
            yield "it holds an impossible ruling"
    if state.paused_after is not None and not 0 < state.paused_after < stages:
        yield "it is paused after a stage that no other follows"
    last = PLAY_OFF_ROUNDS + len(play_offs(state.rulings))
    stray = f"SELECT 1 FROM tables WHERE round > {last}"
    yield from _broken(store, {"a table is of a play-off that was never ordered": stray})


def _parsed(text: str, place: str) -> Any:
    try:
        return json.loads(text, parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{place} is not valid JSON: {error}") from None


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError("a number is not finite")
    return number


def _wrong_types(store: Store, tables: set[str]) -> Iterator[str]:
    for table in sorted(tables):
        for _, column, kind, required, *_ in store.select(f"PRAGMA table_info({table})", {}):
            allowed = f"'{kind.lower()}'" + ("" if required else ", 'null'")
            allowed += ", 'real'" * (column == "score")  # a user's game may give fractions
            query = f'SELECT typeof("{column}") AS t FROM {table} WHERE t NOT IN ({allowed})'
            if row := store.select(query, {}).fetchone():
                yield f"{table}.{column} holds {row[0]} instead of {kind.lower()}"


def _broken(store: Store, rules: Mapping[str, str]) -> Iterator[str]:
    return (cause for cause, query in rules.items() if store.select(query, {}).fetchone())
