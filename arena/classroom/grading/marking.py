"""From one student's evidence to a grade. Nothing here knows of any other student."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean, stdev

from arena.checking.checklist import Check
from arena.classroom.grading.assignment import Assignment
from arena.classroom.grading.entrants import Opponents
from arena.classroom.grading.evidence import Block, Evidence, Played, blocks_of
from arena.classroom.grading.rubric import Criterion, Kind, percent
from arena.intake.roster import Entrant
from arena.referee.seat import FaultKind
from arena.text import count, listing
from tournaments.student_t import t_975

UNFINISHED = "Grading stopped before this was measured."
NO_BOT = "There was no bot to run."
NOT_YET = "This has not been marked yet."


@dataclass(frozen=True)
class Mark:
    criterion: Criterion
    finding: str
    share: float | None = None
    """None if it could not be measured."""
    sets: int = 0
    interval: tuple[float, float] | None = None
    wanted: Sequence[Block] = ()
    """What must be played before this mark is final."""
    all_forfeited: bool = False
    awarded: float | None = None
    """Points that follow from no share: the teacher's, or those of a rank."""
    by_teacher: bool = False
    pending: bool = False
    """It waits for the teacher or for a tournament, and meanwhile has no points."""
    doubt: str = ""
    """For the teacher only: it may name classmates."""

    @property
    def points(self) -> float:
        if self.awarded is not None:
            return self.awarded
        return 0.0 if self.share is None else self.criterion.points_for(self.share)

    @property
    def extra_credit(self) -> float:
        within = 0 if self.criterion.extra_credit else self.criterion.points
        return max(0.0, self.points - within)

    @property
    def passed(self) -> bool:
        if self.awarded is not None:
            return self.awarded >= self.criterion.points
        return self.share is not None and self.criterion.is_met_by(self.share)

    @property
    def too_near(self) -> bool:
        """Whether other deals might well have put it on the other side of `at_least`."""
        if self.interval is None or self.all_forfeited or self.by_teacher:
            return False
        return self.interval[0] < self.criterion.at_least <= self.interval[1]


@dataclass(frozen=True)
class Change:
    """A step from the rubric's total to the final mark."""

    kind: str
    """`late`, `change`, `set` or `floor`."""
    title: str
    points: float
    reason: str = ""


@dataclass(frozen=True)
class Grade:
    entrant: Entrant
    marks: Sequence[Mark]
    checks: Sequence[Check] = ()
    matches: dict[str, list[Played]] = field(default_factory=dict)
    """Those that every student plays, by what `against` says."""
    opponent_faults: int = 0
    changes: Sequence[Change] = ()
    called_late: bool | None = None
    """The teacher's word, which overrules the platform's."""
    doubts: Sequence[str] = ()

    @property
    def rubric_points(self) -> float:
        return round(sum(mark.points for mark in self.marks), 2)

    @property
    def points(self) -> float:
        """The final mark."""
        return round(self.rubric_points + sum(change.points for change in self.changes), 2) + 0.0

    @property
    def late(self) -> bool:
        return self.entrant.late if self.called_late is None else self.called_late

    @property
    def unmarked(self) -> list[Mark]:
        """What the final mark still lacks. One that the teacher has set lacks nothing."""
        is_set = any(change.kind == "set" for change in self.changes)
        return [mark for mark in self.marks if mark.pending and not is_set]

    def changed(self, change: Change) -> "Grade":
        return replace(self, changes=[*self.changes, change])

    @property
    def wanted(self) -> list[Block]:
        return list(dict.fromkeys(block for mark in self.marks for block in mark.wanted))


def interval_of(set_scores: Sequence[float]) -> tuple[float, float]:
    """About 95%. A virtual won set and a lost one keep a run of equal scores from seeming sure."""
    padded, mean = [*set_scores, 0.0, 1.0], fmean(set_scores)
    half = t_975(len(padded) - 1) * stdev(padded) / math.sqrt(len(padded))
    centre = fmean(padded)
    return max(0.0, min(mean, centre - half)), min(1.0, max(mean, centre + half))


def stages(sets: int, max_sets: int) -> Iterator[range]:
    """The set numbers that each look adds. The total doubles, as few looks keep errors rare."""
    done = 0
    while done < max_sets:
        total = min(max_sets, 2 * done or sets)
        yield range(done + 1, total + 1)
        done = total


def grade_of(
    assignment: Assignment, opponents: Opponents, entrant: Entrant, evidence: Evidence | None
) -> Grade:
    if evidence is None:
        return Grade(entrant, [_unmeasured(criterion) for criterion in assignment.rubric])
    return _Marker(assignment, opponents, evidence).grade(entrant)


def _unmeasured(criterion: Criterion) -> Mark:
    if criterion.kind.is_measured:
        return Mark(criterion, NO_BOT)
    return Mark(criterion, NOT_YET, pending=True)


class _Marker:
    def __init__(self, assignment: Assignment, opponents: Opponents, evidence: Evidence) -> None:
        self._assignment, self._opponents, self._evidence = assignment, opponents, evidence
        self._used: dict[Block, list[Played]] = {}
        # Faults count only here, or more sets for a close score would be more chances to fail.
        common = range(1, assignment.sets + 1)
        self._common = {against: self._look(against, common) for against in opponents}

    def grade(self, entrant: Entrant) -> Grade:
        marks = [self._mark(criterion) for criterion in self._assignment.rubric]
        theirs = sum(match.opponent_faults for block in self._used.values() for match in block)
        matches = {against: played for against, (played, _) in self._common.items()}
        return Grade(entrant, marks, self._evidence.checks, matches, theirs)

    def _look(self, against: str, sets: range) -> tuple[list[Played], list[Block]]:
        """The matches that have been played, and the blocks that have not."""
        stored, sides = self._evidence.matches, len(self._assignment.settings.game.sides)
        blocks = list(blocks_of(self._opponents[against].first_digest, sets, sides))
        found = {block: stored[block.key] for block in blocks if block.key in stored}
        self._used |= found
        played = [match for block in found.values() for match in block]
        return played, [block for block in blocks if block not in found]

    def _mark(self, criterion: Criterion) -> Mark:
        if not criterion.kind.is_measured:
            return _unmeasured(criterion)
        if criterion.kind is Kind.COMPLIANCE:
            return _compliance(criterion, self._evidence.checks)
        if criterion.against:
            return self._score(criterion, criterion.against.value)
        played = [match for matches, _ in self._common.values() for match in matches]
        if wanted := [block for _, blocks in self._common.values() for block in blocks]:
            return Mark(criterion, UNFINISHED, wanted=wanted)
        return (_clock if criterion.kind is Kind.CLOCK else _faults)(criterion, played)

    def _score(self, criterion: Criterion, against: str) -> Mark:
        if against not in self._opponents:
            return Mark(criterion, "Left out, as this opponent is not here.")
        mark, by_set = Mark(criterion, UNFINISHED), defaultdict(list)
        forfeited = True
        for sets in stages(self._assignment.sets, self._assignment.max_sets):
            played, wanted = self._look(against, sets)
            if wanted:
                return replace(mark, wanted=wanted)
            for match in played:
                by_set[match.set].append(match.score)
                forfeited &= bool(match.faults) and not match.score
            scores = [fmean(rotations) for rotations in by_set.values()]
            share, (low, high) = fmean(scores), interval_of(scores)
            finding = (
                f"It scored {percent(share)} in {count(len(scores), 'set')} "
                f"(95% interval: {percent(low)} to {percent(high)})."
            )
            mark = Mark(criterion, finding, share, len(scores), (low, high), (), forfeited)
            if not mark.too_near and criterion.points_for(low) == criterion.points_for(high):
                break
        return mark


def _compliance(criterion: Criterion, checks: Sequence[Check]) -> Mark:
    if not checks:
        return Mark(criterion, UNFINISHED)
    passed = sum(check.passed is True for check in checks)
    failed = "".join(f" The one that failed is '{c.title}'." for c in checks if c.passed is False)
    return Mark(
        criterion, f"It passed {passed} of {len(checks)} steps.{failed}", passed / len(checks)
    )


def _clock(criterion: Criterion, played: Sequence[Played]) -> Mark:
    """A match lost to another fault shows nothing: a bot that crashes at once is never late."""
    late = sum(FaultKind.TIMEOUT in match.faults for match in played)
    timely = sum(not match.faults for match in played)
    if not late + timely:
        return Mark(criterion, "It finished no match, so its timing is unknown.")
    finding = f"It ran out of time in {late:,} of {count(late + timely, 'match')}."
    if slowest_us := max(match.slowest_us for match in played):
        finding += f" Its slowest move in time took {slowest_us / 1000:,.0f} ms."
    return Mark(criterion, finding, timely / (late + timely))


def _faults(criterion: Criterion, played: Sequence[Played]) -> Mark:
    kinds = Counter(match.faults[0] for match in played if match.faults)
    tally = listing([f"{number:,} {kind}" for kind, number in kinds.most_common()])
    finding = f"It had a fault in {kinds.total():,} of {count(len(played), 'match')}"
    share = 1 - kinds.total() / len(played)
    return Mark(criterion, f"{finding}: {tally}." if kinds else f"{finding}.", share)
