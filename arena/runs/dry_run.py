"""Estimates a run's time and disk from a short sample, played in a folder that is thrown away."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import cycle, islice, pairwise
from pathlib import Path
from statistics import fmean, median

from arena.execution.batch import Batch, Fixture
from arena.execution.cores import usable_cores
from arena.execution.hosts import ThisMachine
from arena.execution.task import Work
from arena.hosting.entries import Entry
from arena.json_form import IF_SET, JsonForm
from arena.progress import Reporter
from arena.runs import enrolment
from arena.runs.folder import RunFolder, writing
from arena.runs.outline import outline_lines
from arena.runs.playing import frozen_bots
from arena.runs.seeds import fixture_of
from arena.settings.settings import Settings
from tournaments.blocks import count_blocks
from tournaments.outcomes import MatchKey, Outcome
from tournaments.schedule import Outline, Schedule
from tournaments.store import Store, Table

LEAST_BATCHES, MOST_BATCHES = 3, 12
BATCH_MATCHES = 4
SAMPLE_SECONDS = 15
WEIGHED_MATCHES = 1000


@dataclass(frozen=True)
class Forecast(JsonForm):
    matches: int
    seconds: float
    jobs: int
    disk_bytes: int
    sample_matches: int
    sample_bots: int
    bots: int
    faults: dict[str, dict[str, int]]
    """Those of the sample, by bot and kind."""
    at_most: bool | None = field(default=None, metadata=IF_SET)
    """Whether a stage may stop short of its budget."""


def forecast(
    scratch: Path,
    settings: Settings,
    entries: Sequence[Entry],
    host: ThisMachine,
    reporter: Reporter,
) -> Forecast:
    """The sample has a seed of its own, so that no bot sees the real run's cards."""
    with writing(scratch) as run:
        enrolment.begin(run, replace(settings, seed=None), entries)
        schedule = Schedule(run.store)
        for line in outline_lines(settings.game.name, schedule):
            reporter.say(line)
        outcomes, start_s, match_s = _play_sample(run, settings, host, reporter)
        stages, names = schedule.outline(), {b.id: b.name for b in run.store.bots().values()}
        cores = min(host.jobs or len(usable_cores()), len(usable_cores()))
        matches, faults = sum(stage.matches for stage in stages), dict[str, Counter[str]]()
        sides = [side for outcome in outcomes for side in outcome.sides]
        for side in sides:
            if side.faults:
                faults.setdefault(names[side.bot], Counter()).update(side.faults)
        frozen = sum(path.stat().st_size for path in (scratch / "bots").rglob("*"))
        fixed = frozen + run.store.size_in_bytes()
        return Forecast(
            matches=matches,
            seconds=round(
                sum(_seconds(s, schedule.size, start_s, match_s, cores) for s in stages), 1
            ),
            jobs=cores,
            disk_bytes=round(fixed + matches * _bytes_a_match(run.store, outcomes)),
            sample_matches=len(outcomes),
            sample_bots=len({side.bot for side in sides}),
            bots=len(names),
            faults={name: dict(kinds) for name, kinds in sorted(faults.items())},
            at_most=any(stage.budget for stage in stages) or None,
        )


def _play_sample(
    run: RunFolder, settings: Settings, host: ThisMachine, reporter: Reporter
) -> tuple[list[Outcome], float, float]:
    """The outcomes, and the seconds that a batch takes to start and end, and that a match takes."""
    outcomes, ends, wholes, matches = list[Outcome](), list[float](), [], list[float]()
    # One batch at a time, so that the gaps between its matches are their lengths.
    with host.open(Work(settings, frozen_bots(run), most_at_once=1), reporter) as executor:
        reporter.say("Playing a short sample.")
        for fixtures in _sample(run.store):
            began, batch = time.monotonic(), Batch(settings, fixtures)
            ((_, played),) = executor.run([batch], lambda _: ends.append(time.monotonic()))
            outcomes += played
            wholes.append(time.monotonic() - began)
            matches.append(fmean(b - a for a, b in pairwise(ends[-BATCH_MATCHES:])))
            if sum(wholes) > SAMPLE_SECONDS:
                break
    # The median leaves out the worker's own start, which a run pays only once.
    start = median(whole - BATCH_MATCHES * one for whole, one in zip(wholes, matches, strict=True))
    return outcomes, max(start, 0), fmean(matches)


def _sample(store: Store) -> Iterator[list[Fixture]]:
    """Batches that seat as many bots as they can, at the first round's tables where possible."""
    bots, secret = store.bots(), store.seeds()[0].secret
    unseen, tables = set(bots), list[Table]()
    first_table = next(store.tables())
    size = len(first_table.bots)
    for newcomers in range(size, 0, -1):
        for table in store.tables():
            if len(tables) < MOST_BATCHES and len(unseen.intersection(table.bots)) >= newcomers:
                tables.append(table)
                unseen -= set(table.bots)
    while unseen and len(tables) < MOST_BATCHES:  # those with a bye, or in a later stage only
        tables.append(first_table._replace(bots=[*unseen, *(bots.keys() - unseen)][:size]))
        unseen -= set(tables[-1].bots)
    for batch, table in enumerate(islice(cycle(tables), max(len(tables), LEAST_BATCHES))):
        members, first = [bots[bot] for bot in table.bots], batch * BATCH_MATCHES + 1
        numbers = range(first, first + BATCH_MATCHES)
        yield [fixture_of(store.plan(), secret, table, members, n, 1) for n in numbers]


def _seconds(stage: Outline, size: int, start_s: float, match_s: float, cores: int) -> float:
    batches = stage.tables * size * count_blocks(stage.pairing.stage.sets)
    return (batches * start_s + stage.matches * match_s) / min(cores, batches / stage.rounds)


def _bytes_a_match(store: Store, outcomes: Sequence[Outcome]) -> float:
    """By storing many copies, since the database grows a page at a time."""
    before = store.size_in_bytes()
    copies = (
        replace(outcome, key=MatchKey(1, number, 1))
        for number, outcome in enumerate(islice(cycle(outcomes), WEIGHED_MATCHES), 1)
    )
    with store.transaction():
        store.add_outcomes(copies, store.seeds()[0].id)
    return (store.size_in_bytes() - before) / WEIGHED_MATCHES
