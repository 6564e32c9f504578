"""Your Seep bot. Hand it in as bot.py. `arena games seep` has the rules and the moves."""

from typing import Any


def move(turn: Any) -> Any:
    return turn.random.choice(turn.legal)
