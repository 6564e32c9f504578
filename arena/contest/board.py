"""The ladder's ratings at one moment. A board never changes, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from arena.contest.fit import Field
from arena.contest.roster import Player, Roster
from arena.contest.views import LadderStanding, Rating
from tournaments.gaps import Gap
from tournaments.results import Floats


@dataclass(frozen=True)
class Tally:
    """A version's, over all its rated sets."""

    sets: int = 0
    matches: int = 0
    wins: int = 0
    draws: int = 0
    total_score: float = 0
    scored_matches: int = 0
    faults: Mapping[str, int] = field(default_factory=dict)
    margin: float | None = None
    """Half its interval, when it last played."""
    pin: float | None = None
    """Its rating when it first became well known."""

    @property
    def losses(self) -> int:
        return self.matches - self.wins - self.draws


@dataclass(frozen=True)
class Board:
    at: float
    matches: int
    tallies: Mapping[int, Tally]
    ratings: Mapping[int, Rating]
    """Both are by the version's id, and lack those with no result."""
    bounds: Mapping[int, str | None]
    positions: Mapping[int, int]
    """Of the versions that were playing, in `strength` and `field`."""
    strength: Floats
    field: Field

    def tally(self, version: int) -> Tally:
        return self.tallies.get(version) or Tally()

    def standings(self, roster: Roster) -> list[LadderStanding]:
        """Best first, then the unrated."""
        rows = {version: self._row(player) for version, player in roster.players.items()}
        order = sorted(
            rows, key=lambda v: (v not in self.ratings, -(rows[v].rating or 0), rows[v].bot)
        )
        rated, ranks = (
            [version for version in order if version in self.ratings],
            dict[object, int](),
        )
        for place, version in enumerate(rated, 1):
            rank = ranks.setdefault(rows[version].rating, place)
            rows[version] = replace(rows[version], rank=rank, pool=1)
        for version, below in pairwise(rated):
            if gap := self._gap(version, below):
                more = gap.more_sets(tables=1)
                rows[version] = replace(rows[version], separated=gap.is_clear(), more_sets=more)
        return [rows[version] for version in order]

    def _row(self, player: Player) -> LadderStanding:
        tally, rating = self.tally(player.bot.id), self.ratings.get(player.bot.id)
        scored = tally.scored_matches
        return LadderStanding(
            bot=player.bot.name,
            **(vars(rating) if rating else {}),
            matches=tally.matches,
            wins=tally.wins,
            draws=tally.draws,
            losses=tally.losses,
            mean_score=round(tally.total_score / scored, 2) if scored else None,
            faults=tally.faults,
            bound=self.bounds.get(player.bot.id),
            version=player.bot.revision,
            sets=tally.sets,
            house=player.house,
        )

    def _gap(self, one: int, other: int) -> Gap | None:
        if one not in self.positions or other not in self.positions:
            return None
        a, b, spread = self.positions[one], self.positions[other], self.field.clustered
        return Gap(
            self.ratings[one].rating - self.ratings[other].rating,
            max(1e-9, float(spread[a, a] + spread[b, b] - 2 * spread[a, b])),
            min(self.tally(one).sets, self.tally(other).sets),
        )
