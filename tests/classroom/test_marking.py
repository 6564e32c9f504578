import random

import pytest
from assignments import CLOCK, FAULTS, assignment, score
from downloads import canvas

from arena.classroom.gradebook.filling import read_gradebook
from arena.classroom.gradebook.handback import hand_back
from arena.classroom.grading.assignment import read_assignment
from arena.classroom.grading.entrants import find_opponents
from arena.classroom.grading.evidence import Evidence, Played
from arena.classroom.grading.marking import Grade, Mark, grade_of, interval_of
from arena.classroom.grading.rubric import Criterion, Kind
from arena.intake.roster import Entrant

STUDENT = Entrant("canvas", "4001", "Student 01", "student01")


def marked(path, result):
    """`result` gives the score and the faults of a match, from its set's number."""
    task, evidence = read_assignment(path), Evidence("")
    opponents = find_opponents(task, print)
    while wanted := (grade := grade_of(task, opponents, STUDENT, evidence)).wanted:
        for block in wanted:
            played = [Played(n, block.rotation, *result(n), 0, 0, "") for n in block.sets]
            evidence.matches[block.key] = played
    return grade.marks


def test_more_sets_stop_once_the_points_are_sure(here):
    (mark,) = marked(assignment(score("random", 0.7), max_sets=200), lambda n: (1, []))
    assert (mark.sets, mark.points, mark.too_near) == (16, 6, False)


def test_further_sets_are_no_further_chance_of_a_fault(here):
    path = assignment(score("random", 0.5), FAULTS, max_sets=8)
    close, faults = marked(path, lambda n: (0, ["crash"]) if n == 3 else (0.5, []))
    assert (close.sets, faults.points) == (8, 3)


@pytest.mark.parametrize(
    ("faults", "share"),
    [([[], ["timeout"]], 0.5), ([[], ["illegal"]], 1), ([["crash"], ["crash"]], None)],
)
def test_the_clock_counts_only_matches_that_show_it(here, faults, share):
    (mark,) = marked(assignment(CLOCK), lambda n: (0, faults[n - 1]))
    assert mark.share == share


@pytest.mark.parametrize("chance", [0.5, 0.8, 0.97])
def test_the_interval_covers_the_true_score(chance):
    draw = random.Random(1).random
    samples = ([((draw() < chance) + (draw() < chance)) / 2 for _ in range(25)] for _ in range(400))
    assert sum(low <= chance <= high for low, high in map(interval_of, samples)) >= 0.93 * 400


def test_a_filled_gradebook_is_never_overwritten(here):
    book = read_gradebook(canvas(here, [])[1], "Seep bot")

    def filled(share):
        grade = Grade(STUDENT, [Mark(Criterion(Kind.FAULTS, "", 1), "", share)])
        return hand_back(book, [grade], 1, here)[0].name

    names = [filled(share) for share in (0, 0, 1)]
    assert names == ["canvas-filled.csv", "canvas-filled.csv", "canvas-filled-2.csv"]
