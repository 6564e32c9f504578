"""Why this machine gives less than the strongest sandbox, and how to get that."""

import contextlib
from collections.abc import Mapping
from pathlib import Path

from arena.hosting.sandbox import seccomp
from arena.hosting.sandbox.levels import BUBBLEWRAP, LANDLOCK, NONE
from arena.text import printable

APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
INSTALL = "Bubblewrap is not installed: run `sudo apt install bubblewrap`."
NO_SECCOMP = (
    "This system has no seccomp filters, as in an emulated container: "
    "use a machine or an image of the processor's own kind."
)


def why_weaker(level: str, troubles: Mapping[str, str]) -> str:
    """`troubles` has the last words of each level that was tried and failed."""
    if not seccomp.is_supported():
        return "A sandbox needs Linux on x86-64 or arm64: use such a machine or VM."
    sentences = []
    if level != BUBBLEWRAP:
        trouble = troubles.get(BUBBLEWRAP)
        sentences.append(f"Bubblewrap {_failed(trouble)} {_cure(trouble)}" if trouble else INSTALL)
    if level == NONE:
        trouble = troubles.get(LANDLOCK)
        missing = "is not available: it needs Linux 5.13, with Landlock enabled."
        sentences.append(f"Landlock {_failed(trouble) if trouble else missing}")
    if not seccomp.works():
        sentences.append(NO_SECCOMP)
    return " ".join(sentences)


def _failed(trouble: str) -> str:
    return f"failed ({printable(trouble)})."


def _cure(trouble: str) -> str:
    if "Unknown option" in trouble:
        return "Install version 0.5.0 or newer."
    if _apparmor_restricts():
        return (
            "AppArmor restricts user namespaces here: give bwrap the profile in docs/security.md, "
            "or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`."
        )
    return (
        "It needs user namespaces, which Docker's defaults and Ubuntu 24.04's AppArmor forbid: "
        "docs/security.md says how to allow them."
    )


def _apparmor_restricts() -> bool:
    with contextlib.suppress(OSError):
        return APPARMOR_SWITCH.read_text().strip() == "1"
    return False
