"""A call's arguments. A command's flags arrive here too, as text, and get the same checks."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypedDict

from arena.api.failures import explained_failures
from arena.errors import InputError, suggest
from arena.execution.cores import MOST_JOBS
from arena.options import Given, Option, key_of
from arena.progress import Listener, Reporter
from arena.reports.progress import Console
from arena.settings.params import Params
from arena.settings.request import CLOCK_KEYS, LIMIT_KEYS, RUN_KEYS, Request
from arena.spelling import argument
from arena.text import shorten

StrPath = str | os.PathLike[str]


class HostArguments(TypedDict, total=False):
    """As the flags of the same names. None is the same as leaving one out."""

    out: StrPath | None
    seed: str | int | None
    jobs: int | None
    scheduler: str | None
    sandbox: str | None
    python: StrPath | None
    mounts: Sequence[StrPath] | None
    progress: Listener | bool | None


class MatchArguments(HostArguments, total=False):
    options: Mapping[str, Any] | None
    params: Mapping[str, Params] | None
    on_fault: str | None
    move_ms: int | None
    bank_ms: int | None
    start_ms: int | None
    memory_mb: int | None
    trust_game: bool


class Arguments:
    """`known` is the TypedDict that lists them, but for `more`."""

    def __init__(self, values: Mapping[str, Any], known: type, *more: str) -> None:
        for name in values:
            if name not in (names := [*known.__annotations__, *more]):
                raise InputError(f"There is no argument '{name}'. {suggest(name, names)}")
        self._progress = values.get("progress")
        self._values = {
            k: _plain(v) for k, v in values.items() if v is not None and k != "progress"
        }
        self.out, self.scheduler = self.path("out"), self.text("scheduler")
        self.jobs: int | None = self._read(Option("jobs", None, "", 1, MOST_JOBS, kind=int))
        self.trust_game = self.switch("trust_game")

    @contextmanager
    def reporting(self) -> Iterator[Reporter]:
        """Do the work of the call in here."""
        with explained_failures():
            if self._progress is True:
                with closing(Console()) as console:
                    yield Reporter(console.show)
            elif not self._progress or callable(self._progress):
                yield Reporter(self._progress or None)
            else:
                raise _wrong("progress", self._progress, "a function, or True to print")

    def given(self, *names: str) -> dict[str, Given]:
        values = self._values
        return {name: Given(values[name], argument(name), True) for name in names if name in values}

    def switch(self, name: str) -> bool:
        return bool(self._read(Option(name, False, "")))

    def text(self, name: str) -> str | None:
        return text_of(name, self._values[name]) if name in self._values else None

    def texts(self, name: str) -> list[str]:
        return texts_of(name, self._values.get(name, []))

    def path(self, name: str) -> Path | None:
        return Path(text_of(name, self._values[name])) if name in self._values else None

    def request(self) -> Request:
        """Those that set what a tournament file can."""
        request = Request(self.given("seed", "mounts", "against", *(k.name for k in RUN_KEYS)))
        if most := self.given("max_sets"):
            request.top["sets"] = most["max_sets"]
        request.clock = self.given(*(key.name for key in CLOCK_KEYS))
        request.limits = self.given(*(key.name for key in LIMIT_KEYS))
        request.options = {
            key_of(key): Given(value, argument("options", {key: value}), True)
            for key, value in _items("options", self._values.get("options", {}), "{'deals': 1}")
            if value is not None
        }
        example = "{'mybot': {'depth': 2}}"
        request.params = {
            bot: {
                key: Given(value, argument("params", {bot: {key: value}}), True)
                for key, value in _items(
                    "params", keys, f"{example}, with a dict for the bot {bot!r}"
                )
            }
            for bot, keys in _items("params", self._values.get("params", {}), example)
        }
        return request

    def _read(self, option: Option) -> Any:
        given = self.given(option.name)
        return option.read(given[option.name]) if given else option.default


def text_of(name: str, value: object) -> str:
    if not isinstance(text := _plain(value), str) or "\0" in text:
        raise _wrong(name, value, "text or a path")
    return text


def texts_of(name: str, value: object) -> list[str]:
    """One text stands for a list of one."""
    texts = _plain(value)
    if not isinstance(texts, str | list):
        raise _wrong(name, value, "a list of names or paths")
    return [text_of(name, text) for text in ([texts] if isinstance(texts, str) else texts)]


def _items(name: str, value: object, example: str) -> Iterable[tuple[str, Any]]:
    if not isinstance(value, dict) or not all(isinstance(key, str) for key in value):
        raise _wrong(name, value, f"a dict like {example}")
    return value.items()


def _plain(value: Any) -> Any:
    """Paths, tuples and numpy's numbers as the types that a file would give."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [_plain(item) for item in value]
    return value


def _wrong(name: str, value: object, wanted: str) -> InputError:
    return InputError(f"{argument(name)} takes {wanted}, not {shorten(repr(value), 60)}.")
