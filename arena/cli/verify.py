from typing import Annotated

import typer

from arena.cli import flags


def verify(
    run: flags.RunFolder,
    digest: Annotated[
        str | None, typer.Option(metavar="HASH", help="The digest printed at the run's end.")
    ] = None,
    seed_hash: Annotated[
        str | None, typer.Option(metavar="HASH", help="The seed hash printed at the run's start.")
    ] = None,
    reveal_seed: Annotated[
        bool,
        typer.Option(
            "--reveal-seed", help="Print a finished run's seed. Any later match gets a new one."
        ),
    ] = False,
    trust_game: flags.TrustGame = False,
    output: flags.TextOrJsonFlag = flags.TextOrJson.TEXT,
) -> None:
    """Replay every match of a run, and check that nothing was altered.

    Exits with status 1, and names the match, if anything was.

    \b
    Examples:
      arena verify runs/final
      arena verify runs/final --digest 9f2c... --seed-hash 41d0...
    """
    from arena.api import verification

    result = verification.verify(
        run, digest=digest, seed_hash=seed_hash, reveal_seed=reveal_seed, trust_game=trust_game
    )
    flags.show(result, str(result), output)
    raise typer.Exit(0 if result.passed else 1)
