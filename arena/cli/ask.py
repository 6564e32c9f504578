from typing import Annotated

import typer

from arena.cli import flags


def ask(
    context: typer.Context,
    run: flags.RunFolder,
    match: Annotated[str, typer.Argument(metavar="MATCH", help="Such as t1s5r2.")],
    move: Annotated[int, typer.Argument(metavar="MOVE", min=1, help="Its number in the replay.")],
    bot: Annotated[str, typer.Argument(metavar="BOT", help="A bot, or `attach`.")],
    sandbox: flags.SandboxMode = None,
    python: flags.Python = None,
    mount: flags.Mounts = None,
    trust_game: flags.TrustGame = False,
    output: flags.TextOrJsonFlag = flags.TextOrJson.TEXT,
) -> None:
    """Put a recorded decision to a bot, and show what it does now.

    The bot first gets the seat's earlier turns, so that it knows all that the seat knew.

    \b
    Examples:
      arena ask runs/final t1s5r2 17 mybot.py
    """
    from arena.api import single_match
    from arena.reports.answer import answer_text

    asked = single_match.ask(run, match, move, bot, **flags.arguments(context))
    flags.show(asked.answer, answer_text(*asked), output)
