"""Why a request is turned down. An entrant may read these, so none names a path."""

import math

from arena.errors import InputError


class NotFoundError(InputError):
    """There is no such entrant, version or set."""


class ClosedError(InputError):
    """It is too late, or the entrant is disqualified."""


class WrongCodeError(InputError):
    """That is not the join code, or the contest has none."""


class TooLargeError(InputError):
    """Over the limit on an upload, or on an entrant's disk."""


class TooOftenError(InputError):
    def __init__(self, message: str, seconds: float) -> None:
        super().__init__(message)
        self.retry_after = max(1, math.ceil(seconds))
