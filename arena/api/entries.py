"""A new bot's folder, from a starter."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from arena.hosting.entries import RESERVED
from arena.hosting.starters import Starter, find_starter, write_starter
from arena.hosting.toolchains import how_to_install, why_missing


class NewBot(NamedTuple):
    starter: Starter
    files: Sequence[str]
    word: str
    """Its folder, written so that it is not taken for a sample or a flag."""
    lacks: list[tuple[str, str]]
    """What this machine lacks to run it, each with how to get it."""


def new_bot(folder: Path, language: str) -> NewBot:
    starter, text = find_starter(language), str(folder)
    files = write_starter(starter, folder)
    word = f"./{text}" if text in RESERVED or text.startswith(("-", "~")) else text
    lacks = [(why_missing(each), how_to_install(each)) for each in starter.missing()]
    return NewBot(starter, files, word, lacks)
