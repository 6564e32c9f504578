"""Who plays whom: the real matchmaker and ratings, with simulated results and times."""

from collections import Counter, defaultdict
from random import Random

import numpy as np
import pytest
from contests import QUICK, at_rest, contest_file, enter, simulated_set, store_and_rate

from arena.contest.matchmaker import Matchmaker
from arena.contest.pacing import LaneTimes
from arena.contest.table import WEIGHTS, Lane
from arena.contest.trial import Pace
from tournaments.outcomes import Outcome, SideOutcome

SLOW = Pace(5, 0.3, 0.05)


class Simulation:
    def __init__(self, contest, live):
        self.contest, self.live, self.random = contest, live, np.random.default_rng(0)
        self.matchmaker = Matchmaker(live.sides, 10, live.settings.clock, Random(0))
        self.elo, self.paces, self.unrated = {}, {}, []

    def enter(self, name, elo=0, pace=QUICK, checked_as=None):
        version = enter(self.contest, self.live, name, checked_as or pace)
        self.elo[version], self.paces[version] = elo, pace
        self.matchmaker.take_roster(self.live.roster)
        return version

    def play(self, lane, quick=False):
        if not (table := self.matchmaker.draw(lane, self.live.board, quick)):
            return None
        paces = [self.paces[bot.id] for bot in table.bots]
        sides = [
            SideOutcome(bot.id, 1, False, 0, 1, p.match_seconds * 1e6, p.slowest_seconds * 1e6, {})
            for bot, p in zip(table.bots, paces, strict=True)
        ]
        table.rotations = [[Outcome(None, sides, b"")] * table.sets] * len(paces)
        table.seconds = len(paces) * sum(
            p.start_seconds + table.sets * p.match_seconds for p in paces
        )
        self.matchmaker.settle(table)
        self.unrated += (
            simulated_set(table.players, self.elo, self.random) for _ in range(table.sets)
        )
        if len(self.unrated) > 40 or lane is Lane.NEW:
            store_and_rate(self.live, self.unrated)
            self.unrated = []
        return table


@pytest.fixture
def ladder(here, request):
    contest_file(**getattr(request, "param", {}))
    with at_rest() as both:
        yield Simulation(*both)


@pytest.mark.parametrize("ladder", [{}, {"game": "swoop", "players": 4}], indirect=True)
def test_nobody_starves_and_opponents_vary_but_are_mostly_near(ladder):
    for n in range(16):
        ladder.enter(f"p{n}", elo=60 * n)
    tables = [ladder.play(Lane.REGULAR) for _ in range(160)]
    met, gaps = defaultdict(set), []
    for table in tables[60:]:
        assert len({player.entrant for player in table.players}) == ladder.live.sides
        gaps += [abs(ladder.elo[table.bots[0].id] - ladder.elo[bot.id]) for bot in table.bots[1:]]
        for bot in table.bots:
            met[bot.id] |= {other.id for other in table.bots if other != bot}
    assert len(met) == 16 and min(map(len, met.values())) >= 3
    assert np.mean(gaps) < 300  # at random it is 340


def test_a_new_version_goes_first_until_it_is_well_known_and_never_meets_the_old(ladder):
    for n in range(8):
        old = ladder.enter(f"p{n}", elo=30 * n)
    while ladder.play(Lane.NEW):
        pass
    new, tables = ladder.enter("p7", elo=100), []
    while table := ladder.play(Lane.NEW):
        tables.append([bot.id for bot in table.bots])
    assert tables[0][0] == new and old not in {version for table in tables for version in table}
    assert ladder.live.board.tally(new).margin <= 45
    assert len({table[1] for table in tables if table[0] == new}) >= 4


def test_a_slow_bot_gets_its_share_of_the_time_and_no_quick_table(ladder):
    for n in range(3):
        ladder.enter(f"p{n}", pace=Pace(0.05, 0.002, 0.05))
    slow = ladder.enter("slow", pace=SLOW, checked_as=QUICK)
    seconds, sets = Counter(), Counter()
    for _ in range(200):
        table = ladder.play(Lane.REGULAR)
        for bot, used in zip(table.bots, table.usage(), strict=True):
            seconds[bot.id] += used.seconds
            sets[bot.id] += table.sets
    assert seconds[slow] / seconds.total() == pytest.approx(0.25, abs=0.06)
    assert 5 < sets[slow] < min(sets[version] for version in (1, 2, 3)) / 20
    newcomer = ladder.enter("new")
    for lane, quick in [(Lane.REGULAR, True), (Lane.NEW, False)] * 10:
        ids = [bot.id for bot in table.bots] if (table := ladder.play(lane, quick)) else [0]
        assert slow not in ids or (not quick and ids[0] != newcomer)


@pytest.mark.parametrize("ladder", [{"game": "swoop", "players": 4}], indirect=True)
def test_each_set_has_new_cards_and_puts_every_bot_in_every_seat(ladder):
    for n in range(4):
        assert ladder.play(Lane.REGULAR) is None
        ladder.enter(f"p{n}")
    seeds = []
    for _ in range(3):
        (table := ladder.play(Lane.REGULAR)).deal(ladder.live.settings)
        for rotations in zip(*(batch.fixtures for batch in table.unsent), strict=True):
            seeds += {fixture.seed for fixture in rotations}
            seated = {(seat, bot.id) for each in rotations for seat, bot in enumerate(each.bots)}
            assert len(seated) == 16
    assert len(set(seeds)) == len(seeds) >= 6


def test_kinds_of_work_that_all_wait_share_the_time_by_their_weights():
    times, turns = LaneTimes(), Counter()
    for _ in range(1100):
        times.add(lane := times.in_order(WEIGHTS, [])[0], 1)
        turns[lane] += 1
    assert turns == pytest.approx({lane: 100 * WEIGHTS[lane] for lane in Lane}, abs=10)
