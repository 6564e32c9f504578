"""Where tasks run. Opening a host builds the bots there, and gives its executor."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path

from arena.execution.cores import claim_cores, keeping_off, usable_cores
from arena.execution.pool import Pool
from arena.execution.task import Executor, Readiness, Work
from arena.hosting.program import prepare_programs
from arena.hosting.sandbox.choice import choose_sandbox, describe
from arena.hosting.sandbox.levels import Sandbox
from arena.progress import Reporter
from arena.settings.settings import Settings


@dataclass(frozen=True)
class ThisMachine:
    sandbox: Sandbox
    jobs: int | None = None
    serving: bool = False
    """Whether this process has work of its own meanwhile, which must not cost a bot time."""

    @contextmanager
    def open(self, work: Work, reporter: Reporter) -> Iterator[Executor]:
        reporter.say(describe(self.sandbox))
        programs = prepare_programs(
            {digest: bot.folder for digest, bot in work.bots.items()},
            self.sandbox,
            work.settings.limits,
            lambda digest: reporter.say(f"Building {work.bots[digest].name}"),
            self.jobs or len(usable_cores()),
        )
        work.on_ready(Readiness.of(self.sandbox, programs))
        with (
            claim_cores(self.jobs, work.most_at_once, reporter.warn) as cores,
            keeping_off(cores) if self.serving else nullcontext() as shared,
            closing(Pool(cores, self.sandbox, programs, reporter.warn, shared)) as pool,
        ):
            yield pool


@dataclass(frozen=True)
class Scheduler:
    """A Dask cluster, whose workers each choose their own sandbox."""

    address: str
    secrets: Sequence[Path] = ()
    """Hidden at the workers too, as one may be on this machine."""

    @contextmanager
    def open(self, work: Work, reporter: Reporter) -> Iterator[Executor]:
        from arena.execution.cluster import Cluster

        with closing(Cluster(self.address, work, reporter, self.secrets)) as cluster:
            yield cluster


Host = ThisMachine | Scheduler


def choose_host(
    settings: Settings,
    secrets: Iterable[Path],
    jobs: int | None,
    scheduler: str | None,
    serving: bool = False,
) -> Host:
    """`secrets` are the paths that no bot may read."""
    if scheduler:
        return Scheduler(scheduler, [path.absolute() for path in secrets] if serving else ())
    return ThisMachine(choose_sandbox(settings.confinement, secrets), jobs, serving)
