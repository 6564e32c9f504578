from pathlib import Path
from typing import Annotated

import typer

from arena.cli import flags


def import_(
    context: typer.Context,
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
    check: Annotated[
        bool, typer.Option("--check", help="Also build and try each bot, in the sandbox.")
    ] = False,
    game: Annotated[
        str | None,
        flags.setting("GAME", "What --check plays. Default: the assignment's, or any of the four."),
    ] = None,
    jobs: flags.Jobs = None,
    sandbox: flags.SandboxMode = None,
    python: flags.Python = None,
    mount: flags.Mounts = None,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """Turn a download of submissions into bot folders.

    Every entrant gets a verdict, and near copies are listed. Without --check no submission is run.
    Importing again updates only what changed, and keeps the folders that you mended.

    \b
    Examples:
      arena import submissions.zip --out class
      arena import entries --out bots --assignment seep.toml --check
      arena run seep class/*
    """
    from arena.api.importing import import_download
    from arena.reports.intake import print_intake

    given = flags.arguments(context, "out", "assignment")
    print_intake(import_download(source, out, assignment, **given), output)
