"""The teacher's own bot: it captures as much as it can, and thinks no further."""

from typing import Any


def move(turn: Any) -> Any:
    return max(turn.legal, key=lambda m: (m["do"] == "capture", len(m.get("loose", []))))
