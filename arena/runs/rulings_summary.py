"""What a run's summary says of its disputes. See docs/formats.md."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from arena.runs.summary import Disqualified, Pause, PlayOff, RunSummary
from tournaments.rulings import disqualified, play_offs
from tournaments.schedule import Schedule
from tournaments.stage_state import StageState
from tournaments.store import Store


def with_rulings(summary: RunSummary, store: Store, schedule: Schedule) -> RunSummary:
    state = store.state()
    out = [Disqualified(name, r.reason) for name, r in disqualified(state.rulings).items()]
    summary = replace(summary, disqualified=out)
    if state.paused_after is None and not play_offs(state.rulings):
        return summary
    states = list(schedule.begun())
    summary = replace(
        summary,
        play_offs=[p for p in _play_offs(store, states) if summary.stage in (None, p.stage)],
        paused=_pause(states[-1]) if state.paused_after else None,
    )
    if summary.stages is None:
        return _played_off(summary, states[(summary.stage or 1) - 1])
    stages = list(summary.stages)
    for number, each in enumerate(states):
        if alone := stages[number].alone:
            alone = _played_off(alone, each)
            stages[number] = replace(stages[number], alone=alone, standings=alone.standings)
    return replace(summary, stages=stages)


def _played_off(summary: RunSummary, state: StageState) -> RunSummary:
    """One stage's table in the order that its play-offs give. No rating changes."""
    rows, own = {row.bot: row for row in summary.standings}, state.play_offs
    if state.pairing.is_bracket or any(row.pool == 2 for row in rows.values()):
        return summary  # its ranks are not its placing
    if (summary.by or "wins") != summary.played_by:
        return summary  # the tie was under another measure
    by_rating = {bot: -float(row.rank or "inf") for bot, row in rows.items()}
    if (merit := own.placed(by_rating)) is by_rating:
        return summary
    still_next = {bot for bot, _ in set(pairwise(rows)) & set(pairwise(merit))}
    standings = []
    for bot, value in merit.items():
        rank = 1 + sum(other > value for other in merit.values())
        row = replace(rows[bot], rank=rank if value > -float("inf") else None)
        standings.append(row if bot in still_next else replace(row, separated=None, more_sets=None))
    timing = {row.bot: row for row in summary.timing}
    return replace(summary, standings=standings, timing=[timing[bot] for bot in merit])


def _play_offs(store: Store, states: Sequence[StageState]) -> Iterator[PlayOff]:
    run_state, stored = store.state(), store.play_off_tables()
    for number, ruling in play_offs(run_state.rulings).items():
        own = states[ruling.stage - 1].play_offs if ruling.stage <= len(states) else None
        score = own.scores.get(number) if own else None
        points = score.points if score else dict.fromkeys(ruling.bots, 0.0)
        if score and score.complete:
            status = "decided" if len(set(points.values())) > 1 else "level"
        else:
            settled_up_to = len(states) - (not run_state.is_at_rest)
            status = "lapsed" if not score and ruling.stage <= settled_up_to else "unfinished"
        bots = sorted(points, key=lambda bot: -points[bot])
        seated = {bot for table in own.tables.get(number, ()) for bot in table} if own else set()
        yield PlayOff(
            play_off=number,
            stage=ruling.stage,
            round=ruling.round,
            sets=ruling.sets,
            reason=ruling.reason,
            status=status,
            bots=bots,
            points=[points[bot] for bot in bots],
            forfeits=[score.forfeits.get(bot, 0) if score else 0 for bot in bots],
            fillers=sorted(seated.difference(bots)),
            tables=[table.id for table in stored if table.play_off == number],
            matches=score.matches if score else 0,
        )


def _pause(state: StageState) -> Pause:
    going_on, merit = state.qualifiers(), state.merit
    level = [b for b in merit if merit[b] == merit[going_on[-1]] and b not in state.stage.against]
    return Pause(state.number, going_on, level if set(level).difference(going_on) else [])
