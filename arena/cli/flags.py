"""Flags that several commands share."""

import re
from collections.abc import Callable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from arena.errors import InputError
from arena.spelling import REPEATED_FLAGS

if TYPE_CHECKING:
    from arena.json_form import JsonForm

NUMBER = re.compile(r"[-+]?(\d+\.\d*|\.\d+|\d+(?=e))(e[-+]?\d+)?", re.ASCII | re.IGNORECASE)
WHOLE_NUMBER = re.compile(r"[-+]?(0|[1-9][0-9]{0,99})")


class TextOrJson(StrEnum):
    TEXT = "text"
    JSON = "json"


class Format(StrEnum):
    TABLE = "table"
    MARKDOWN = "markdown"
    CSV = "csv"
    JSON = "json"


def setting(metavar: str, purpose: str) -> object:
    """Taken as text, so that a flag and a file's key get the same checks and the same errors."""
    return typer.Option(metavar=metavar, help=purpose, show_default=False)


RunFolder = Annotated[Path, typer.Argument(metavar="RUN", help="The run's folder.")]
FormatFlag = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
TextOrJsonFlag = Annotated[
    TextOrJson, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
TrustGame = Annotated[
    bool, typer.Option("--trust-game", help="Run the game file in a run that someone else made.")
]
Options = Annotated[
    list[str] | None, setting("KEY=VALUE", "A game option; see `arena games GAME`. Repeatable.")
]
Params = Annotated[
    list[str] | None, setting("BOT.KEY=VALUE", "A parameter to send to that bot. Repeatable.")
]
Cards = Annotated[
    str | None, setting("WHOSE", "table (the default), or common: the same cards at every table.")
]
Seed = Annotated[str | None, setting("TEXT", "Fixes the cards. Default: 128 random bits.")]
Sets = Annotated[str | None, setting("N", "Sets at each table. Default: 50.")]
Jobs = Annotated[
    int | None,
    typer.Option(min=1, max=1024, metavar="N", help="Tables at once. Default: the free cores."),
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="RUN", help="The run's folder. Default: a new one under runs/."),
]
Pairing = Annotated[
    str | None, setting("KIND", "round-robin (the default), gauntlet, swiss, knockout or adaptive.")
]
Rounds = Annotated[str | None, setting("N", "Rounds of a Swiss. Default: to suit the field.")]
Matches = Annotated[str | None, setting("N", "The most matches that adaptive pairing plays.")]
Top = Annotated[str | None, setting("K", "Adaptive pairing plays for only the first K places.")]
Against = Annotated[list[str] | None, setting("BOT", "A gauntlet's fixed opponent. Repeatable.")]
OnFault = Annotated[str | None, setting("POLICY", "forfeit (the default) or substitute.")]
MoveMs = Annotated[str | None, setting("N", "Time for each move. Default: 1000.")]
BankMs = Annotated[str | None, setting("N", "Spare time for each match. Default: 5000.")]
StartMs = Annotated[str | None, setting("N", "Time for a bot to start. Default: 10000.")]
MemoryMb = Annotated[str | None, setting("N", "Memory for each bot. Default: 512.")]
SandboxMode = Annotated[
    str | None, setting("MODE", "auto (the default), require or off: how bots are confined.")
]
Python = Annotated[str | None, setting("PATH", "The Python that bots get. Default: the arena's.")]
SchedulerAddress = Annotated[str | None, setting("ADDRESS", "Play on this Dask cluster.")]
Mounts = Annotated[list[str] | None, setting("PATH", "A folder that bots may read. Repeatable.")]


def arguments(context: typer.Context, *left_out: str) -> dict[str, Any]:
    """The command's flags, as the arguments that they stand for in `arena.api`."""
    names = {flag: name for name, flag in REPEATED_FLAGS.items()}
    readers: dict[str, Callable[[Any], Any]] = {"option": _options, "param": _params}
    flags = [each.name for each in context.command.params if each.param_type_name == "option"]
    return {"progress": True} | {
        names.get(flag, flag): readers[flag](value) if flag in readers else value
        for flag, value in context.params.items()
        if flag in flags and flag not in ("output", *left_out) and value not in (None, (), [])
    }


def show(result: "JsonForm", text: str, output: TextOrJson) -> None:
    from arena.reports.formats import print_json

    if output is TextOrJson.JSON:
        print_json(result.to_json())
    else:
        print(text)


def _options(texts: list[str]) -> dict[str, str]:
    for text in texts:
        if "=" not in text:
            raise InputError(f"--option {text}: write KEY=VALUE, as in --option players=4")
    return dict(text.split("=", 1) for text in texts)


def _params(texts: list[str]) -> dict[str, dict[str, Any]]:
    params: dict[str, dict[str, Any]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        bot, _, key = name.strip().rpartition(".")
        if not (bot and key and equals):
            raise InputError(f"--param {text}: write BOT.KEY=VALUE, as in --param mybot.depth=2")
        params.setdefault(bot, {})[key] = _typed(value)
    return params


def _typed(text: str) -> bool | int | float | str:
    """What looks like a number or a truth is one, unless it is in quotes."""
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if WHOLE_NUMBER.fullmatch(text):
        return int(text)
    if NUMBER.fullmatch(text):
        return float(text)
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"" else text
