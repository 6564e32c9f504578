"""`arena.verify`: is a run what it claims to be?"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict, Unpack

from arena.api import trust
from arena.api.arguments import Arguments, StrPath, text_of
from arena.api.stored_run import Run, run_in
from arena.checking.checklist import Checklist
from arena.checking.verification import verify_run
from arena.errors import InputError
from arena.reports.checklist import checklist_text
from arena.runs.folder import reading, writing
from arena.spelling import call
from tournaments.standings import Standing


class VerifyArguments(TypedDict, total=False):
    digest: str | None
    seed_hash: str | None
    reveal_seed: bool
    trust_game: bool


@dataclass(frozen=True)
class Verification(Checklist):
    """The fields of `arena verify --format json`, as attributes. It is true if it `passed`."""

    standings: Sequence[Standing] | None
    seeds: Sequence[str]
    _run: Run | None = field(repr=False)

    def __str__(self) -> str:
        if self._run is None:
            return checklist_text(self)
        seeds = "".join(f"Seed: {seed}\n" for seed in self.seeds)
        return f"{checklist_text(self)}\n{seeds}\n{self._run}"


def verify(run: StrPath, **arguments: Unpack[VerifyArguments]) -> Verification:
    """Replay every match of a run, and check that nothing was altered, as `arena verify` does.

    The arguments are the flags: digest, seed_hash, reveal_seed and trust_game.
    """
    given, folder = Arguments(arguments, VerifyArguments), Path(text_of("run", run))
    reveal = given.switch("reveal_seed")
    with given.reporting():
        with reading(folder) as stored:
            if reveal and stored.store.state().digest is None:
                problem = "is not finished, and its seed would give away cards to come"
                cure = f"To finish it: {call('run', out=stored.folder)}"
                raise InputError(f"{folder} {problem}. {cure}")
            settings = trust.stored_settings(stored, given.trust_game)
            checks = verify_run(stored, settings, given.text("digest"), given.text("seed_hash"))
            whole = run_in(stored) if all(check.passed for check in checks) else None
            seeds = [seed.secret for seed in stored.store.seeds()] if whole and reveal else []
        if seeds:
            with writing(stored.folder) as stored, stored.store.transaction():
                stored.store.reveal_seeds()
    return Verification(str(folder), checks, whole.standings if whole else None, seeds, whole)
