"""How each game is shown, in the terminal and in the viewer: a .py, a .js and a .css for each."""

from arena.displays.base import Display
from arena.displays.plain import PlainDisplay
from arena.displays.saskop import SaskopDisplay
from arena.displays.seep import SeepDisplay
from arena.displays.shedding import SheddingDisplay
from arena.games.base import Game

DISPLAYS: dict[str, type[Display]] = {
    "seep": SeepDisplay,
    "saskop": SaskopDisplay,
    "swoop": SheddingDisplay,
    "sweep": SheddingDisplay,
}
LAYOUTS = [*dict.fromkeys(each.layout for each in DISPLAYS.values()), PlainDisplay.layout]


def display_of(game: Game) -> Display:
    return DISPLAYS.get(game.name, PlainDisplay)(game)
