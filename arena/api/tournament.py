"""`arena.run`: from settings to a rating table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Unpack, overload

from arena.api import trust
from arena.api.arguments import Arguments, MatchArguments, StrPath, text_of, texts_of
from arena.api.stored_run import Run, run_in
from arena.api.terms import tournament_request
from arena.errors import InputError
from arena.execution.hosts import ThisMachine, choose_host
from arena.hosting.entries import Entry
from arena.hosting.sandbox.choice import choose_sandbox
from arena.options import Option
from arena.progress import Reporter
from arena.runs.dry_run import Forecast as Forecast
from arena.runs.dry_run import forecast
from arena.runs.enrolment import check_field, enrolled, require_kind
from arena.runs.field import NAMING, Changes
from arena.runs.folder import fresh_folder, reading, secrets_of, state_at, writing
from arena.runs.opponents import find_field
from arena.runs.playing import play_remaining
from arena.runs.stored_names import under_stored_spellings
from arena.runs.summarising import checked_anchor
from arena.settings.params import with_params
from arena.settings.settings import Settings
from arena.settings.stages import MOST_STAGES, STAGE_KEYS
from arena.spelling import argument, call
from arena.text import count, listing, printable

Bots = StrPath | Iterable[StrPath]
LONGEST_REASON = 500


class RunArguments(MatchArguments, total=False):
    sets: int | None
    cards: str | None
    by: str | None
    pairing: str | None
    rounds: int | None
    matches: int | None
    top: int | None
    against: Sequence[StrPath] | None
    replace: Sequence[str] | None
    withdraw: Sequence[str] | None
    rejudge: Sequence[str] | None
    disqualify: Sequence[str] | None
    reinstate: Sequence[str] | None
    play_off: Sequence[str] | None
    play_off_sets: int | None
    reason: str | None
    until_stage: int | None
    anchor: str | None


@overload
def run(
    game: StrPath | None = None,
    bots: Bots = (),
    *,
    dry_run: Literal[False] = False,
    **arguments: Unpack[RunArguments],
) -> Run: ...
@overload
def run(
    game: StrPath, bots: Bots = (), *, dry_run: Literal[True], **arguments: Unpack[RunArguments]
) -> Forecast: ...
def run(
    game: StrPath | None = None,
    bots: Bots = (),
    *,
    dry_run: bool = False,
    **arguments: Unpack[RunArguments],
) -> Run | Forecast:
    """Play a tournament, as `arena run` does.

        arena.run("seep", ["greedy", "a=mybot.py"], sets=50, params={"a": {"keep": 0.3}})
        arena.run("contest.toml", out="runs/final", progress=True)
        arena.run(out="runs/final")    # go on with a stored run

    The arguments are the flags: sets, cards, by, pairing, rounds, matches, top, against, options,
    params, seed, out, jobs, scheduler, on_fault, move_ms, bank_ms, start_ms, memory_mb, sandbox,
    python, mounts, replace, withdraw, rejudge, disqualify, reinstate, play_off, play_off_sets,
    reason, until_stage, anchor, trust_game and dry_run. `progress` is a function to call with each
    `Notice` and `Progress`, or True to print them.
    """
    given = Arguments({**arguments, "dry_run": dry_run}, RunArguments, "dry_run")
    named = None if game is None else text_of("game", game)
    changes = _changes(given)
    with given.reporting() as reporter:
        settings, entries = _settings_and_field(named, bots, given, changes, reporter)
        settings, entries = under_stored_spellings(given.out, settings, entries)
        secrets = secrets_of(given.out, entries or (), named)
        until_stage = _until_stage(given, len(settings.plan.stages))
        if given.switch("dry_run"):
            return _estimate(settings, entries or [], secrets, given, reporter)
        host = choose_host(settings, secrets, given.jobs, given.scheduler)
        with writing(given.out or fresh_folder(settings.game.name)) as stored:
            with enrolled(stored, settings, entries, changes, secrets, reporter, until_stage):
                play_remaining(stored, settings, host, reporter, until_stage)
            return run_in(stored, given.text("anchor"))


def resumed(out: Path, given: Arguments, comparison: bool) -> tuple[Settings, list[Entry] | None]:
    """A stored run's settings. Its bots are listed only if the call gives them parameters."""
    request = given.request()
    with reading(out) as stored:
        require_kind(stored, comparison)
        back = [] if comparison else given.texts("reinstate")
        checked_anchor(given.text("anchor"), [*stored.store.active_bots(), *back])
        settings = trust.resumed_settings(stored, request, given.trust_game)
        if not request.params:
            return settings, None
        entries = [stored.entry(bot) for bot in stored.store.active_bots().values()]
        return settings, with_params(entries, request.params)


def _changes(given: Arguments) -> Changes:
    sets = next(replace(key, name="play_off_sets") for key in STAGE_KEYS if key.name == "sets")
    changes = Changes(
        **{key: given.texts(key) for key in NAMING},
        play_off_sets=_number(given, sets),
        reason=printable(" ".join((given.text("reason") or "").split())) or None,
    )
    rulings = [key for key in NAMING if key not in ("replace", "withdraw")]
    if changes.reason and not changes.named.keys() & rulings:
        keys = listing([argument(key) for key in rulings], "or")
        raise InputError(f"{argument('reason')} is for a ruling. Give it with {keys}.")
    if len(changes.reason or "") > LONGEST_REASON:
        raise InputError(
            f"{argument('reason')} takes up to {LONGEST_REASON} characters. Shorten it."
        )
    if changes.play_off_sets and not changes.play_off:
        raise InputError(f"{argument('play_off_sets')} needs {argument('play_off')}, for each bot.")
    if (anchor := given.text("anchor")) in changes.disqualify:
        raise InputError(f"{argument('anchor', anchor)}: it would have no rating. Name another.")
    return changes


def _until_stage(given: Arguments, stages: int) -> int | None:
    stage = _number(given, Option("until_stage", 1, "", low=1, high=MOST_STAGES))
    if stage is not None and stage > stages:
        has = f"the run has only {count(stages, 'stage')}"
        raise InputError(f"{argument('until_stage', stage)}: {has}. Name one of those.")
    if stage is not None and given.switch("dry_run"):
        cure = f"Leave out {argument('until_stage')}."
        raise InputError(f"{argument('dry_run')} estimates the whole run. {cure}")
    return stage


def _number(given: Arguments, option: Option) -> int | None:
    return next((option.read(each) for each in given.given(option.name).values()), None)


def _settings_and_field(
    game: str | None, bots: Bots, given: Arguments, changes: Changes, reporter: Reporter
) -> tuple[Settings, list[Entry] | None]:
    specs = texts_of("bots", bots)
    if game is None:
        if given.out is None or specs:
            example = call("run", "seep", ["random", "greedy"])
            raise InputError(f"Name a game and its bots, as in: {example}")
        return resumed(given.out, given, comparison=False)
    request = tournament_request(game, specs).overridden(given.request())
    entries, begun = find_field(request, reporter.warn), state_at(given.out)
    names = [entry.name for entry in entries]
    settings = trust.named_settings(request, begun.entrants if begun else len(entries))
    if not begun:
        check_field(settings, names)
        if changes:
            keys = listing([argument(key) for key in changes.named])
            raise InputError(f"Changes by {keys} need a stored run at {argument('out')}.")
    checked_anchor(given.text("anchor"), names)  # now, not after a night's play
    return settings, entries


def _estimate(
    settings: Settings,
    entries: list[Entry],
    secrets: list[Path],
    given: Arguments,
    reporter: Reporter,
) -> Forecast:
    estimates = f"{argument('dry_run')} estimates"
    if given.scheduler:
        raise InputError(f"{estimates} for this machine only. Leave out {argument('scheduler')}.")
    if state_at(given.out):
        cure = f"Leave out {argument('out')}."
        raise InputError(f"{estimates} a new run, and {given.out} holds one. {cure}")
    with TemporaryDirectory(prefix="arena-dry-run-") as scratch:
        sandbox = choose_sandbox(settings.confinement, [*secrets, Path(scratch)])
        return forecast(
            Path(scratch), settings, entries, ThisMachine(sandbox, given.jobs), reporter
        )
