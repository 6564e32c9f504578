"""Plays a comparison until its sequential test stops."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import chain, count, islice

from arena.errors import InputError
from arena.execution.hosts import Host
from arena.execution.streaks import NeverStarted
from arena.hosting.entries import Entry
from arena.options import Given, Option, read_options
from arena.progress import Evidence, Reporter
from arena.runs.batches import play_round
from arena.runs.folder import RunFolder
from arena.runs.playing import finish, sitting
from arena.settings.settings import Settings
from arena.spelling import argument, arguments
from tournaments.comparison import PlayedSet, Trial, stored_sets, stored_trial
from tournaments.outcomes import Outcome
from tournaments.sequential import WIDEST_ELO, Hypotheses, MarginHypotheses, estimate
from tournaments.store import Store

MAX_SETS = 10_000
MOST_POINTS = 1_000_000_000
TEST_KEYS = (
    Option("elo0", Hypotheses.elo0, "a lead that is not enough", -WIDEST_ELO, WIDEST_ELO),
    Option("elo1", Hypotheses.elo1, "a lead that is enough", -WIDEST_ELO, WIDEST_ELO),
    Option("alpha", Hypotheses.alpha, "the chance of a wrong 'better'", 0.0001, 0.49),
    Option("beta", Hypotheses.beta, "the chance of a wrong 'not better'", 0.0001, 0.49),
    Option("margin0", None, "points that are not enough", -MOST_POINTS, MOST_POINTS, kind=float),
    Option("margin1", None, "points that are enough", -MOST_POINTS, MOST_POINTS, kind=float),
)


def read_hypotheses(given: Mapping[str, Given], before: Hypotheses, by: str) -> Hypotheses:
    values = vars(before) | read_options(TEST_KEYS, given, "a setting of the test")
    _require_order(values, "elo0", "elo1", arguments(elo0=-20, elo1=0))
    in_points = [key for key in ("margin0", "margin1") if key in given]
    if by == "wins":
        if in_points:
            cure = f"Add {argument('by', 'margin')}, or leave it out."
            raise InputError(f"{argument(in_points[0])} is for a test by margin. {cure}")
        return Hypotheses(**{key: values[key] for key in vars(Hypotheses())})
    if in_points:
        example = arguments(margin0=-2, margin1=0)
        if given.keys() & {"elo0", "elo1"}:
            raise InputError(f"Give the bounds in Elo or in points, not both, as in: {example}")
        if values.get("margin1") is None:
            raise InputError(f"{argument('margin0')} needs {argument('margin1')}: {example}")
        values["margin0"] = values.get("margin0") or 0.0
        _require_order(values, "margin0", "margin1", example)
    return MarginHypotheses(**values)


def _require_order(values: Mapping[str, float], low: str, high: str, example: str) -> None:
    if values[low] >= values[high]:
        raise InputError(
            f"{argument(low)} ({values[low]:g}) must be below {argument(high)} "
            f"({values[high]:g}). Give both, as in: {example}"
        )


def _question(test: Hypotheses) -> str:
    if not isinstance(test, MarginHypotheses):
        return f"{test.elo1:g} Elo, or only by {test.elo0:g}"
    if test.margin1 is None:
        return f"the points that {test.elo1:g} Elo is worth, or only by those of {test.elo0:g}"
    return f"{test.margin1:g} points a match, or only by {test.margin0:g}"


def fill_table(new: Entry, old: Entry, size: int) -> list[Entry]:
    """Copies of the old bot take the other sides, so that equal bots still score a half."""
    names = (name for number in count(2) if (name := f"{old.name}#{number}") != new.name)
    return [new, old, *(replace(old, name=name) for name in islice(names, size - 2))]


def play_comparison(run: RunFolder, settings: Settings, host: Host, reporter: Reporter) -> Trial:
    store, size, most = run.store, len(settings.game.sides), settings.plan.sets
    trial = stored_trial(store)
    assert trial is not None
    pair, test, done = trial.comparison, trial.comparison.hypotheses, len(trial.observations)
    reporter.say(
        f"{settings.game.name}: is {pair.new} ahead of {pair.old} by {_question(test)}? "
        f"Up to {most:,} sets of {size} matches, stored in {run.folder}"
    )

    def evidence() -> Evidence:
        step = trial.step
        elo = estimate(step.counts).elo if step.sets and not trial.bounds else None
        return Evidence(step.sets, elo, step.llr, test.limits)

    if not trial.has_stopped and done < most:
        if done:
            reporter.say(f"Resuming after set {done:,}.")
        with (
            sitting(run, settings, host, reporter) as executor,
            reporter.counting(done * size, most * size, evidence=evidence) as advance,
        ):
            unstarted = NeverStarted(settings.limits.give_up_after)
            played = play_round(store, settings, executor, advance, unstarted)
            trial.follow(store, chain(stored_sets(store), in_order(store, played, done, size)))
    finish(store, reporter)
    return trial


def in_order(
    store: Store, batches: Iterator[list[Outcome]], done: int, size: int
) -> Iterator[PlayedSet]:
    """Stores each set only as the test takes it, so the run ends at one set whatever --jobs is."""
    waiting: dict[int, list[Outcome]] = defaultdict(list)
    seed = store.seeds()[-1]
    for outcome in chain.from_iterable(batches):
        waiting[outcome.key.set].append(outcome)
        while len(waiting[done + 1]) == size:
            outcomes = waiting.pop(done := done + 1)
            with store.transaction():
                store.add_outcomes(outcomes, seed.id)
            yield {each.key: each.sides for each in outcomes}
