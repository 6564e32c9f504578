"""A run's overall placing, from the standings of its stages. No rating pools two stages."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise

from tournaments.rounds import LEVEL_DIGITS
from tournaments.stage_state import StageState
from tournaments.standings import Meeting, Standing

RATED = ("rating", "low", "high", "bound", "pool", "separated", "more_sets", "points")


@dataclass(frozen=True, kw_only=True)
class Placing(Standing):
    stage: int | None
    """The last that the bot reached. None for a gauntlet's opponent whose stage has not begun."""


@dataclass(frozen=True)
class TableResult:
    table: int
    bots: list[str]
    """In the order of their points there, then of any play-off, and then of their seeds."""
    points: list[float]
    by_seed: bool = field(default=False, repr=False)
    """Whether it took the seeds to order them."""
    by_play_off: bool = field(default=False, repr=False)


@dataclass(frozen=True)
class RoundResult:
    round: int
    finished: bool
    tables: list[TableResult]
    byes: list[str]


def overall_standings(
    totals: Sequence[Standing], states: Sequence[StageState], rated: Sequence[Sequence[Standing]]
) -> list[Placing]:
    """By the stage reached, then the place in it. Counts are `totals`; ratings are that stage's."""
    unplaced = {row.bot: Placing(**vars(row), stage=None) for row in totals}
    placed: list[Placing] = []
    pools: dict[tuple[int, int], int] = {}
    for state in reversed(states):
        own = {row.bot: row for row in rated[state.number - 1]}
        merit = {bot: value for bot, value in state.merit.items() if bot in unplaced}
        compared, above = {bot for bot, _ in set(pairwise(own)) & set(pairwise(merit))}, len(placed)
        for bot, value in merit.items():
            row = replace(unplaced.pop(bot), **{key: getattr(own[bot], key) for key in RATED})
            rank = above + 1 + sum(other > value for other in merit.values())
            row = replace(row, stage=state.number, rank=rank if value > -math.inf else None)
            if row.pool:
                row = replace(row, pool=pools.setdefault((state.number, row.pool), len(pools) + 1))
            placed.append(row if bot in compared else replace(row, separated=None, more_sets=None))
    return [*placed, *unplaced.values()]


def overall_meetings(by_stage: Iterable[Iterable[Meeting]], order: Sequence[str]) -> list[Meeting]:
    """Results are summed. The chance is from the last stage that gives one."""
    merged: dict[tuple[int, int], Meeting] = {}
    place = {bot: number for number, bot in enumerate(order)}
    for meeting in chain.from_iterable(by_stage):
        pair, chance = (place[meeting.bot], place[meeting.opponent]), meeting.chance_stronger
        if before := merged.get(pair):
            meeting = replace(
                meeting,
                wins=before.wins + meeting.wins,
                draws=before.draws + meeting.draws,
                losses=before.losses + meeting.losses,
                chance_stronger=before.chance_stronger if chance is None else chance,
            )
        merged[pair] = meeting
    return [merged[pair] for pair in sorted(merged)]


def round_result(state: StageState, number: int) -> RoundResult:
    seated = state.rounds[number - 1]
    points = {bot: round(value, LEVEL_DIGITS) for bot, value in state.points(seated).items()}
    seed = {bot: place for place, bot in enumerate(state.seeds)}
    level = {bot: round(v, LEVEL_DIGITS) for bot, v in state.play_offs.finish(seated).items()}
    tables = []
    for table, bots in seated.items():
        finish = sorted(bots, key=lambda bot: (-level[bot], seed[bot]))
        levels, own = len({level[bot] for bot in bots}), [points[bot] for bot in finish]
        tables.append(TableResult(table, finish, own, levels < len(bots), levels > len(set(own))))
    return RoundResult(number, state.is_complete(seated), tables, state.pairing.byes(state, number))
