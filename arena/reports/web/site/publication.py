"""What a site says of a run. Each field is listed here, so none is published by accident."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from arena.json_form import Json, to_json
from arena.reports.web.site.naming import Naming
from arena.reports.web.site.rulings import published_rulings
from arena.runs.folder import RunFolder
from arena.runs.summary import RunSummary, StageSummary
from tournaments.levelling import first_faults_by_table
from tournaments.outcomes import MatchKey
from tournaments.placing import RoundResult
from tournaments.queries import first_faults_in_spent_sets, tables_still_dealing

STANDING = (
    *("rank", "bot", "rating", "low", "high", "bound", "pool", "separated"),
    *("matches", "wins", "draws", "losses", "mean_score", "faults"),
)
STAGE = (
    *("stage", "pairing", "sets", "against", "bots", "planned", "planned_rounds", "matches"),
    *("advanced", "cut_by_lot"),
)
TIMING = ("bot", "moves", "mean_ms", "max_ms")
MEETING = ("bot", "opponent", "wins", "draws", "losses")
EXAMPLE = ("match", "deal", "move", "reason", "log")
TOTALS = (
    *("game", "options", "sets", "planned", "matches", "decisions", "seed_hash"),
    *("by", "unit", "lowest_wins"),
)
TEXT_SETTINGS = ("pairing", "cards", "by", "on_fault", "sandbox", "game_file")
CHANGE_OF_PATHS = re.compile(r"\b(python|mounts) was .*", re.DOTALL)

FirstFaults = Mapping[tuple[int, str], MatchKey]


def publication(
    run: RunFolder, summary: RunSummary, naming: Naming, first_faults: FirstFaults, logs: bool
) -> Json:
    data, store = summary.to_json(), run.store
    active = store.active_bots().values()
    ids = {bot.name: bot.id for bot in active}

    def listed(rows: Iterable[Json], fields: Sequence[str]) -> list[Json]:
        return [
            {
                key: naming.bot(row[key]) if key in ("bot", "opponent") else row[key]
                for key in fields
                if key in row
            }
            for row in rows
        ]

    def ranked(rows: Iterable[Json], overall: bool = False) -> list[Json]:
        shown = listed(rows, (*STANDING, "points") + ("stage",) * overall)
        if not naming.anonymous:
            return shown
        # A placing's ties go by lot, but its leads are read off rows in the order of the names.
        return [row | {"separated": None} for row in shown] if overall else _reordered(shown)

    def in_order(rows: list[Json], standings: Sequence[Json]) -> list[Json]:
        place = {row["bot"]: number for number, row in enumerate(standings)}
        return sorted(rows, key=lambda row: (place[row["bot"]], place.get(row.get("opponent"), 0)))

    def of_stage(stage: StageSummary) -> Json:
        rows, named = ranked(to_json(stage.standings)), renamed(stage, naming)
        timing = listed(to_json(stage.alone.timing) if stage.alone else (), TIMING)
        keys = STAGE + ("budget",) * bool(stage.budget)
        return {key: to_json(getattr(named, key)) for key in keys} | {
            "rounds": to_json(named.rounds) if stage.is_bracket else [],
            "standings": rows,
            "timing": in_order(timing, rows),
        }

    standings = ranked(data["standings"], overall=bool(summary.stages))
    if naming.anonymous:  # a gauntlet's opponents, before their stage, are listed by name
        standings.sort(key=lambda row: row["bot"] if row.get("stage", 0) is None else "")
    faults = [
        {"bot": naming.bot(bot), "kind": kind, "count": times}
        | example_of(run, naming, bot, kind, first_faults.get((ids[bot], kind)), for_author=False)
        | ({} if logs else {"log": None})
        for bot, kind, times in ((group.bot, group.kind, group.count) for group in summary.faults)
    ]
    hashes = [
        {"bot": bot.name, "revision": bot.revision, "hash": bot.digest}
        for bot in active
        if not naming.anonymous  # whoever has seen a bot's files would know it by their hash
    ]
    met = (m for m in data["head_to_head"] if m["wins"] + m["draws"] + m["losses"])
    # The history is prose, and even the time of a change would point at an entry.
    history = [] if naming.anonymous else store.history()
    return {key: data[key] for key in TOTALS if key in data} | {
        "repeats": len(summary.repeats.tables) if summary.repeats else 0,
        "digest": None if naming.anonymous else data["digest"],
        "standings": standings,
        **published_rulings(summary, naming),
        "stages": [of_stage(stage) for stage in summary.stages or ()],
        "timing": in_order(listed(data["timing"], TIMING), standings),
        "head_to_head": [] if naming.hides_tables else in_order(listed(met, MEETING), standings),
        "faults": in_order(faults, standings),
        "bots": in_order(hashes, standings),
        "settings": dict(_settings(store.settings())),
        "seeds": list(_seeds(run, naming, finished=data["matches"] >= data["planned"])),
        "history": [
            {"at": at, "event": CHANGE_OF_PATHS.sub(r"\1 changed", event)} for at, event in history
        ],
    }


def renamed(stage: StageSummary, naming: Naming) -> StageSummary:
    """Made field by field, so that no real name comes along."""

    def names(bots: Iterable[str]) -> list[str]:
        return [naming.bot(bot) for bot in bots]

    rounds = [
        RoundResult(
            played.round,
            played.finished,
            [replace(table, bots=names(table.bots)) for table in played.tables],
            sorted(names(played.byes)),
        )
        for played in stage.rounds
    ]
    return StageSummary(
        stage=stage.stage,
        pairing=stage.pairing,
        sets=stage.sets,
        against=sorted(names(stage.against)),
        bots=stage.bots,
        planned=stage.planned,
        planned_rounds=stage.planned_rounds,
        matches=stage.matches,
        standings=[replace(row, bot=naming.bot(row.bot)) for row in stage.standings],
        advanced=names(stage.advanced),
        cut_by_lot=stage.cut_by_lot,
        rounds=rounds,
        budget=stage.budget
        and replace(stage.budget, level=sorted(sorted(names(two)) for two in stage.budget.level)),
        is_bracket=stage.is_bracket,
    )


def faults_to_show(run: RunFolder, naming: Naming) -> FirstFaults:
    """With pseudonyms, the very first would be against the first opponent in the alphabet."""
    if not naming.anonymous:
        return first_faults_in_spent_sets(run.store)
    withheld = set(tables_still_dealing(run.store))
    spent = (pair for pair in first_faults_by_table(run.store) if pair[1].table not in withheld)
    found = dict(sorted(spent, key=lambda pair: -naming.turn(pair[1].table)))
    return dict(sorted(found.items()))


def _reordered(standings: list[Json]) -> list[Json]:
    """Ties, and pools of one size, again: or pseudonyms would stand in the order of real names."""
    pools: dict[int, list[str]] = defaultdict(list)
    for row in standings:
        if row["pool"]:
            pools[row["pool"]].append(row["bot"])
    order = sorted(pools, key=lambda pool: (-len(pools[pool]), min(pools[pool])))
    numbers = {pool: number for number, pool in enumerate(order, 1)}
    rows = [row | {"pool": numbers.get(row["pool"])} for row in standings]
    rows.sort(key=lambda row: (row["pool"] or math.inf, row["rank"] or 0, row["bot"]))
    places = [(row["pool"], row["rank"]) for row in rows]
    sharing = Counter(places)
    for row, place, below in zip(rows, places, [*places, (0, 0)][1:], strict=True):
        if row["pool"] and place == below:
            row["separated"] = False
        elif sharing[place] > 1 or sharing[below] > 1:
            # A lead to or from a tie was worked out for one of its bots, picked by name.
            row["separated"] = None
    return rows


def example_of(
    run: RunFolder, naming: Naming, bot: str, kind: str, key: MatchKey | None, for_author: bool
) -> Json:
    """The bot's first fault of this kind in the match."""
    if key is None:
        return dict.fromkeys(EXAMPLE)
    record = run.record(key)
    fault = naming.record(record, bot if for_author else None).faults[record.first_fault(bot, kind)]
    values = (naming.match(key), fault.deal, fault.move, fault.reason, fault.log)
    return dict(zip(EXAMPLE, values, strict=True))


def _settings(stored: Json) -> Iterator[tuple[str, Any]]:
    """Numbers and switches, and only such text as is known to hold no path and no name."""
    for key, value in stored.items():
        if key in ("clock", "limits"):
            yield key, dict(_settings(value))
        elif isinstance(value, int | float) or (key in TEXT_SETTINGS and isinstance(value, str)):
            yield key, value


def _seeds(run: RunFolder, naming: Naming, finished: bool) -> Iterator[Json]:
    seeds = run.store.seeds()
    for seed in seeds:
        in_use = seed is seeds[-1] and not finished
        # Cards come from the seed and the bots' names, so with it, names could be tried out.
        shown = seed.revealed and not in_use and not naming.anonymous
        yield {"hash": seed.hash, "secret": seed.secret if shown else None}
