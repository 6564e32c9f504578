"""How the referee tells a keeper, or a process that is about to be a bot, what to do."""

import marshal
import os

TYPE_CHECKING = False  # they import this for every bot, and `typing` is slow to import
if TYPE_CHECKING:
    from typing import Any

LENGTH_BYTES = 4


def packed(orders: "Any") -> bytes:
    data = marshal.dumps(orders)
    return len(data).to_bytes(LENGTH_BYTES) + data


def receive(descriptor: int) -> "Any":
    left, data = int.from_bytes(os.read(descriptor, LENGTH_BYTES)), b""
    while left and (more := os.read(descriptor, left)):
        left, data = left - len(more), data + more
    return marshal.loads(data)
