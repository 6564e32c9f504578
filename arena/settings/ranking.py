"""The key that says what a run is ranked by."""

from collections.abc import Iterator

from arena.errors import InputError
from arena.games.base import Game
from arena.options import Option
from arena.spelling import argument
from tournaments.measure import BY_WINS, MEASURES, Measure

BY = Option("by", Measure.by, "what bots are ranked by", choices=MEASURES)


def measure_for(game: type[Game] | Game, by: str) -> Measure:
    return BY_WINS if by == BY_WINS.by else Measure(by, bool(game.lowest_wins))


def require_games_direction(game: type[Game], stored: Measure) -> None:
    if stored != measure_for(game, stored.by):
        raise InputError("lowest_wins is not the game's")


def measure_changes(stored: Measure, wanted: Measure) -> Iterator[tuple[bool, str]]:
    """In the form of `plan_changes`. Entrants played for one measure, so it never changes."""
    if stored.by != wanted.by:
        look = f"`arena table` with {argument('by', wanted.by)} shows it that way"
        yield False, f"by was '{stored.by}' and is now '{wanted.by}' ({look})"
