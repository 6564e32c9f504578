"""`python -m arena.bot FILE.py` starts a `move(turn)` bot by hand, for an `attach` seat."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from arena.packages import prefer_own


def main() -> None:
    prefer_own()
    from protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE
    from protocol.client import serve
    from protocol.launch import load

    del sys.argv[0]
    if not sys.argv or not Path(sys.argv[0]).is_file():
        sys.exit("Name the bot's file: python -m arena.bot FILE.py")
    if not {ENDPOINT_VARIABLE, TOKEN_VARIABLE} <= os.environ.keys():
        sys.exit(f"Set {ENDPOINT_VARIABLE} and {TOKEN_VARIABLE} as `arena play GAME attach` says.")
    move = load(str(Path(sys.argv[0]).absolute())).move
    # An exception reaches the debugger.
    serve(lambda turn: _without_stops(move, turn) if turn._rehearsal else move(turn))


def _without_stops(move: Callable[[Any], Any], turn: Any) -> Any:
    """For the turns that lead up to the one that `arena ask` is about."""
    tracer, hook = sys.gettrace(), sys.breakpointhook
    sys.settrace(None)
    sys.breakpointhook = lambda *arguments, **keywords: None
    try:
        return move(turn)
    finally:
        sys.breakpointhook = hook
        sys.settrace(tracer)


if __name__ == "__main__":
    main()
