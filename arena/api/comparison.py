"""`arena.compare`: is the new bot better than the old one?"""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Unpack

from arena.api import trust
from arena.api.arguments import Arguments, MatchArguments, StrPath, text_of
from arena.api.terms import table_request
from arena.api.tournament import resumed
from arena.errors import InputError
from arena.execution.hosts import choose_host
from arena.hosting.entries import Entry, find_entries
from arena.options import Given, read_options
from arena.progress import Reporter
from arena.reports.comparison import comparison_text
from arena.runs.comparing import MAX_SETS, TEST_KEYS, fill_table, play_comparison, read_hypotheses
from arena.runs.enrolment import enrolled
from arena.runs.field import Changes
from arena.runs.folder import fresh_folder, secrets_of, writing
from arena.runs.stored_names import under_stored_spellings
from arena.runs.summarising import summarise
from arena.runs.verdict import ComparisonSummary, summarise_trial
from arena.settings.params import with_params
from arena.settings.ranking import BY
from arena.settings.settings import Settings
from arena.spelling import call
from tournaments import plan
from tournaments.sequential import Hypotheses


class CompareArguments(MatchArguments, total=False):
    by: str | None
    margin0: float | None
    margin1: float | None
    elo0: float | None
    elo1: float | None
    alpha: float | None
    beta: float | None
    max_sets: int | None


@dataclass(frozen=True, kw_only=True, repr=False)
class Comparison(ComparisonSummary):
    """The fields of `arena compare --format json`, as attributes. Printed, it is the report."""

    folder: Path = field(repr=False)

    def __repr__(self) -> str:
        return (
            f"<arena.Comparison {self.folder_word}: {self.new} against {self.old}, {self.verdict}>"
        )

    def __str__(self) -> str:
        return comparison_text(self)


def compare(
    game: StrPath | None = None,
    new: StrPath | None = None,
    old: StrPath | None = None,
    **arguments: Unpack[CompareArguments],
) -> Comparison:
    """Play a new bot against an old one until the verdict is clear, as `arena compare` does.

        arena.compare("seep", "v2.py", "v1.py").verdict
        arena.compare(out="runs/v2", max_sets=20_000)    # go on with a stored comparison

    The arguments are the flags: by, elo0, elo1, margin0, margin1, alpha, beta, max_sets, options,
    params, seed, out, jobs, scheduler, on_fault, move_ms, bank_ms, start_ms, memory_mb, sandbox,
    python, mounts and trust_game. `progress` is as for `arena.run`.
    """
    given = Arguments(arguments, CompareArguments)
    named = None if game is None else text_of("game", game)
    read_options([replace(BY, choices=("wins", "margin"))], given.given("by"), "")
    with given.reporting() as reporter:
        if given.out and (named, new, old) == (None, None, None):
            settings, entries = resumed(given.out, given, comparison=True)
        else:
            settings, entries = _named(named, new, old, given, reporter)
        settings, entries = under_stored_spellings(given.out, settings, entries)
        settings = _with_hypotheses(settings, given)
        secrets = secrets_of(given.out, entries or (), named)
        host = choose_host(settings, secrets, given.jobs, given.scheduler)
        with writing(given.out or fresh_folder(settings.game.name)) as stored:
            with enrolled(stored, settings, entries, Changes(), secrets, reporter):
                trial = play_comparison(stored, settings, host, reporter)
            summary = summarise_trial(trial, summarise(stored), settings.game.lowest_wins)
            return Comparison(**vars(summary), folder=stored.folder.absolute())


def not_a_pair() -> InputError:
    return InputError(
        f"Name two bots, the new one first, as in: {call('compare', 'seep', 'v2.py', 'v1.py')}. "
        f"For more, use `{call('run')}`."
    )


def _named(
    game: str | None, new: StrPath | None, old: StrPath | None, given: Arguments, reporter: Reporter
) -> tuple[Settings, list[Entry]]:
    if game is None:
        example = call("compare", "seep", "v2.py", "v1.py")
        raise InputError(f"Name a game and two bots, as in: {example}")
    specs = [text_of(name, bot) for name, bot in (("new", new), ("old", old)) if bot is not None]
    request = table_request(game, specs).overridden(given.request())
    pair = find_entries(request.bots, Path(), reporter.warn)
    if len(pair) != 2 or len(specs) != 2:
        raise not_a_pair()
    request.top.setdefault("sets", Given(MAX_SETS, "max_sets"))
    settings = trust.named_settings(request, 2)
    newer, older = with_params(pair, request.params)
    test = plan.Comparison(newer.name, older.name, Hypotheses())
    entries = fill_table(newer, older, len(settings.game.sides))
    return replace(settings, plan=replace(settings.plan, comparison=test)), entries


def _with_hypotheses(settings: Settings, given: Arguments) -> Settings:
    test = settings.plan.comparison
    assert test is not None
    keys = given.given(*(key.name for key in TEST_KEYS))
    hypotheses = read_hypotheses(keys, test.hypotheses, settings.plan.measure.by)
    test = replace(test, hypotheses=hypotheses)
    return replace(settings, plan=replace(settings.plan, comparison=test))
