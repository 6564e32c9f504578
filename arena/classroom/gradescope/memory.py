"""What fits in the container's memory. It may show many cores, but running out scores 0."""

from arena.classroom.grading.assignment import Assignment

# Allowances, in MB, for what no limit bounds.
ARENA_MB = 100
REFEREE_MB = 50
OPPONENT_MB = 40


def tables_at_once(assignment: Assignment) -> int:
    """Even if every bot uses all that its limit allows."""
    settings = assignment.settings
    table = REFEREE_MB + settings.game.players * settings.limits.memory_mb
    return max(1, (assignment.autograder.memory_mb - ARENA_MB) // table)


def room_for_a_bot(assignment: Assignment) -> int:
    """For each of the student's seats at a single table, beside opponents of a usual size."""
    game = assignment.settings.game
    own = game.players // len(game.sides)
    others = ARENA_MB + REFEREE_MB + (game.players - own) * OPPONENT_MB
    return max(0, assignment.autograder.memory_mb - others) // own
