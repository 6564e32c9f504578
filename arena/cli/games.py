from typing import Annotated

import typer

from arena.cli import flags


def games(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Show this game's rules and options.")
    ] = None,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """List the games, or show one's rules and options.

    \b
    Examples:
      arena games
      arena games seep
    """
    from arena.api.catalogue import all_games, named_game
    from arena.reports.games import print_game, print_games

    if game is None:
        print_games(all_games(), output)
    else:
        print_game(named_game(game), output)
