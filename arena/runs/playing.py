"""Plays what remains of a run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from arena.execution.hosts import Host
from arena.execution.streaks import NeverStarted
from arena.execution.task import Executor, FrozenBot, Readiness, Work
from arena.hosting.sandbox.choice import in_words
from arena.progress import Reporter
from arena.runs.batches import catch_up, play_round, sets_at
from arena.runs.folder import RunFolder
from arena.runs.outline import outline_lines
from arena.runs.seeds import new_seed, seed_hash
from arena.settings.settings import Settings
from arena.spelling import argument, call
from tournaments.blocks import count_blocks
from tournaments.digest import seal
from tournaments.onward import draw_onward
from tournaments.schedule import Schedule
from tournaments.store import Protection, Store


def play_remaining(
    run: RunFolder,
    settings: Settings,
    host: Host,
    reporter: Reporter,
    until_stage: int | None = None,
) -> None:
    store, schedule = run.store, Schedule(run.store)
    for line in outline_lines(settings.game.name, schedule, f", stored in {run.folder}"):
        reporter.say(line)
    has_more, reached = False, schedule.last_drawn[0]
    if until_stage is not None and until_stage < reached:
        reporter.warn(f"stage {reached} has begun, so it is too late to pause before it.")
        if store.state().digest is None:
            reporter.say(f"Nothing is played. To go on: {call('run', out=run.folder)}")
            return
    if store.state().digest is None:
        with store.transaction():
            has_more = catch_up(store, until_stage)
            _end_pause(store, has_more)
    if has_more:
        _play(run, settings, host, reporter, until_stage)
    stage = Schedule(store).last_drawn[0]
    if stage == until_stage and stage < len(settings.plan.stages):
        _pause(run, stage, reporter)
        return
    if not has_more:
        reporter.say("All of them have been played.")
    finish(store, reporter)


def _play(
    run: RunFolder, settings: Settings, host: Host, reporter: Reporter, until_stage: int | None
) -> None:
    store, (done, total) = run.store, _tally(run.store, until_stage)
    if done:
        # After a ruling, later rounds may draw tables that have their results already.
        at_most = "at most " * bool(store.state().rulings)
        reporter.say(f"Resuming: {done:,} played, {at_most}{total - done:,} to go.")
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
                done += len(outcomes)
            with store.transaction():
                drawn = draw_onward(store, until_stage)
            if store.state().rulings:
                now, due = _tally(store, until_stage)
                advance((counted := total - (due - now)) - done)
                done = counted


def _tally(store: Store, until_stage: int | None) -> tuple[int, int]:
    """The matches played, and those due in all. A play-off is due once it is drawn."""
    schedule, rulings = Schedule(store), store.state().rulings
    done, total = store.count_matches(), sum(s.matches for s in schedule.outline()[:until_stage])
    for table in store.play_off_tables():
        sets = sets_at(table, schedule.plan, rulings)
        done += len(store.played(table.id, range(1, sets + 1)))
        total += sets * schedule.size
    return done, total


def _end_pause(store: Store, has_more: bool) -> None:
    stage = store.state().paused_after
    if stage and (has_more or Schedule(store).last_drawn[0] > stage):
        store.save_state(replace(store.state(), paused_after=None))
        store.log(f"went on after stage {stage}")


def _pause(run: RunFolder, stage: int, reporter: Reporter) -> None:
    store = run.store
    if store.state().paused_after != stage:
        with store.transaction():
            store.save_state(replace(store.state(), paused_after=stage))
            store.log(f"paused after stage {stage}")
    ruling = call("run", out=run.folder, until_stage=stage, disqualify=["NAME"])
    others = f"{argument('rejudge')} or {argument('play_off')}"
    reporter.say(f"Paused after stage {stage}. Stage {stage + 1} is not drawn yet.")
    reporter.say(f"To rule on a complaint and stay paused: {ruling} (or {others})")
    reporter.say(f"To go on: {call('run', out=run.folder)}")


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
    done, total = _tally(store, None)
    return max(1, min(batches, total - done))


def _record_protection(store: Store, protection: Protection) -> None:
    if store.state().sandbox != protection:
        with store.transaction():
            store.save_state(replace(store.state(), sandbox=protection))
            store.log(in_words(protection.level, protection.guards))
