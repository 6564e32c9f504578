"""A numbered list of checks, which stops at the first that fails."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.json_form import JsonForm


@dataclass(frozen=True)
class Check:
    title: str
    passed: bool | None
    """None if it was not reached."""
    detail: str = ""
    """What was tried; or, after a failure, the cause and the cure."""
    log: str = ""


@dataclass(frozen=True)
class Checklist(JsonForm):
    subject: str
    passed: bool = field(init=False)
    checks: Sequence[Check]

    def __post_init__(self) -> None:
        object.__setattr__(self, "passed", all(check.passed for check in self.checks))

    def __bool__(self) -> bool:
        return self.passed
