"""Points by a student's place among classmates in a finished tournament."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from arena.classroom.grading.assignment import Assignment
from arena.classroom.grading.entrants import Candidate, Warn
from arena.classroom.grading.final_marks import some_of
from arena.classroom.grading.marking import NO_BOT, Mark
from arena.classroom.grading.rubric import Criterion
from arena.errors import InputError
from arena.runs.folder import reading
from arena.runs.summarising import summarise
from arena.runs.summary import RunSummary
from arena.spelling import argument
from tournaments.store import Bot

CLEAR_LEAD = 0.975  # the chance of being stronger from which the standings call two bots separated


def rank_marks(
    assignment: Assignment, candidates: Sequence[Candidate], warn: Warn
) -> dict[int, dict[str, Mark]]:
    """By position in the rubric, then by the student's folder."""
    marks = {}
    for number, criterion in enumerate(assignment.rubric):
        if criterion.run is None:
            continue
        if (folder := criterion.run.value).exists():
            marks[number] = _tournament(assignment, criterion, candidates, warn).marks(candidates)
        else:
            warn(f"{criterion.run.place}: there is no {folder}, so nobody has points by rank yet.")
    return marks


@dataclass(frozen=True)
class _Tournament:
    criterion: Criterion
    summary: RunSummary
    bots: Mapping[str, Bot]
    """The run's bot of each student who has one, by the student's folder."""

    def marks(self, candidates: Sequence[Candidate]) -> dict[str, Mark]:
        placed = self._placed()
        return {
            c.entrant.bot: self._without_place(c, c.entrant.bot in placed) or placed[c.entrant.bot]
            for c in candidates
        }

    def _without_place(self, candidate: Candidate, is_ranked: bool) -> Mark | None:
        bot, entry = self.bots.get(candidate.entrant.bot), candidate.entry
        if bot is None and entry is None:
            return Mark(self.criterion, NO_BOT)
        if bot is None:
            finding, cure = "This bot was not in the tournament.", "Add it to the run"
        elif entry is None or bot.digest != entry.digest:
            finding = "The tournament was played with other files than those graded."
            cure = f"Play them, with {argument('replace', [bot.name])}"
        elif not is_ranked:
            finding, cure = "The tournament gave this bot no rank.", "Give it matches"
        else:
            return None
        doubt = f"{finding} {cure}, or give the item's points in {argument('adjust')}."
        return Mark(self.criterion, finding, pending=True, doubt=doubt)

    def _placed(self) -> dict[str, Mark]:
        """Those who tie share the points of the places that they take up."""
        by_name = {row.bot: row.rank for row in self.summary.standings}
        ranks = {who: rank for who, bot in self.bots.items() if (rank := by_name.get(bot.name))}
        places = {}
        for student, rank in ranks.items():
            above = sum(other < rank for other in ranks.values())
            places[student] = range(above + 1, 1 + sum(other <= rank for other in ranks.values()))
        worth = {
            student: [self.criterion.points_at(place, len(ranks)) for place in own]
            for student, own in places.items()
        }
        clear = {
            (meeting.bot, meeting.opponent)
            for meeting in self.summary.head_to_head
            if (meeting.chance_stronger or 0) > CLEAR_LEAD
        }

        def could_swap(one: str, other: str) -> bool:
            pair = tuple(self.bots[who].name for who in sorted((one, other), key=ranks.__getitem__))
            return one != other and len({*worth[one], *worth[other]}) > 1 and pair not in clear

        marks = {}
        for student, own in places.items():
            finding = f"It came {'joint ' * (len(own) > 1)}{_ordinal(own[0])} of {len(ranks):,}."
            rivals = [other for other in ranks if could_swap(student, other)]
            doubt = f"The tournament does not separate it from {some_of(rivals)}." * bool(rivals)
            awarded = round(fmean(worth[student]), 2)
            marks[student] = Mark(self.criterion, finding, awarded=awarded, doubt=doubt)
        return marks


def _tournament(
    assignment: Assignment, criterion: Criterion, candidates: Sequence[Candidate], warn: Warn
) -> _Tournament:
    assert criterion.run is not None
    folder, place, game = criterion.run.value, criterion.run.place, assignment.settings.game.name
    try:
        with reading(folder) as run:
            summary, entered = summarise(run), run.store.active_bots()
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    if summary.game != game:
        raise InputError(f"{place}: {folder} is a run of {summary.game}. Name one of {game}.")
    if summary.digest is None:
        raise InputError(f"{place}: {folder} is not finished. Repeat the command that began it.")
    bots = _bots_of(candidates, entered)
    if not bots:
        raise InputError(f"{place}: none of these students is in {folder}. Name the class's run.")
    names = {bot.name for bot in bots.values()}
    pools = {row.pool for row in summary.standings if row.bot in names and row.pool}
    if len(pools) > 1 and summary.stages is None:
        raise InputError(f"{place}: in {folder}, some students never met. Play a round robin.")
    if others := sorted(entered.keys() - names):
        warn(f"{folder}: places count these students only, and so leave out {some_of(others)}.")
    return _Tournament(criterion, summary, bots)


def _bots_of(candidates: Sequence[Candidate], entered: Mapping[str, Bot]) -> dict[str, Bot]:
    """By the name that `arena run` gives the folder; else by files that nobody else has."""
    bots = {}
    names = Counter(_name_in_a_run(candidate) for candidate in candidates)
    for candidate in candidates:
        if (name := _name_in_a_run(candidate)) in entered and names[name] == 1:
            bots[candidate.entrant.bot] = entered[name]
    unclaimed = [bot for name, bot in entered.items() if names[name] != 1]
    owners = Counter(candidate.entry.digest for candidate in candidates if candidate.entry)
    for student, entry in ((c.entrant.bot, c.entry) for c in candidates):
        if entry and student not in bots and owners[entry.digest] == 1:
            alike = [bot for bot in unclaimed if bot.digest == entry.digest]
            if len(alike) == 1:
                bots[student] = alike[0]
    return bots


def _name_in_a_run(candidate: Candidate) -> str:
    if candidate.entry is None:
        return candidate.entrant.bot
    origin = candidate.entry.snapshot.origin
    return origin.name if origin.is_dir() else origin.stem


def _ordinal(number: int) -> str:
    ending = "th" if 10 < number % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"
