from typing import Annotated

import typer

from arena.cli import flags

Words = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="GAME NEW OLD",
        help="A bot is a sample, a .py file or a folder with a bot.toml. NAME=BOT renames it.",
        show_default=False,
    ),
]
MaxSets = Annotated[
    str | None,
    typer.Option("--max-sets", "--sets", metavar="N", help="Give up after these. Default: 10000."),
]
By = Annotated[
    str | None, flags.setting("MEASURE", "wins (the default), or margin: the lead in game points.")
]
Margin0 = Annotated[
    str | None, flags.setting("POINTS", "By margin: a lead that is not enough, in place of --elo0.")
]
Margin1 = Annotated[
    str | None, flags.setting("POINTS", "By margin: a lead that is enough, in place of --elo1.")
]
Elo0 = Annotated[str | None, flags.setting("ELO", "A lead that is not enough. Default: 0.")]
Elo1 = Annotated[str | None, flags.setting("ELO", "A lead that is enough. Default: 20.")]
Alpha = Annotated[str | None, flags.setting("P", "Chance of a wrong 'better'. Default: 0.05.")]
Beta = Annotated[str | None, flags.setting("P", "Chance of a wrong 'not better'. Default: 0.05.")]


def compare(
    context: typer.Context,
    words: Words = None,
    by: By = None,
    elo0: Elo0 = None,
    elo1: Elo1 = None,
    margin0: Margin0 = None,
    margin1: Margin1 = None,
    alpha: Alpha = None,
    beta: Beta = None,
    max_sets: MaxSets = None,
    out: flags.Out = None,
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
    trust_game: flags.TrustGame = False,
    output: flags.TextOrJsonFlag = flags.TextOrJson.TEXT,
) -> None:
    """Play a new bot against an old one until the verdict is clear.

    Exits with status 0 if it is better, and 1 if it is not or the test is inconclusive.

    \b
    Examples:
      arena compare seep v2.py v1.py
      arena compare seep v2.py v1.py --elo0 -20 --elo1 0      (is it no worse?)
      arena compare seep v2.py v1.py --by margin --option deals=1      (fewer sets)
      arena compare sweep v2.py greedy --option players=4 --out runs/v2
      arena compare --out runs/v2      (go on with a stored comparison)
    """
    from arena.api import comparison

    if words and words[3:]:
        raise comparison.not_a_pair()
    result = comparison.compare(*words or (), **flags.arguments(context))
    flags.show(result, str(result), output)
    raise typer.Exit(0 if result.verdict == "better" else 1)
