"""The `[contest]` section of a tournament file."""

import re
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from arena.errors import InputError
from arena.hosting.entries import MOST_BOTS
from arena.options import Given, Option, read_options
from arena.settings.request import CLOCK_KEYS, LIMIT_KEYS, OTHER_KEYS, RUN_KEYS
from arena.text import shorten
from arena.tomlfile import TomlFile

SHORTEST_CODE = 6
TITLE_CHARACTERS = 200


@dataclass(frozen=True)
class Rules:
    title: str = ""
    deadline: float | None = None
    """In seconds since 1970. Without one, the organiser closes the contest by hand."""
    terms: str = ""
    url: str | None = None
    join_code: str | None = None
    max_entrants: int = 500
    max_uploads: int = 1000
    upload_mb: int = 16
    disk_mb: int = 256
    uploads_per_hour: int = 30
    challenges_per_hour: int = 5
    challenge_sets: int = 5
    table_sets: int = 10
    records_mb: int = 2048
    house_in_final: bool = False


KEYS = (
    Option("title", Rules.title, "the contest's name"),
    Option("deadline", None, "when uploads close"),
    Option("terms", Rules.terms, "what entrants agree to"),
    Option("url", None, "the address that entrants use", kind=str),
    Option("join_code", None, "what lets people sign themselves up", kind=str),
    Option("max_entrants", Rules.max_entrants, "entrants in all", low=1, high=MOST_BOTS - 100),
    Option("max_uploads", Rules.max_uploads, "an entrant's uploads in all", low=1, high=10_000),
    Option("upload_mb", Rules.upload_mb, "the size of an upload", low=1, high=64),
    Option("disk_mb", Rules.disk_mb, "room for an entrant's versions", low=1),
    Option("uploads_per_hour", Rules.uploads_per_hour, "for each entrant", low=1),
    Option("challenges_per_hour", Rules.challenges_per_hour, "for each entrant", high=1000),
    Option("challenge_sets", Rules.challenge_sets, "the most in a challenge", low=1, high=50),
    Option("table_sets", Rules.table_sets, "the most at a table of the ladder", low=1, high=100),
    Option("records_mb", Rules.records_mb, "room for the ladder's replays", low=1),
    Option("house_in_final", Rules.house_in_final, "whether the file's bots play in the final"),
)


def read_rules(file: TomlFile) -> Rules:
    section = file.section("contest")
    _require_right_places(file)
    plain = {key: given for key, given in section.items() if key != "deadline"}
    if "join_code" in plain and type(plain["join_code"].value) is int:
        plain["join_code"] = Given(str(plain["join_code"].value), plain["join_code"].place)
    values = read_options(KEYS, plain, "a key of [contest]")
    if "deadline" in section:
        values["deadline"] = _read_deadline(section["deadline"])
    if "url" in values:
        values["url"] = _read_url(section["url"])
    if len(values.get("join_code", "?" * SHORTEST_CODE).strip()) < SHORTEST_CODE:
        raise InputError(
            f"{section['join_code'].place}: a join_code needs at least {SHORTEST_CODE} "
            "characters. Leave it out if only those whom you invite may enter."
        )
    title = " ".join(values.pop("title", "").split()) or _title_from(file.path)
    return Rules(shorten(title, TITLE_CHARACTERS), **values)


def _require_right_places(file: TomlFile) -> None:
    for keys, strays, home in (
        (file.top(), KEYS, "under [contest]"),
        (file.section("contest"), (*RUN_KEYS, *OTHER_KEYS), "above the first [section]"),
        (file.section("contest"), CLOCK_KEYS, "under [clock]"),
        (file.section("contest"), LIMIT_KEYS, "under [limits]"),
    ):
        for key in (option.name for option in strays if option.name in keys):
            raise InputError(f"{keys[key].place}: {key} is in the wrong place. Move it {home}.")


def _title_from(path: Path) -> str:
    return path.stem.replace("-", " ").replace("_", " ").capitalize()


def _read_deadline(given: Given) -> float:
    moment = given.value
    if isinstance(moment, str):
        try:
            moment = datetime.fromisoformat(re.sub(r"\s*UTC$", "Z", moment.strip().upper()))
        except ValueError:
            moment = None
    if not isinstance(moment, datetime) or moment.tzinfo is None or not 1970 < moment.year < 9999:
        raise InputError(
            f"{given.place}: deadline needs a date, a time and a time zone, like "
            "deadline = 2030-03-14T18:00:00+01:00 (or Z at the end for UTC)."
        )
    return moment.timestamp()


def _read_url(given: Given) -> str:
    url: str = given.value.strip().rstrip("/")
    if not re.fullmatch(r"(?i)https?://[^\s/?#@]+(/[^\s?#]*)?", url) or not url.isprintable():
        raise InputError(f'{given.place}: url must look like "https://contest.example.org".')
    return url
