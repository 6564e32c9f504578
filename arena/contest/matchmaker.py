"""Who plays next. Time decides whose turn it is, and the adaptive choice whom they meet."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from itertools import cycle
from random import Random
from statistics import median_low

import numpy as np

from arena.contest.board import Board
from arena.contest.challenges import OpenChallenge
from arena.contest.roster import Player, Roster
from arena.contest.table import NEVER_QUICK, Lane, Table
from arena.contest.trial import Pace
from arena.referee.clock import Clock
from tournaments.bradley_terry import win_chance
from tournaments.chooser import Needs, choose_tables
from tournaments.estimate import Estimate

TABLE_SECONDS = 3.0
LEAST_MATCH_SECONDS = 0.005
FIRST_SETS = 2  # the fewest that give an interval
NEW_UNTIL_MARGIN = 45
NEW_SETS = 200  # a new version is favoured for as long as so many take the median bot
LEAST_NEW_SECONDS = 30
QUICK_NEW_SECONDS = 90  # enough even for one that wins nine matches in ten
MOST_NEW_SETS = 1000
SLOWER = 4  # times: an opponent so much slower than the version is avoided
LATEST_OPPONENTS = 4
SPARE_SECONDS = 15  # how far over the median share an opponent may be
NEAREST, ANY = 24, 8  # the opponents that the choice is made from
ROUGH_CLOCK_MS = 500  # a shared core may keep a bot waiting, but for far less than this


class Matchmaker:
    """`quick` asks for a table that is soon over, of bots that use little of their clocks."""

    def __init__(self, sides: int, most_sets: int, clock: Clock, random: Random) -> None:
        self._sides, self._most_sets, self._clock = sides, most_sets, clock
        self._random = random
        self._players: dict[int, Player] = {}
        self.paces: dict[int, Pace] = {}
        self._used: dict[int, float] = {}
        """Each version's seconds, from where the least served stood when it came in."""
        self._favoured = defaultdict[int, float](float)
        """Its seconds as a new version, which are not held against it."""
        self._sets = Counter[int]()
        self._met = defaultdict[int, deque[int]](lambda: deque(maxlen=LATEST_OPPONENTS))
        self._newest_turn = cycle((True, False))

    def take_roster(self, roster: Roster) -> None:
        least = min((self._used[version] for version in self._players), default=0)
        for version in roster.players.keys() - self._players.keys():
            self._used[version] = max(least, self._used.get(version, 0))
            self.paces.setdefault(version, roster.players[version].pace)
        self._players = dict(roster.players)

    def draw(self, lane: Lane, board: Board, quick: bool) -> Table | None:
        field = self._field(quick)
        if len(field) < self._sides:
            return None
        if lane is Lane.REGULAR:
            first = min(field, key=self._used.__getitem__)
        elif not (new := [version for version in self._new(board) if version in field]):
            return None
        elif unseen := [v for v in new if not self._favoured[v] and v not in board.ratings]:
            first = min(unseen)
        else:  # in turn, so that one is soon well known even among hundreds, and none is left out
            first = (
                max(new) if next(self._newest_turn) else min(new, key=self._favoured.__getitem__)
            )
        seated = [first, *self._opponents(first, self._candidates([first], field), board)]
        # A table is never cut short, so its length grows with what is known of each bot's pace.
        known = min(max(self._sets[version], board.tally(version).sets) for version in seated)
        return self._table(lane, seated, min(self._most_sets, max(FIRST_SETS, 2 * known)))

    def draw_challenge(self, challenge: OpenChallenge, quick: bool) -> Table | None:
        seated, field = [challenge.version, challenge.rival], self._field(quick)
        if not set(seated) <= set(field) or len(field) < self._sides:
            return None
        seated += self._random.sample(self._candidates(seated, field), self._sides - len(seated))
        table = self._table(Lane.CHALLENGES, seated, challenge.sets_left)
        table.challenge = challenge.id
        return table

    def settle(self, table: Table) -> None:
        """Charge what a table really took, in place of what it was expected to."""
        if not table.is_whole:
            return
        usage, matches = table.usage(), table.sets * self._sides
        self._charge(table, [u.seconds - e for u, e in zip(usage, table.expected, strict=True)])
        for bot, used in zip(table.bots, usage, strict=True):
            before = self.paces[bot.id]
            self._sets[bot.id] += table.sets
            self.paces[bot.id] = before._replace(
                match_seconds=(before.match_seconds + used.moving_seconds / matches) / 2,
                slowest_seconds=max(used.slowest_seconds, before.slowest_seconds * 0.8),
            )

    def put_back(self, table: Table, seconds: float) -> None:
        """The version for which a lost table was played waits for its next turn."""
        self._charge(table, [seconds] + [0] * (self._sides - 1))

    def mistrust(self, version: int) -> None:
        """It ran out of time on a shared core, so its next hundred tables or so keep off that."""
        self.paces[version] = self.paces[version]._replace(slowest_seconds=NEVER_QUICK)

    def _field(self, quick: bool) -> list[int]:
        return [version for version in self._players if not quick or self._is_quick(version)]

    def _is_quick(self, version: int) -> bool:
        clock = self._clock
        return (
            clock.move_ms + clock.bank_ms >= ROUGH_CLOCK_MS
            and self.paces[version].slowest_seconds * SLOWER * 1000 <= clock.move_ms
            and self._cost(version) * self._sides <= TABLE_SECONDS / 2
        )

    def _cost(self, version: int) -> float:
        """Of a match, at a full table."""
        pace = self.paces[version]
        return LEAST_MATCH_SECONDS + pace.match_seconds + pace.start_seconds / self._most_sets

    def _new(self, board: Board) -> list[int]:
        typical = median_low(map(self._cost, self._players)) * self._sides**2
        allowance = max(LEAST_NEW_SECONDS, NEW_SETS * typical)
        return [
            version
            for version in self._players
            if (tally := board.tally(version)).sets < MOST_NEW_SETS
            and (tally.margin is None or tally.margin > NEW_UNTIL_MARGIN)
            and self._favoured[version]
            < max(allowance, QUICK_NEW_SECONDS * self._is_quick(version))
        ]

    def _candidates(self, seated: Sequence[int], field: Sequence[int]) -> list[int]:
        """Not the slow, nor those over their share, nor its latest opponents, if others will do."""
        needed, first = self._sides - len(seated), seated[0]
        others = sorted(set(field) - set(seated), key=self._cost)
        affordable = max(SLOWER * self._cost(first), TABLE_SECONDS / self._sides**2)
        others = [v for n, v in enumerate(others) if n < needed or self._cost(v) <= affordable]
        others.sort(key=self._used.__getitem__)
        if others:
            share = self._used[others[len(others) // 2]] + SPARE_SECONDS
            others = [v for n, v in enumerate(others) if n < needed or self._used[v] <= share]
        spare = min(1 + len(others) // 6, len(others) - needed)
        recent = [v for v in dict.fromkeys(reversed(self._met[first])) if v in others][:spare]
        return [version for version in others if version not in recent]

    def _opponents(self, first: int, candidates: list[int], board: Board) -> list[int]:
        """The choice takes the cube of the field's size, so it is made from a short list."""
        self._random.shuffle(candidates)
        rated = [version for version in candidates if version in board.positions]
        if first not in board.positions or len(rated) < self._sides - 1:
            # Too new for the board. Its first opponents are those that are best known.
            candidates.sort(key=lambda version: version not in board.ratings)
            return candidates[: self._sides - 1]
        own = board.strength[board.positions[first]]
        near = sorted(rated[ANY:], key=lambda v: abs(board.strength[board.positions[v]] - own))
        listed = [first, *rated[:ANY], *near[:NEAREST]]
        positions = [board.positions[version] for version in listed]
        strength, among = board.strength[positions], np.ix_(positions, positions)
        chance = np.clip(win_chance(strength[:, None] - strength), 1e-6, 1 - 1e-6)
        fitted = Estimate(strength, chance, board.field.covariance[among])
        needs = Needs(first=[0], cost=np.array([self._cost(version) for version in listed]))
        points = board.field.points[among]
        (table,) = choose_tables(points, self._sides, 1, self._most_sets, needs, fitted)
        return [listed[position] for position in table if position]

    def _table(self, lane: Lane, seated: Sequence[int], most_sets: int) -> Table:
        """Its moves take about `TABLE_SECONDS`, or as long as its starts if that is longer."""
        paces = [self.paces[version] for version in seated]
        room = max(TABLE_SECONDS / self._sides, sum(pace.start_seconds for pace in paces))
        a_match = sum(LEAST_MATCH_SECONDS + pace.match_seconds for pace in paces)
        sets = max(1, min(most_sets, int(room / a_match)))
        expected = [self._sides * (p.start_seconds + sets * p.match_seconds) for p in paces]
        players, quick = [self._players[v] for v in seated], all(map(self._is_quick, seated))
        table = Table(lane, players, sets, quick, expected)
        self._charge(table, table.expected)  # now, or every free core would go to one version
        for version in seated:
            self._met[version].extend(other for other in seated if other != version)
        return table

    def _charge(self, table: Table, seconds: Sequence[float]) -> None:
        """A challenge has a share of its own, and so costs neither side a rated set."""
        if table.lane is Lane.CHALLENGES:
            return
        for position, (bot, own) in enumerate(zip(table.bots, seconds, strict=True)):
            if position == 0 and table.lane is Lane.NEW:
                self._favoured[bot.id] += sum(seconds)
            else:
                self._used[bot.id] += own
