"""The trust rules: a stranger's run may neither run its own code nor loosen the sandbox unasked.

What this user has once named is remembered, so that their own runs need no confirming.
"""

import contextlib
import hashlib
from pathlib import Path

from arena.cache import cache_folder
from arena.checking.game_check import require_playable
from arena.errors import InputError
from arena.games.catalogue import built_in
from arena.runs.folder import RunFolder
from arena.settings.game_source import GameSource
from arena.settings.limits import Confinement
from arena.settings.request import Request, settle
from arena.settings.settings import Settings
from arena.spelling import argument, arguments


def named_settings(request: Request, bots: int | None) -> Settings:
    """For a game and a confinement that the user has named, which is to trust them."""
    settings = settle(request, bots)
    remember_game(settings.source)
    return _accepted(settings)


def stored_settings(run: RunFolder, trust_game: bool = False) -> Settings:
    """For replaying a run's records. To start its bots, use `resumed_settings`."""
    source = run.game_source()
    if source.code is not None and not (trust_game or _mark(source.code).exists()):
        raise InputError(
            f"{run.folder} plays a game from someone else's file, which would run with your "
            f"rights. Read {source.name}, and if you trust it, add {argument('trust_game', True)}."
        )
    return Settings.from_stored(run.store.settings(), source)


def resumed_settings(run: RunFolder, request: Request, trust_game: bool) -> Settings:
    """A run's settings with the request's changes."""
    stored = stored_settings(run, trust_game)
    unconfirmed = {
        key: values if key == "mounts" else values[0]
        for key, values in _liberties(stored.confinement).items()
        if key not in request.top and not all(_choice(key, value).exists() for value in values)
    }
    if unconfirmed:
        raise InputError(
            f"{run.folder} gives its bots more than you have allowed before. "
            f"If you trust it, add: {arguments(**unconfirmed)}"
        )
    return _accepted(settle(request, None, stored))


def remember_game(source: GameSource) -> GameSource:
    if source.code is not None:
        _remember(_mark(source.code))
    return source


def _accepted(settings: Settings) -> Settings:
    """A game that is not the arena's own gets a short trial first."""
    for key, values in _liberties(settings.confinement).items():
        for value in values:
            _remember(_choice(key, value))
    if not built_in(settings.source.name):
        require_playable(settings.game, settings.source.name)
    return settings


def _liberties(confinement: Confinement) -> dict[str, list[str]]:
    """What it gives bots beyond the default."""
    return {
        "sandbox": ["off"] if confinement.sandbox == "off" else [],
        "python": [confinement.python] if confinement.python else [],
        "mounts": list(confinement.mounts),
    }


def _choice(key: str, value: str) -> Path:
    return _mark(f"{key}={value}".encode(errors="surrogateescape"))


def _mark(choice: bytes) -> Path:
    return cache_folder("trusted") / hashlib.sha256(choice).hexdigest()


def _remember(mark: Path) -> None:
    with contextlib.suppress(OSError):  # without a cache, the user is asked again
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
