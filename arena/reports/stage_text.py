"""The words and rows that describe a stage."""

from collections.abc import Iterator, Sequence

from arena.runs.outline import places
from arena.runs.summary import StageSummary
from arena.text import count, listing
from tournaments.pairings import Budget
from tournaments.placing import Placing

MOST_NAMES = 16
BRACKET_HEADERS = ("Round", "Table", "Bots and their points")
CIRCLE_WARNING = (
    "Warning: no ratings explain these results, as when bots beat each other in a circle. "
    "The places then depend on who met whom: play a round robin instead."
)


def stage_title(stage: StageSummary, alone: bool) -> str:
    label = stage.pairing.capitalize() if alone else f"Stage {stage.stage}, {stage.pairing}"
    parts = [count(stage.bots, "bot"), f"{count(stage.sets, 'set')} a table"]
    if stage.rounds:
        parts.insert(1, count(len(stage.rounds) if stage.budget else stage.planned_rounds, "round"))
    if not stage.standings:
        parts.append("not begun")
    elif stage.matches < stage.planned:
        at_most = "at most " * bool(stage.budget)
        parts.append(f"{stage.matches:,} of {at_most}{stage.planned:,} matches played")
    return f"{label}: {', '.join(parts)}"


def stage_notes(stage: StageSummary) -> Iterator[str]:
    if stage.budget:
        yield from _budget_notes(stage, stage.budget)
    if stage.against:
        yield f"The fixed opponents: {_some(stage.against)}."
    if stage.advanced:
        yield f"On to stage {stage.stage + 1}: {_some(stage.advanced)}."
    if stage.cut_by_lot:
        yield "The last place to go on was tied, and went by lot, from the run's seed."
    if stage.is_bracket and any(
        table.by_seed for played in stage.rounds if played.finished for table in played.tables
    ):
        seeds = "the run's seed drew by lot" if stage.stage == 1 else "the stage before gave"
        yield f"Bots level on points are in the order of their seeds, which {seeds}."


def bracket_rows(stage: StageSummary) -> Iterator[list[str]]:
    for played in stage.rounds:
        number = str(played.round)
        for table in played.tables:
            finish = zip(table.bots, table.points, strict=True)
            result = ", ".join(f"{bot} {round(points, 2):z.10g}" for bot, points in finish)
            result += " (played off)" * table.by_play_off
            yield [number, f"t{table.table}", result + " (so far)" * (not played.finished)]
        if played.byes:
            yield [number, "bye", _some(played.byes)]


def reached(row: Placing, stages: Sequence[StageSummary]) -> str:
    """How far a bot of the overall standings came."""
    if row.stage is None:
        return ""
    stage = stages[row.stage - 1]
    parts = [f"stage {row.stage}"] * (len(stages) > 1)
    if stage.is_bracket:
        last = max(
            played.round
            for played in stage.rounds
            if row.bot in played.byes or any(row.bot in t.bots for t in played.tables)
        )
        parts.append("final" if last == stage.planned_rounds else f"round {last}")
    return ", ".join(parts + ["as an opponent"] * (row.bot in stage.against))


def placing_rule(stages: Sequence[StageSummary]) -> str:
    rules = ["the stage reached"] * (len(stages) > 1)
    if all(stage.is_bracket for stage in stages):
        return f"Places go by {', '.join([*rules, 'the round reached'])}, then the last table."
    if rules:
        return "Places go by the stage reached, then the place in it. Each stage is rated alone."
    return "The pools never met, so places go by each bot's results against its own opponents."


def _budget_notes(stage: StageSummary, budget: Budget) -> Iterator[str]:
    aim, limit = places(budget.top), count(budget.matches, "match")
    if budget.stopped == "settled":
        yield f"It settled {aim}, and so stopped after {stage.matches:,} of its {limit}."
    elif budget.stopped:
        cure = "" if stage.advanced else " A larger budget extends it."
        yield f"It stopped at its budget of {limit}, before it had settled {aim}.{cure}"
    else:
        yield f"It stops at its budget of {limit}, or when it has settled {aim}."
    if budget.defies_ratings:
        yield CIRCLE_WARNING
    if budget.level:
        pairs = [" with ".join(pair) for pair in budget.level]
        yield f"Level, so that their order means little: {_some(pairs)}."
    if budget.top and stage.standings:
        yield f"Lower places are rough: a bot may have as few as {budget.least_matches:,} matches."
    if stage.standings:
        yield "Bots met different opponents, so compare their ratings, not their wins."


def _some(names: Sequence[str]) -> str:
    more = names[MOST_NAMES:]
    return listing([*names[:MOST_NAMES], *[f"{len(more)} more"] * bool(more)])
