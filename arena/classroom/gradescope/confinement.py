"""Confinement for a container in which the arena is root and bubblewrap does not work."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.hosting.process import KeptProcess
from arena.hosting.sandbox.choice import TRIAL_SECONDS, choose_sandbox
from arena.hosting.sandbox.levels import BUBBLEWRAP, NONE, Job, Sandbox
from arena.hosting.scratch import scratch_folder
from arena.settings.limits import Confinement, Limits


@dataclass(frozen=True)
class SeparateUsers(Sandbox):
    """Each process is a user of its own, and only that user may enter its scratch folder."""

    def stage(self, job: Job, scratch: Path) -> tuple[list[str], dict[str, Any]]:
        wrapper, plan = super().stage(job, scratch)
        user = plan["user"]
        for path in filter(None, (scratch / "home", job.socket)):
            os.chown(path, user, user)
        os.chown(scratch, -1, user)
        scratch.chmod(0o710)
        return wrapper, plan


def confine_in_container(wanted: Confinement, secrets: list[Path]) -> Sandbox:
    """The strongest that works. With nothing to keep a bot from the results, none is run."""
    sandbox = choose_sandbox(wanted, secrets)
    if sandbox.level != BUBBLEWRAP and os.geteuid() == 0:
        separate = SeparateUsers(
            sandbox.level,
            sandbox.python,
            sandbox.visible,
            changes_user=True,
            why_weaker=sandbox.why_weaker,
        )
        if _starts_python(separate):
            return separate
    if sandbox.level == NONE and wanted.sandbox != "off":
        raise ArenaError(
            "bots cannot be confined here: there is no bubblewrap, no Landlock and no other user "
            'to run them as. To run them regardless, set sandbox = "off" in the assignment.'
        )
    return sandbox


def _starts_python(sandbox: Sandbox) -> bool:
    """It does not if Python is installed where only root may look."""
    with scratch_folder() as scratch, scratch_folder() as empty:
        empty.chmod(0o755)
        job = Job((sandbox.python, "-c", "import msgpack"), empty, Limits())
        try:
            with KeptProcess(job, sandbox, scratch, lambda output: None) as process:
                ending = process.wait(TRIAL_SECONDS)
        except (ArenaError, OSError):
            return False
    return ending is not None and ending.status == 0
