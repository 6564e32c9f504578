"""A contest's file: what the server is to do, and what of that anyone may know."""

from collections.abc import Collection, Sequence
from contextvars import Context
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import tomli_w

from arena.api import trust
from arena.contest.rules import Rules, read_rules
from arena.errors import InputError
from arena.games.base import Game
from arena.hosting.entries import Entry
from arena.options import Given
from arena.progress import Reporter
from arena.runs.enrolment import check_field
from arena.runs.opponents import find_field
from arena.settings.limits import Confinement
from arena.settings.request import Request, request_from_file
from arena.settings.settings import Settings
from arena.tomlfile import TomlFile


@dataclass(frozen=True)
class About:
    """Public, and fixed while the server runs."""

    rules: Rules
    """Without its join code."""
    can_join: bool
    settings: Settings
    """The game, clock, limits and the final's plan. Without the machine's paths."""
    house: Sequence[str]
    public_file: str
    """A tournament file for `arena check mybot --game`."""

    @property
    def game(self) -> Game:
        return self.settings.game


@dataclass(frozen=True)
class ContestFile:
    rules: Rules
    settings: Settings
    house: Sequence[Entry]

    def about(self) -> About:
        rules, settings = self.rules, self.settings
        source = replace(settings.source, name=Path(settings.source.name).name)
        public = {
            "game": source.name,
            "on_fault": settings.on_fault,
            "options": {key: v for key, v in settings.options.items() if v is not None},
            "clock": asdict(settings.clock),
            "limits": asdict(settings.limits),
        }
        confinement = Confinement(settings.confinement.sandbox)
        return About(
            replace(rules, join_code=None),
            rules.join_code is not None,
            replace(settings, source=source, confinement=confinement),
            [entry.name for entry in self.house],
            tomli_w.dumps(public),
        )


def read_contest_file(path: Path, flags: Request, reporter: Reporter) -> ContestFile:
    """Strangers' code gets the full sandbox, unless the file or a flag says otherwise."""
    rules, request = read_rules(TomlFile(path)), request_from_file(path).overridden(flags)
    if seed := request.top.get("seed"):
        raise InputError(
            f"{seed.place}: a contest draws secret seeds of its own. Take this one out."
        )
    request.top.setdefault("sandbox", Given("require", str(path)))
    house = find_field(request, reporter.warn)
    settings = trust.named_settings(request, None)
    # Now, and not weeks later at the deadline.
    opponents = len(settings.plan.opponents)
    if problem := why_no_final(settings, len(settings.game.sides) + opponents, "Raise `advance`."):
        raise InputError(f"{path}: the final could never be played. {problem}")
    most = rules.max_entrants + (len(house) if rules.house_in_final else opponents)
    if problem := why_no_final(settings, max(most, len(settings.game.sides) + opponents), ""):
        reporter.warn(
            f"the final cannot begin if all {rules.max_entrants:,} places are taken. {problem} "
            "Or lower max_entrants."
        )
    return ContestFile(rules, settings, house)


def why_no_final(settings: Settings, bots: int | Collection[str], cure: str) -> str | None:
    try:
        Context().run(check_field, settings, bots, cure)  # so that it names keys, and no flags
    except InputError as error:
        return str(error)
    return None
