import sys
from pathlib import Path
from typing import Annotated

import typer

from arena.cli import flags


def grade(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(metavar="ASSIGNMENT.toml", help="The game, the limits and the rubric.")
    ],
    source: Annotated[
        str | None,
        typer.Argument(metavar="[DIR]", help="An imported folder, a folder of bots, or one bot."),
    ] = None,
    out: Annotated[
        Path | None, flags.setting("FOLDER", "For results and feedback. Default: under grades/.")
    ] = None,
    gradebook: Annotated[
        Path | None, flags.setting("FILE.csv", "Fill a copy of this Canvas or Moodle gradebook.")
    ] = None,
    column: Annotated[
        str | None, flags.setting("TITLE", "Its column. Default: the title's, or the only one.")
    ] = None,
    adjust: Annotated[
        Path | None,
        flags.setting("FILE.csv", "Set or change marks. Its columns: student, points, reason."),
    ] = None,
    regrade: Annotated[
        list[str] | None, flags.setting("NAME", "Play this student's matches again. Repeatable.")
    ] = None,
    gradescope: Annotated[
        Path | None,
        flags.setting("FILE.zip", "Write an autograder for Gradescope. It needs no DIR."),
    ] = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.SchedulerAddress = None,
    sandbox: flags.SandboxMode = None,
    python: flags.Python = None,
    mount: flags.Mounts = None,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """Grade a class, or one bot, by an assignment's rubric.

    Everyone gets the same secret deals. Repeating the command grades only what has changed, and
    goes on after Ctrl-C.

    \b
    Examples:
      arena grade seep.toml class --gradebook canvas.csv
      arena grade seep.toml class --adjust changes.csv
      arena grade seep.toml class --regrade student07-4007
      arena grade seep.toml mybot.py      (a student's own try, on other deals)
      arena grade seep.toml --gradescope autograder.zip
    """
    from arena.api import grading
    from arena.reports.grades import gradebook_lines, print_grades

    result = grading.grade(file, source, **flags.arguments(context))
    if result.students:
        print_grades(result, output)
    if result.gradebook:
        print(*gradebook_lines(result.gradebook), sep="\n", file=sys.stderr)
