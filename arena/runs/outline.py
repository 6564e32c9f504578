"""What a run will play, in words."""

from collections.abc import Iterator

from arena.text import count
from tournaments.schedule import Outline, Schedule


def outline_lines(game: str, schedule: Schedule, ending: str = "") -> Iterator[str]:
    stages = schedule.outline()
    total = f"{game}: {count(sum(stage.matches for stage in stages), 'match')}"
    if schedule.plan.is_one_round_robin:
        yield f"{total} ({_product(stages[0], schedule.size)}){ending}"
        return
    yield total + ending
    for number, outline in enumerate(stages, 1):
        label = f"Stage {number}, a" if len(stages) > 1 else "A"
        rounds = f" in {count(outline.rounds, 'round')}" if outline.pairing.by_rounds else ""
        yield (
            f"  {label} {outline.pairing.name} of {count(outline.bots, 'bot')}{rounds}: "
            f"{count(outline.matches, 'match')} ({_product(outline, schedule.size)})"
        )


def _product(outline: Outline, size: int) -> str:
    sets = count(outline.pairing.stage.sets, "set")
    return f"{count(outline.tables, 'table')} x {sets} x {size} rotations"
