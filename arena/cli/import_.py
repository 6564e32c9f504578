from pathlib import Path
from typing import Annotated

import typer

from arena.cli import flags


def import_(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="SOURCE",
            help="A Canvas or Moodle download, or a folder of zips, tarballs or repositories.",
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A new folder, or that of an earlier import.")
    ],
    assignment: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.toml", help="Take the command and the starter from its [submission]."
        ),
    ] = None,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """Turn a download of submissions into bot folders.

    Every entrant gets a verdict, and no submission is run. Importing again updates only what
    changed, and keeps the folders that you mended.

    \b
    Examples:
      arena import submissions.zip --out class
      arena import entries --out bots --assignment seep.toml
      arena run seep class/*
    """
    from arena.api.entries import import_download
    from arena.reports.intake import print_intake
    from arena.reports.progress import on_stderr

    print_intake(import_download(source, out, assignment, on_stderr()), out, output)
