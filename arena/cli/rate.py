import csv
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import flags
from arena.cli.table import Anchor, By, Chances, HeadToHead, chosen_part


def rate(
    file: Annotated[Path, typer.Argument(metavar="FILE.csv", help="The results.")],
    bots: Annotated[
        str, typer.Option(metavar="COLUMN,COLUMN", help="If a row is a match: who played.")
    ] = "",
    scores: Annotated[
        str, typer.Option(metavar="COLUMN,COLUMN", help="Their scores. The higher one wins.")
    ] = "",
    lowest_wins: Annotated[
        bool, typer.Option("--lowest-wins", help="A lower score is the better one.")
    ] = False,
    by: By = None,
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
    is best), and optionally set, forfeit and score. For a file with a row for each match, name
    its columns with --bots and --scores.

    \b
    Examples:
      arena rate results.csv
      arena rate games.csv --bots home,away --scores home_score,away_score
      arena rate games.csv.gz --bots home,away --scores home_score,away_score --by margin
      arena rate results.csv --anchor greedy --format json
      arena rate results.csv --prior 0 --chances
    """
    from arena.api import rating
    from arena.reports.tables import print_summary

    part = chosen_part(head_to_head=head_to_head, chances=chances)
    rated = rating.rate(file, prior, anchor, _columns(bots), _columns(scores), by, lowest_wins)
    print_summary(rated, output, part)


def _columns(text: str) -> list[str]:
    """As in a CSV header, a name that has a comma goes in quotes."""
    return next(csv.reader([" ".join(text.split())], skipinitialspace=True), [])
