"""The games that can be played."""

from arena.api import trust
from arena.games.base import Game
from arena.games.catalogue import GAMES
from arena.settings.game_source import GameSource, find_game, installed


def all_games() -> list[type[Game]]:
    return [GameSource(name).load() for name in (*GAMES, *installed())]


def named_game(name: str) -> type[Game]:
    return trust.remember_game(find_game(name)).load()
