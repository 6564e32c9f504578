"""What a site says of a run. Each field is listed here, so none is published by accident."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from arena.json_form import Json
from arena.reports.web.site.naming import Naming
from arena.runs.folder import RunFolder
from arena.runs.summary import summarise
from tournaments.outcomes import MatchKey
from tournaments.rulings import REASON

STANDING = (
    *("rank", "bot", "rating", "low", "high", "bound", "pool", "separated"),
    *("matches", "wins", "draws", "losses", "mean_score", "faults"),
)
TIMING = ("bot", "moves", "mean_ms", "max_ms")
MEETING = ("bot", "opponent", "wins", "draws", "losses")
EXAMPLE = ("match", "deal", "move", "reason", "log")
TOTALS = ("game", "options", "sets", "planned", "matches", "decisions", "seed_hash")
TEXT_SETTINGS = ("pairing", "cards", "on_fault", "sandbox", "game_file")
CHANGE_OF_PATHS = re.compile(r"\b(python|mounts) was .*", re.DOTALL)

FirstFaults = Mapping[tuple[int, str], MatchKey]


def publication(run: RunFolder, naming: Naming, first_faults: FirstFaults, logs: bool) -> Json:
    data, store = summarise(run).to_json(), run.store
    active = store.active_bots().values()
    ids = {bot.name: bot.id for bot in active}

    def listed(rows: Iterable[Json], fields: Sequence[str]) -> list[Json]:
        return [
            {
                key: naming.bot(row[key]) if key in ("bot", "opponent") else row[key]
                for key in fields
            }
            for row in rows
        ]

    standings = _ties_by_name(listed(data["standings"], STANDING + ("stage",) * ("stages" in data)))
    place = {row["bot"]: number for number, row in enumerate(standings)}
    faults = [
        {"bot": naming.bot(group["bot"]), "kind": group["kind"], "count": group["count"]}
        | _example(run, naming, group, first_faults.get((ids[group["bot"]], group["kind"])), logs)
        for group in data["faults"]
    ]
    hashes = [
        {"bot": bot.name, "revision": bot.revision, "hash": bot.digest}
        for bot in active
        if not naming.anonymous  # whoever has seen a bot's files would know it by their hash
    ]
    return {key: data[key] for key in TOTALS} | {
        "digest": None if naming.anonymous else data["digest"],
        "standings": standings,
        "stages": [
            {key: stage[key] for key in ("stage", "pairing", "sets")}
            | {"standings": _ties_by_name(listed(stage["standings"], STANDING))}
            for stage in data.get("stages", ())
        ],
        "timing": sorted(listed(data["timing"], TIMING), key=lambda row: place[row["bot"]]),
        "head_to_head": sorted(
            listed(
                (m for m in data["head_to_head"] if m["wins"] + m["draws"] + m["losses"]), MEETING
            ),
            key=lambda row: (place[row["bot"]], place[row["opponent"]]),
        ),
        "faults": sorted(faults, key=lambda row: place[row["bot"]]),
        "bots": sorted(hashes, key=lambda row: place[row["bot"]]),
        "settings": dict(_settings(store.settings())),
        "seeds": list(_seeds(run, naming, finished=data["matches"] >= data["planned"])),
        "history": [
            {"at": at, "event": naming.text(CHANGE_OF_PATHS.sub(r"\1 changed", event))}
            for at, event in store.history()
            if not (naming.anonymous and event.startswith(REASON))  # it may name a person
        ],
    }


def _ties_by_name(standings: list[Json]) -> list[Json]:
    """Again, or pseudonyms would stand in the order of the real names."""
    firsts: dict[Any, int] = {}
    for number, row in enumerate(standings):
        firsts.setdefault((row["pool"], row["rank"]), number)
    ordered = sorted(standings, key=lambda row: (firsts[row["pool"], row["rank"]], row["bot"]))
    # `separated` is of a place and the next, so it stays behind.
    return [
        row | {"separated": place["separated"]}
        for row, place in zip(ordered, standings, strict=True)
    ]


def _example(run: RunFolder, naming: Naming, group: Json, key: MatchKey | None, logs: bool) -> Json:
    if key is None:
        return dict.fromkeys(EXAMPLE)
    record = run.record(key)
    fault = naming.record(record).faults[record.first_fault(group["bot"], group["kind"])]
    values = (naming.match(key), fault.deal, fault.move, fault.reason, fault.log if logs else None)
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
