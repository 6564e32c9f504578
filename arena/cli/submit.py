from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from arena.cli import flags
from arena.text import printable, printable_lines

if TYPE_CHECKING:
    from arena.api.submitting import Verdict

OUTCOMES = {
    "playing": "It is now playing.",
    "failed": "Any version that was playing still is.",
    "retired": "It is not playing, as a later upload or choice came first.",
    "discarded": "It was discarded.",
}


def submit(
    bot: Annotated[
        Path,
        typer.Argument(
            metavar="BOT", help="A program, a bot's folder or an archive.", show_default=False
        ),
    ],
    to: Annotated[str, typer.Option(metavar="URL", help="The contest's address.")],
    key: Annotated[
        str | None,
        typer.Option("--key", metavar="KEY", envvar="ARENA_KEY", help="Your private key."),
    ] = None,
    output: flags.TextOrJsonFlag = flags.TextOrJson.TEXT,
) -> None:
    """Upload a bot to a contest, and wait for its check.

    Exits with status 0 if this version is now playing, and 1 if it is not.

    \b
    Examples:
      arena submit mybot.py --to https://cup.example.org --key KEY
      ARENA_KEY=KEY arena submit mybot/ --to https://cup.example.org
    """
    from arena.api import submitting
    from arena.reports.progress import on_stderr

    verdict = submitting.submit(bot, to, key, on_stderr())
    flags.show(verdict, _text(verdict), output)
    raise typer.Exit(0 if verdict.status == "playing" else 1)


def _text(verdict: "Verdict") -> str:
    from arena.reports.checklist import checklist_text

    lines = [f"Note: {note}" for note in verdict.notes]
    if verdict.checks:
        lines += checklist_text(verdict.checklist).split("\n")
    else:
        lines += printable_lines(verdict.problem)
    outcome = OUTCOMES.get(verdict.status, verdict.status)
    lines.append(f"{outcome} {'Its log is at' if verdict.log else 'See'} {verdict.page}")
    return "\n".join(map(printable, lines))
