"""Plays what remains of a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from arena.execution.hosts import Host
from arena.execution.streaks import NeverStarted
from arena.execution.task import Executor, FrozenBot, Readiness, Work
from arena.hosting.sandbox.choice import in_words
from arena.progress import Reporter
from arena.runs.batches import play_round
from arena.runs.folder import RunFolder
from arena.runs.outline import outline_lines
from arena.runs.seeds import new_seed, seed_hash
from arena.settings.settings import Settings
from tournaments.blocks import count_blocks
from tournaments.digest import seal
from tournaments.schedule import Schedule
from tournaments.store import Protection, Store


def play_remaining(run: RunFolder, settings: Settings, host: Host, reporter: Reporter) -> None:
    store, schedule = run.store, Schedule(run.store)
    done, total = store.count_matches(), schedule.planned_matches()
    for line in outline_lines(settings.game.name, schedule, f", stored in {run.folder}"):
        reporter.say(line)
    if done < total:
        if done:
            reporter.say(f"Resuming: {done:,} played, {total - done:,} to go.")
        with (
            sitting(run, settings, host, reporter) as executor,
            reporter.counting(done, total) as advance,
        ):
            seed, drawn = store.seeds()[-1], True
            unstarted = NeverStarted(settings.limits.give_up_after)
            while drawn:
                for outcomes in play_round(store, settings, executor, advance, unstarted):
                    with store.transaction():
                        store.add_outcomes(outcomes, seed.id)
                with store.transaction():
                    drawn = Schedule(store).draw_next_round()
    else:
        reporter.say("All of them have been played.")
    finish(store, reporter)


@contextmanager
def sitting(
    run: RunFolder, settings: Settings, host: Host, reporter: Reporter
) -> Iterator[Executor]:
    """Say and record under which seed and protections the coming matches are played."""
    store, seen, warned = run.store, list[Protection](), set[str]()
    if store.seeds()[-1].revealed:
        with store.transaction():
            store.add_seed(seed := new_seed(), seed_hash(seed))
            store.log(f"drew a new seed, as the last is revealed; its hash is {seed_hash(seed)}")
    reporter.say(f"Seed hash: {store.seeds()[-1].hash}")

    def on_ready(readiness: Readiness) -> None:
        seen.append(readiness.protection)
        _record_protection(store, min(seen, key=lambda each: sum(each.guards.values())))
        for name, bot in store.active_bots().items():
            if (failure := readiness.failures.get(bot.digest)) and name not in warned:
                warned.add(name)
                reporter.warn(f"{name} {failure.reason}. Each of its matches has a fault.")

    work = Work(settings, frozen_bots(run), _most_at_once(store), on_ready)
    with host.open(work, reporter) as executor:
        yield executor


def finish(store: Store, reporter: Reporter) -> None:
    if store.state().digest is None:
        with store.transaction():
            seal(store)
    reporter.say(f"Digest of the results: {store.state().digest}")


def frozen_bots(run: RunFolder) -> dict[str, FrozenBot]:
    """The active bots, by their digests."""
    distinct = {bot.digest: bot for bot in run.store.active_bots().values()}
    for bot in distinct.values():
        run.require_intact(bot)
    return {digest: FrozenBot(bot.name, run.frozen(digest)) for digest, bot in distinct.items()}


def _most_at_once(store: Store) -> int:
    """No fewer than the batches of any round to come."""
    schedule = Schedule(store)
    batches = max(
        stage.tables * schedule.size * count_blocks(stage.pairing.stage.sets)
        for stage in schedule.outline()
    )
    return max(1, min(batches, schedule.planned_matches() - store.count_matches()))


def _record_protection(store: Store, protection: Protection) -> None:
    if store.state().sandbox != protection:
        with store.transaction():
            store.save_state(replace(store.state(), sandbox=protection))
            store.log(in_words(protection.level, protection.guards))
