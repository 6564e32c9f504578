"""What a run will play, in words."""

from collections.abc import Iterator

from arena.text import count
from tournaments.schedule import Outline, Schedule


def outline_lines(game: str, schedule: Schedule, ending: str = "") -> Iterator[str]:
    stages = schedule.outline()
    at_most = "at most " * any(stage.budget and not stage.budget.stopped for stage in stages)
    total = f"{game}: {at_most}{count(sum(stage.matches for stage in stages), 'match')}"
    if schedule.plan.is_one_round_robin:
        yield f"{total} ({_product(stages[0], schedule.size)}){ending}"
        return
    yield total + ending
    for number, outline in enumerate(stages, 1):
        noun, budget = outline.pairing.noun(), outline.budget
        label = f"Stage {number}, {noun}" if len(stages) > 1 else noun.capitalize()
        aim = f" in {count(outline.rounds, 'round')}" if outline.pairing.by_rounds else ""
        matches = f"{count(outline.matches, 'match')} ({_product(outline, schedule.size)})"
        if budget:
            aim = f", for {places(budget.top)}"
            matches = "at most " * (not budget.stopped) + matches
            matches += f", and at least {budget.least_matches:,} for each bot"
        yield f"  {label} of {count(outline.bots, 'bot')}{aim}: {matches}"


def places(top: int | None) -> str:
    return {None: "the whole order", 1: "first place"}.get(top, f"the first {top} places")


def _product(outline: Outline, size: int) -> str:
    sets = count(outline.pairing.stage.sets, "set")
    return f"{count(outline.tables, 'table')} x {sets} x {size} rotations"
