from pathlib import Path
from typing import Annotated

import typer

from arena.cli import flags

Game = Annotated[
    str, typer.Argument(metavar="GAME", help="A game, a game's .py file, or a run's folder.")
]
Bots = Annotated[
    list[str],
    typer.Argument(
        metavar="BOT...",
        help="One for each side, or for each seat. `human` is you, and `attach` waits for a bot "
        "that you start by hand. After a run's folder: a match, then any NAME=BOT to swap in.",
    ),
]


def play(
    context: typer.Context,
    game: Game,
    bots: Bots,
    seed: flags.Seed = None,
    option: flags.Options = None,
    param: flags.Params = None,
    on_fault: flags.OnFault = None,
    move_ms: flags.MoveMs = None,
    bank_ms: flags.BankMs = None,
    start_ms: flags.StartMs = None,
    memory_mb: flags.MemoryMb = None,
    sandbox: flags.SandboxMode = None,
    python: flags.Python = None,
    mount: flags.Mounts = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show every message, on stderr.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the match as a web page.")
    ] = None,
    trust_game: flags.TrustGame = False,
    output: flags.TextOrJsonFlag = flags.TextOrJson.TEXT,
) -> None:
    """Play one match and show it move by move.

    Unless you play yourself, all cards are shown, and so is whatever the bots print or note.

    \b
    Examples:
      arena play seep mybot.py greedy
      arena play swoop human greedy greedy
      arena play seep attach greedy --option deals=1 --seed 7
      arena play runs/final t1s5r2 mybot=v2.py      (a stored match again, with a new build)
    """
    from arena.api import single_match
    from arena.reports.formats import print_json

    narrate, arguments = output is flags.TextOrJson.TEXT, flags.arguments(context, "html")
    record = single_match.play(game, bots, narrate=narrate, html=html, **arguments)
    if not narrate:
        print_json(record, indent=None)
