"""Play-offs: when one is due, who sits at it, and the order that it gives. See docs/disputes.md.

A play-off is played after the round or the stage that it decides, and only while its tie exists.
Its matches are in no rating.
"""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, groupby, permutations
from typing import TYPE_CHECKING, NamedTuple

from tournaments.game_points import forfeit_shares
from tournaments.pairings import Tables
from tournaments.points_ranking import ranking_by
from tournaments.round_robin import round_robin
from tournaments.rounds import LEVEL_DIGITS
from tournaments.rulings import Ruling, play_offs
from tournaments.store import Store

if TYPE_CHECKING:
    from tournaments.stage_state import Seated, StageState

Merit = dict[str, float]


class Score(NamedTuple):
    """`points` is 1 for each time that a bot finished above a rival, and a half for level."""

    matches: int
    complete: bool
    points: dict[str, float]
    forfeits: dict[str, int]


class PlayOffs:
    """Those of one stage. With `before`, a method heeds only play-offs of a lower number."""

    def __init__(self, store: Store, state: "StageState") -> None:
        self._store, self._state = store, state
        own = [
            (n, r) for n, r in play_offs(store.state().rulings).items() if r.stage == state.number
        ]
        self.ordered = dict(sorted(own, key=lambda each: (each[1].round or math.inf, each[0])))
        """By number, in the order of play."""

    @cached_property
    def tables(self) -> dict[int, Tables]:
        """Of each play-off that has been drawn, and still counts."""
        bots, found = self._store.bots(), dict[int, Tables]()
        for table in self._store.play_off_tables() if self.ordered else ():
            if table.play_off in self.ordered:
                found.setdefault(table.play_off, []).append(tuple(bots[b].name for b in table.bots))
        return found

    @cached_property
    def scores(self) -> dict[int, Score]:
        return {number: self._score(number) for number in self.tables}

    def placed(self, merit: Merit, before: float = math.inf) -> Merit:
        """The stage's placing, with each play-off's bots rearranged among their own places."""
        for points in self._decided(None, before):
            best = iter(sorted(filter(points.__contains__, merit), key=lambda bot: -points[bot]))
            order = [next(best) if bot in points else bot for bot in merit]
            levels = groupby(order, {bot: (merit[bot], points.get(bot)) for bot in order}.get)
            merit = {
                bot: -math.inf if merit[bot] == -math.inf and bot not in points else -float(level)
                for level, (_, bots) in enumerate(levels)
                for bot in bots
            }
        return merit

    def finish(self, seated: "Seated", before: float = math.inf) -> Merit:
        """What orders each table of a knockout's round: points, and then play-offs."""
        points = self._state.points(seated)
        decided = list(self._decided(self._state.rounds.index(seated) + 1, before))
        if not decided:
            return points
        keys = {
            bot: (round(value, LEVEL_DIGITS), *(each.get(bot, 0) for each in decided))
            for bot, value in points.items()
        }
        level = {key: float(number) for number, key in enumerate(sorted(set(keys.values())))}
        return {bot: level[key] for bot, key in keys.items()}

    def round_of_tie(self, bots: Sequence[str]) -> int | None:
        """The last round of a knockout in which these bots sat at one table."""
        if not self._state.pairing.is_bracket:
            return None
        shared = (n for n in range(len(self._state.rounds), 0, -1) if self._table_of(bots, n))
        return next(shared, None)

    def objection(self, play_off: Ruling, before: float = math.inf) -> str | None:
        """Why there is no such tie to play off, if there is none."""
        bots, state = play_off.bots, self._state
        if absent := [bot for bot in bots if bot not in state.names]:
            return f"{absent[0]} is not in stage {state.number}"
        if play_off.round is not None:
            if not (table := self._table_of(bots, play_off.round)):
                return f"they share no table in round {play_off.round}"
            finish = self.finish(state.rounds[play_off.round - 1], before)
            merit = {bot: round(finish[bot], LEVEL_DIGITS) for bot in table}
            return _unequal(bots, merit, "at their table") or _left_out(bots, merit)
        if state.pairing.is_bracket:
            merit = self.placed(self._exits(), before)
            return _unequal(bots, merit, "in the knockout") or _left_out(bots, merit)
        merit = self.placed(state.pairing.merit(state), before)
        rivals = {
            bot: v for bot, v in merit.items() if bot in bots or bot not in state.stage.against
        }
        return self._separated(bots, before) or _between(bots, rivals) or _left_out(bots, rivals)

    def fillers(self, play_off: Ruling) -> list[str]:
        """Those named in the ruling while they are in the stage, and else the nearest in place."""
        state, bots = self._state, play_off.bots
        if play_off.round is not None:
            return sorted(set(self._table_of(bots, play_off.round)).difference(bots))
        place = {bot: number for number, bot in enumerate(state.pairing.merit(state))}
        others = sorted(
            (bot for bot in place if bot not in bots),
            key=lambda bot: (
                bot not in play_off.fillers,
                min(abs(place[bot] - place[rival]) for rival in bots),
            ),
        )
        return sorted(others[: max(0, state.pairing.size - len(bots))])

    def draw(self, number: int) -> Tables:
        """There are none if its tie has gone. What it decides must be complete."""
        play_off = self.ordered[number]
        if self.objection(play_off, before=number):
            return []
        seated = sorted([*play_off.bots, *self.fillers(play_off)])
        return list(round_robin(seated, self._state.pairing.size))

    def _decided(self, its_round: int | None, before: float) -> Iterator[dict[str, float]]:
        for number, play_off in self.ordered.items():
            if play_off.round == its_round and number < before:
                score = self.scores.get(number)
                if score and score.complete and len(set(score.points.values())) > 1:
                    yield score.points

    def _score(self, number: int) -> Score:
        play_off, bots = self.ordered[number], self._store.bots()
        points, forfeits, matches = dict.fromkeys(play_off.bots, 0.0), Counter[str](), 0
        for _, rows in groupby(self._store.play_off_rows(number), lambda row: row[:3]):
            matches += 1
            places = {
                bots[bot].name: math.inf if forfeit else rank
                for _, _, _, _, bot, rank, forfeit, *_ in rows
                if bots[bot].name in points
            }
            forfeits.update(bot for bot, place in places.items() if place == math.inf)
            for (bot, own), (_, other) in permutations(places.items(), 2):
                points[bot] += 0 if own == math.inf else (own < other) + (own == other) / 2
        due = len(self.tables[number]) * play_off.sets * self._state.pairing.size
        return Score(matches, matches == due, points, dict(forfeits))

    def _table_of(self, bots: Sequence[str], its_round: int) -> tuple[str, ...]:
        rounds = self._state.rounds[its_round - 1 : its_round]
        return next((t for seated in rounds for t in seated.values() if set(bots) <= set(t)), ())

    def _exits(self) -> Merit:
        """A knockout's placing, with bots that went out alike level, whatever their seeds."""
        state, exits = self._state, Merit()
        seed = {bot: number for number, bot in enumerate(state.seeds)}
        for number, seated in enumerate(state.rounds):
            finish = self.finish(seated)
            for table in seated.values():
                order = sorted(table, key=lambda b: (-round(finish[b], LEVEL_DIGITS), seed[b]))
                exits |= {bot: float(number * len(table) - p) for p, bot in enumerate(order)}
        return {bot: exits[bot] for bot in state.pairing.merit(state)}

    def _separated(self, bots: Sequence[str], before: float) -> str | None:
        measure, results = self._state.measure, self._state.results(self._state.rounds)
        ranking = ranking_by(measure, results)
        shares = dict(zip(results.names, forfeit_shares(results), strict=True))
        for one, other in combinations(bots, 2):
            if measure.in_points and shares[one] != shares[other]:
                return f"their shares of forfeits separate {one} and {other}"
            if (gap := ranking.gap(one, other)) and gap.is_clear():
                return f"the results separate {one} and {other}, with 95% confidence"
            for points in self._decided(None, before):
                if one in points and other in points and points[one] != points[other]:
                    return f"an earlier play-off has separated {one} and {other}"
        return None


def _unequal(bots: Sequence[str], merit: Mapping[str, float], where: str) -> str | None:
    best, worst = max(bots, key=merit.__getitem__), min(bots, key=merit.__getitem__)
    return f"{best} did better than {worst} {where}" if merit[best] != merit[worst] else None


def _between(bots: Sequence[str], merit: Mapping[str, float]) -> str | None:
    own = [merit[bot] for bot in bots]
    others = [bot for bot in merit if bot not in bots and min(own) < merit[bot] < max(own)]
    return f"{others[0]} is placed between them, and is not named" if others else None


def _left_out(bots: Sequence[str], merit: Mapping[str, float]) -> str | None:
    own = {merit[bot]: bot for bot in bots}
    others = [bot for bot in merit if bot not in bots and merit[bot] in own]
    return (
        f"{others[0]} is level with {own[merit[others[0]]]}, and is not named" if others else None
    )
