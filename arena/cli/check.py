from typing import Annotated

import typer

from arena.cli import flags


def check(
    context: typer.Context,
    bot: Annotated[str | None, typer.Argument(metavar="[BOT]", help="The bot to check.")] = None,
    game: Annotated[
        str | None,
        typer.Option(
            "--game",
            metavar="GAME",
            help="A game, a game's .py file, or the .toml file of a tournament or an "
            "assignment, for its very limits. "
            "Default: all four games.",
        ),
    ] = None,
    option: flags.Options = None,
    param: flags.Params = None,
    move_ms: flags.MoveMs = None,
    bank_ms: flags.BankMs = None,
    start_ms: flags.StartMs = None,
    memory_mb: flags.MemoryMb = None,
    sandbox: flags.SandboxMode = None,
    python: flags.Python = None,
    mount: flags.Mounts = None,
    output: flags.TextOrJsonFlag = flags.TextOrJson.TEXT,
) -> None:
    """Check that a bot is ready to enter, or that a game is sound.

    Exits with status 1, and gives the cause and the cure, if it is not.

    \b
    Examples:
      arena check mybot.py --game seep
      arena check mybot --game contest.toml
      arena check --game mygame.py      (with no bot, the game itself is checked)
    """
    from arena.api import checks
    from arena.reports.checklist import checklist_text

    result = checks.check(bot, game, **flags.arguments(context, "game"))
    flags.show(result, checklist_text(result), output)
    raise typer.Exit(0 if result.passed else 1)
