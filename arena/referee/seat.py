"""All that the referee knows of whoever sits at a seat."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from protocol.codec import Message


class FaultKind(StrEnum):
    BUILD = "build"
    START = "start"
    TIMEOUT = "timeout"
    CRASH = "crash"
    ILLEGAL = "illegal"
    PROTOCOL = "protocol"
    MEMORY = "memory"


class FaultError(Exception):
    """A bot's failure. The reason completes "The bot ..." for its author."""

    def __init__(self, kind: FaultKind, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind
        self.reason = reason


class Seat(ABC):
    """A process, a person or a function. Each method may raise `FaultError` or `ProtocolError`."""

    params: Mapping[str, Any] | None = None
    """What its bot is to be sent in `start`."""

    def prepare(self, start_ms: int) -> None:  # noqa: B027 - most seats are always ready
        """Be ready for a match. After `dismiss`, start afresh."""

    @abstractmethod
    def ask(self, message: Message, limit_ms: int) -> tuple[Message | None, int]:
        """The answer, or None if none came in time, and the microseconds that it took."""

    def says_more(self, limit_ms: int) -> bool:
        """Whether a further message comes within this time, unasked."""
        return False

    def dismiss(self) -> None:  # noqa: B027 - most seats have nothing to end
        """Stop, after a fault. This never raises."""

    def log(self) -> str:
        """What was printed since `prepare`. This never raises."""
        return ""
