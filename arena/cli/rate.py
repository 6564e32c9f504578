from pathlib import Path
from typing import Annotated

import typer

from arena.cli import flags
from arena.cli.table import Anchor, Chances, HeadToHead, chosen_part


def rate(
    file: Annotated[Path, typer.Argument(metavar="FILE.csv", help="The results.")],
    prior: Annotated[
        float, typer.Option(metavar="N", help="Virtual draws for each bot; 0 for none.")
    ] = 1,
    anchor: Anchor = None,
    head_to_head: HeadToHead = False,
    chances: Chances = False,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """Rate results from anywhere.

    The file has a row for each side of each match, with the columns match, bot and rank (lowest
    is best), and optionally set, forfeit and score.

    \b
    Examples:
      arena rate results.csv
      arena rate results.csv --anchor greedy --format json
      arena rate results.csv --prior 0 --chances
    """
    from arena.api import rating
    from arena.reports.tables import print_summary

    part = chosen_part(head_to_head=head_to_head, chances=chances)
    print_summary(rating.rate(file, prior, anchor), output, part)
