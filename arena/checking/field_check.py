"""Tries out many bots at once, each as `arena check` would."""

from collections.abc import Callable, Sequence
from pathlib import Path

from arena.checking.bot_check import BotCheck, Step
from arena.checking.checklist import Check, Checklist
from arena.execution.hosts import Host
from arena.execution.task import Work, freeze_all
from arena.hosting.entries import Entry
from arena.hosting.scratch import scratch_folder
from arena.progress import Reporter
from arena.settings.settings import Settings
from arena.text import count

BEFORE_PLAY = (Step.BUILDS.value, Step.STARTS.value, Step.HELLO.value)


def check_field(
    entries: Sequence[Entry],
    games: Sequence[Settings],
    host_hiding: Callable[[list[Path]], Host],
    reporter: Reporter,
) -> dict[str, Checklist]:
    """A bot passes by playing any one of `games`. If none, the try that went furthest stands."""
    pending = {entry.digest: entry for entry in entries}
    best: dict[str, list[Check]] = {}
    with scratch_folder() as frozen:
        host = host_hiding([frozen, *(entry.snapshot.origin for entry in entries)])
        bots = freeze_all(entries, frozen)
        with host.open(Work(games[0], bots, len(bots)), reporter) as executor:
            for settings in games:
                tasks = [BotCheck(settings, e.name, digest) for digest, e in pending.items()]
                if not tasks:
                    break
                reporter.say(f"Trying {count(len(tasks), 'bot')} at {settings.game.name}")
                with reporter.counting(0, len(tasks), "bot") as advance:
                    for position, checks in executor.run(tasks, advance):
                        digest = tasks[position].digest
                        best[digest] = max(best.get(digest, checks), checks, key=_steps_passed)
                        if _is_settled(checks):
                            del pending[digest]
    return {entry.name: Checklist(entry.name, best[entry.digest]) for entry in entries}


def _steps_passed(checks: list[Check]) -> int:
    return sum(bool(check.passed) for check in checks)


def _is_settled(checks: list[Check]) -> bool:
    """Whether another game could make no difference."""
    failed = next((check.title for check in checks if check.passed is False), None)
    return failed in (None, *BEFORE_PLAY, Step.EXITS.value)
