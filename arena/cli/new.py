import shlex
from pathlib import Path
from typing import Annotated

import typer

from arena.text import listing, printable


def new(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="A new or empty folder.", show_default=False)
    ],
    language: Annotated[
        str,
        typer.Option(
            "--language", "-l", metavar="L", help="python, javascript, cpp, java, rust or go."
        ),
    ] = "python",
) -> None:
    """Write a small working bot to start from.

    It plays every game, at random until you give it an idea.

    \b
    Examples:
      arena new mybot
      arena new mybot --language rust
    """
    from arena.api.entries import new_bot

    starter, files, word, lacks = new_bot(folder, language)
    bot = shlex.quote(word)
    lines = [
        f"Wrote a {starter.title} bot in {folder}: {listing(files)}.",
        f"Your idea goes in {folder / starter.strategy_file}.",
    ]
    lines += [line for lack in lacks for line in ("", *lack)] + ["", "Next:"]
    if starter.fetch_command:
        lines.append(f"  (cd {bot} && {starter.fetch_command})")
    lines += [f"  arena play seep {bot} greedy", f"  arena run seep {bot} random greedy"]
    print("\n".join(map(printable, lines)))
