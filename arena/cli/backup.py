from pathlib import Path
from typing import Annotated

import typer

from arena.cli.invite import ContestFolder
from arena.text import printable


def backup(
    folder: ContestFolder,
    to: Annotated[Path, typer.Argument(metavar="TO", help="A new folder.", show_default=False)],
) -> None:
    """Copy a contest's folder, even while it is being served.

    To restore it, give the copy to `arena serve` as its --out.

    \b
    Examples:
      arena backup cup /backups/cup-monday
    """
    from arena.api.contest import back_up

    back_up(folder, to)
    print(printable(f"Copied {folder} to {to}."))
