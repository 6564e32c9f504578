"""`python -m arena.bot FILE.py` starts a `move(turn)` bot by hand, for an `attach` seat."""

import os
import sys
from pathlib import Path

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
    serve(load(str(Path(sys.argv[0]).absolute())).move)  # an exception reaches the debugger


if __name__ == "__main__":
    main()
