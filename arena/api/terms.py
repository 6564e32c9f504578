"""What is to be played: a game by its name, or on the terms of a tournament or an assignment."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arena.api import trust
from arena.api.catalogue import named_game
from arena.classroom.grading.assignment import TOURNAMENT_KEYS, read_assignment
from arena.contest.rules import read_rules
from arena.errors import InputError
from arena.games.base import Game
from arena.games.catalogue import GAMES
from arena.options import Given
from arena.settings.request import SECTIONS, Request, request_from_file
from arena.settings.settings import Settings
from arena.tomlfile import TomlFile


def tournament_request(game: str, bots: Sequence[str]) -> Request:
    """The bots are a file's, or else those named."""
    if not game.lower().endswith(".toml"):
        return _of_game(game, bots)
    request = _in_file(Path(game))
    if request.bots and bots:
        raise InputError(f"{game} lists its own bots. Add '{bots[0]}' to that list instead.")
    if not request.bots and not bots:
        cure = 'Name them after it, or add a line like bots = ["random", "greedy"]'
        raise InputError(f"{game}: it has no bots. {cure}")
    return replace(request, bots=request.bots or _specs(bots))


def table_request(game: str, bots: Sequence[str]) -> Request:
    """For one table. Of a file it takes the terms of a match, and nothing about the field."""
    if not game.lower().endswith(".toml"):
        return _of_game(game, bots)
    request = _in_file(Path(game))
    top = {key: given for key, given in request.top.items() if key in TOURNAMENT_KEYS}
    return replace(request, top=top, bots=_specs(bots), stages=[], params={})


def trial_settings(game: str | None, overrides: Request) -> list[Settings]:
    """For trying a bot out: at that game, or with none named at each of the arena's own."""
    requests = [table_request(name, ()) for name in ([game] if game else GAMES)]
    return [trust.named_settings(request.overridden(overrides), None) for request in requests]


def rules_of(game: str) -> type[Game]:
    """A game's class, by its name or its own file, or from a file that is played at it."""
    if not game.lower().endswith(".toml"):
        return named_game(game)
    return trial_settings(game, Request())[0].source.load()


def _of_game(game: str, bots: Sequence[str]) -> Request:
    request = Request({"game": Given(game, "", True)}, bots=_specs(bots))
    request.find_game().load()  # before the bots, or a forgotten game would pass for a missing bot
    return request


def _in_file(path: Path) -> Request:
    file = TomlFile(path)
    if "rubric" not in (top := file.top()):
        read_rules(file)  # only a server uses them, but a mistake should show at once
        return request_from_file(path)
    assignment = read_assignment(path)
    request = Request({key: top[key] for key in TOURNAMENT_KEYS if key in top}, base=path.parent)
    request.top["sets"] = Given(assignment.sets, str(path))
    request.options, request.clock, request.limits = map(file.section, SECTIONS)
    request.options["players"] = Given(assignment.settings.game.players, str(path))
    return request


def _specs(bots: Sequence[str]) -> list[Given]:
    return [Given(bot, f"bot {number}", True) for number, bot in enumerate(bots, 1)]
