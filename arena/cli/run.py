from typing import Annotated

import typer

from arena.cli import flags
from arena.cli.table import Anchor, By

Words = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="GAME BOT... | FILE.toml [BOT...]",
        help="A bot is a sample (random, greedy), a .py file or a folder with a bot.toml. "
        "NAME=BOT renames it.",
        show_default=False,
    ),
]


def _change(purpose: str) -> object:
    return typer.Option(metavar="NAME", help=f"{purpose} Repeatable.", show_default=False)


def run(
    context: typer.Context,
    words: Words = None,
    out: flags.Out = None,
    sets: flags.Sets = None,
    cards: flags.Cards = None,
    by: By = None,
    pairing: flags.Pairing = None,
    rounds: flags.Rounds = None,
    matches: flags.Matches = None,
    top: flags.Top = None,
    against: flags.Against = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.SchedulerAddress = None,
    option: flags.Options = None,
    param: flags.Params = None,
    on_fault: flags.OnFault = None,
    move_ms: flags.MoveMs = None,
    bank_ms: flags.BankMs = None,
    start_ms: flags.StartMs = None,
    memory_mb: flags.MemoryMb = None,
    sandbox: flags.SandboxMode = None,
    python: flags.Python = None,
    mount: flags.Mounts = None,
    replace: Annotated[list[str] | None, _change("Judge this bot's changed files.")] = None,
    withdraw: Annotated[list[str] | None, _change("Take this bot out of the run.")] = None,
    rejudge: Annotated[
        list[str] | None, _change("Play this bot's matches again, under the limits now given.")
    ] = None,
    disqualify: Annotated[
        list[str] | None, _change("Put this bot out at any stage, as if it had never entered.")
    ] = None,
    reinstate: Annotated[list[str] | None, _change("Undo this bot's disqualification.")] = None,
    play_off: Annotated[
        list[str] | None, _change("Settle a tie by further matches: name each bot in it.")
    ] = None,
    play_off_sets: Annotated[
        str | None, flags.setting("N", "Sets in the play-off. Default: as in its stage.")
    ] = None,
    reason: Annotated[
        str | None, flags.setting("TEXT", "Why you rule so, for the log and the table.")
    ] = None,
    until_stage: Annotated[
        str | None, flags.setting("N", "Pause after this stage, for complaints.")
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Only estimate matches, time and disk, from a sample."),
    ] = False,
    anchor: Anchor = None,
    trust_game: flags.TrustGame = False,
    output: flags.FormatFlag = flags.Format.TABLE,
) -> None:
    """Play a tournament and print its rating table.

    Flags override the file. The same command with the same --out resumes a run, and more --sets
    or more bots extend it.

    \b
    Examples:
      arena run seep random greedy mybot.py --sets 100
      arena run seep old=v1.py new=v2.py --option players=4 --out runs/v2
      arena run seep entries/* --pairing swiss --rounds 8 --sets 10
      arena run seep entries/* --pairing adaptive --matches 5000 --top 3
      arena run seep entries/* --pairing gauntlet --against random --against greedy
      arena run seep a=bot.py b=bot.py greedy --param a.depth=2 --param b.depth=3 --cards common
      arena run contest.toml --out runs/final --format json
      arena run --out runs/final      (go on with a stored run)
      arena run contest.toml --out runs/final --until-stage 1
      arena run --out runs/final --disqualify eve --reason "Copied from ann"
      arena run --out runs/final --play-off ann --play-off bo
    """
    from arena.api import tournament
    from arena.reports.forecast import print_forecast
    from arena.reports.tables import print_summary

    game, bots = (words[0], words[1:]) if words else (None, [])
    result = tournament.run(game, bots, **flags.arguments(context))
    if isinstance(result, tournament.Forecast):
        print_forecast(result, output)
    else:
        print_summary(result, output)
