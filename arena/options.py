"""Named, typed values: a game's options, and the keys of the files that users write."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from arena.errors import InputError, suggest
from arena.text import listing, shorten

TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Given:
    """A value as the user gave it, and where, for the error message."""

    value: Any
    place: str
    is_argument: bool = False
    """Of a command or a call. Then text may stand for a number, and paths start from here."""


@dataclass(frozen=True)
class Option:
    """One setting. Its type is its default's, or `kind` where the default is None."""

    name: str
    default: Any
    help: str
    low: float = 0
    high: float = 1_000_000
    choices: tuple[Any, ...] = ()
    kind: type | None = None

    @property
    def value_type(self) -> type:
        return self.kind or type(self.default)

    @property
    def allowed(self) -> str:
        if self.choices:
            return listing([str(choice) for choice in self.choices], "or")
        if self.value_type in (int, float):
            whole = "whole " if self.value_type is int else ""
            return f"a {whole}number from {self.low:,} to {self.high:,}"
        return "true or false" if self.value_type is bool else "text"

    def read(self, given: Given) -> Any:
        value = given.value
        if given.is_argument and isinstance(value, str):
            value = self._parse(value)
        if self.value_type is str and isinstance(value, str):
            value = {key_of(choice): choice for choice in self.choices}.get(key_of(value), value)
        if self.value_type is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        if self._accepts(value):
            return value
        shown = shorten(spelled(given.value), 60)
        message = f"{given.place}: {self.name} must be {self.allowed}, not {shown}."
        raise InputError(f"{message} {self._cure(value)}".rstrip())

    def _parse(self, text: str) -> Any:
        if self.value_type is bool:
            return TRUTHS.get(text.strip().lower(), text)
        try:
            return self.value_type(text.strip())
        except ValueError:
            return text

    def _accepts(self, value: Any) -> bool:
        types = (int, float) if self.value_type is float else (self.value_type,)
        if type(value) not in types:
            return False
        if self.choices:
            return value in self.choices
        return self.value_type not in (int, float) or self.low <= value <= self.high

    def _cure(self, value: Any) -> str:
        if not isinstance(value, str):
            return ""
        if self.value_type is not str:
            return "Write it without quotes." if self._accepts(self._parse(value)) else ""
        hint = suggest(shorten(value, 80), self.choices)
        return hint if hint.endswith("?") else ""


def key_of(name: str) -> str:
    """The one spelling of a key: `Move-MS` is `move_ms`."""
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def spelled(value: Any) -> str:
    """A value as one writes it in a file."""
    if value is None:
        return "unset"
    try:
        return str(value).lower() if isinstance(value, bool) else repr(value)
    except (ValueError, RecursionError):
        return "a value too large to show"


def read_options(known: Iterable[Option], given: Mapping[str, Given], what: str) -> dict[str, Any]:
    """The given values, checked. `what` completes "'x' is not ...", for an unknown name."""
    by_name = {option.name: option for option in known}
    for name, entry in given.items():
        if name not in by_name:
            shown = shorten(name, 80)
            raise InputError(f"{entry.place}: '{shown}' is not {what}. {suggest(shown, by_name)}")
    return {name: by_name[name].read(entry) for name, entry in given.items()}


def defaults_of(known: Iterable[Option]) -> dict[str, Any]:
    return {option.name: option.default for option in known}
