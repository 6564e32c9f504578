"""What a bot may use and see, its clock aside."""

from dataclasses import dataclass

SANDBOX_MODES = ("auto", "require", "off")


@dataclass(frozen=True)
class Limits:
    memory_mb: int = 512
    processes: int = 128
    scratch_mb: int = 64
    log_kb: int = 16
    build_s: int = 300
    give_up_after: int = 5


@dataclass(frozen=True)
class Confinement:
    """What the user asked for."""

    sandbox: str = "auto"
    python: str | None = None
    mounts: tuple[str, ...] = ()
