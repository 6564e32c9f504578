from typing import Annotated

import typer

from arena.cli import flags
from arena.errors import InputError
from arena.text import listing

Anchor = Annotated[
    str | None,
    typer.Option(metavar="BOT", help="Fix this bot's rating at 1500, or its points at 0."),
]
By = Annotated[
    str | None,
    flags.setting("MEASURE", "Rank by wins (the default), margin (lead in points) or own score."),
]
HeadToHead = Annotated[
    bool, typer.Option("--head-to-head", help="Only how each bot did against each other.")
]
Chances = Annotated[
    bool, typer.Option("--chances", help="Only the chance that each is stronger than each other.")
]


def chosen_part(**wanted: bool) -> str | None:
    parts = [part for part, given in wanted.items() if given]
    if len(parts) > 1:
        names = [f"--{part.replace('_', '-')}" for part in parts]
        raise InputError(f"Choose one of {listing(names)}.")
    return parts[0] if parts else None


def table(
    run: flags.RunFolder,
    head_to_head: HeadToHead = False,
    chances: Chances = False,
    faults: Annotated[
        bool, typer.Option("--faults", help="Only the faults, by bot and kind.")
    ] = False,
    stage: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only this stage, with its own ratings.")
    ] = None,
    by: Annotated[
        str | None, flags.setting("MEASURE", "Rank by wins, margin or score. Default: the run's.")
    ] = None,
    anchor: Anchor = None,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """Print a run's standings, head-to-head results and faults.

    \b
    Examples:
      arena table runs/final
      arena table runs/final --format markdown > results.md
      arena table runs/final --anchor greedy
      arena table runs/final --by margin
      arena table runs/final --head-to-head --format csv
    """
    from arena.api.stored_run import open_run
    from arena.reports.tables import print_summary

    part = chosen_part(head_to_head=head_to_head, chances=chances, faults=faults)
    print_summary(open_run(run, anchor=anchor, stage=stage, by=by), output, part)
