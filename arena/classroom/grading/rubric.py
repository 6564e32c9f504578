"""An assignment's `[[rubric]]` sections."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from arena.errors import InputError
from arena.options import Given, Option, read_options
from arena.text import listing, printable

EXAMPLE = '[[rubric]]\ncheck = "score"\nagainst = "random"\nat_least = 0.7\npoints = 10'
ROUNDING = 1e-9
MOST_POINTS = 10_000


class Kind(StrEnum):
    COMPLIANCE = "compliance"
    SCORE = "score"
    CLOCK = "clock"
    FAULTS = "faults"
    MANUAL = "manual"
    RANK = "rank"

    @property
    def is_measured(self) -> bool:
        """Whether grading finds it out by playing, as a share from 0 to 1."""
        return self not in (Kind.MANUAL, Kind.RANK)


KEYS = (
    Option("check", "", "what is measured", choices=tuple(kind.value for kind in Kind)),
    Option("points", 1.0, "what it is worth", high=MOST_POINTS),
    Option("title", "", "what the table and the feedback call it"),
    Option("against", "", "a sample, or a bot of your own"),
    Option("at_least", 1.0, "the share that earns all the points", high=1),
    Option("partial_from", None, "the share from which points rise evenly", high=1, kind=float),
    Option("extra_credit", False, "whether its points come on top of the maximum"),
    Option("run", "", "the folder of the class's tournament"),
    Option("by_rank", None, "the points of the first places", kind=list),
)
MEASURED = tuple(kind for kind in Kind if kind.is_measured)
ONLY_FOR = {
    "against": (Kind.SCORE,),
    "at_least": MEASURED,
    "partial_from": MEASURED,
    "run": (Kind.RANK,),
    "by_rank": (Kind.RANK,),
}
NEEDED = {"check": '"score"', "points": "5"}
ALSO_NEEDED = {
    Kind.SCORE: {"against": '"random"', "at_least": "0.7"},
    Kind.MANUAL: {"title": '"Report"'},
}
TITLES = {
    Kind.COMPLIANCE: "Passes arena check",
    Kind.CLOCK: "Keeps the clock",
    Kind.FAULTS: "Has no faults",
    Kind.RANK: "Place in the tournament",
}


@dataclass(frozen=True)
class Criterion:
    kind: Kind
    title: str
    points: float
    at_least: float = 1.0
    partial_from: float | None = None
    against: Given | None = None
    extra_credit: bool = False
    run: Given | None = None
    """Its value is a path."""
    by_rank: tuple[float, ...] = ()

    def is_met_by(self, share: float) -> bool:
        return share >= self.at_least - ROUNDING

    def points_for(self, share: float) -> float:
        if self.is_met_by(share):
            return self.points
        if self.partial_from is None or share <= self.partial_from:
            return 0.0
        part = (share - self.partial_from) / (self.at_least - self.partial_from)
        return round(self.points * part, 2)

    def points_at(self, place: int, among: int) -> float:
        """Without `by_rank`, they fall evenly from all for the first to none for the last."""
        if self.by_rank:
            return self.by_rank[place - 1] if place <= len(self.by_rank) else 0.0
        return self.points * (among - place) / (among - 1) if among > 1 else self.points


def points(value: float) -> str:
    return f"{round(value, 2) + 0.0:.12g}"


def percent(share: float) -> str:
    return f"{round(100 * share, 1):g}%"


def read_criterion(given: Mapping[str, Given], path: Path) -> Criterion:
    place = next((first.place for first in given.values()), f"{path}, an empty [[rubric]]")
    shares = {k: as_share(k, given[k]) for k in ("at_least", "partial_from") if k in given}
    simple = {key: value for key, value in given.items() if key != "by_rank"}
    values = read_options(KEYS, simple | shares, "a key of [[rubric]]")
    for key, example in (NEEDED | ALSO_NEEDED.get(values.get("check", ""), {})).items():
        if key not in values or (key == "title" and not values[key].strip()):
            raise InputError(f"{place}: this check has no {key}. Add a line like {key} = {example}")
    kind, at_least = Kind(values["check"]), values.get("at_least", 1.0)
    for key, kinds in ONLY_FOR.items():
        if key in given and kind not in kinds:
            checks = listing([f'"{each}"' for each in kinds], "or")
            raise InputError(f"{given[key].place}: {key} is for check = {checks}. Remove it.")
    if values.get("partial_from", -1) >= at_least:
        raise InputError(
            f"{given['partial_from'].place}: partial_from must be below at_least, which is "
            f"{at_least:g}. Lower it, or remove it for all or nothing."
        )
    title = " ".join(values.get("title", "").split()) or TITLES.get(kind)
    return Criterion(
        kind,
        printable(title or f"Scores {percent(at_least)} against {_short(values['against'])}"),
        float(values["points"]),
        at_least,
        values.get("partial_from"),
        given.get("against"),
        values.get("extra_credit", False),
        _run(given["run"], path.parent) if "run" in given else None,
        _by_rank(given["by_rank"], values["points"]) if "by_rank" in given else (),
    )


def _run(given: Given, base: Path) -> Given:
    if not (text := given.value.strip().replace("\\", "/")) or "\0" in text:
        raise InputError(f'{given.place}: run must name a folder, like run = "runs/final"')
    return replace(given, value=base / os.path.expanduser(text))  # noqa: PTH111 - never raises


def _by_rank(given: Given, most: float) -> tuple[float, ...]:
    values = given.value if isinstance(given.value, list) else []
    if (
        all(type(value) in (int, float) and value >= 0 for value in values)
        and values[:1] == [most]
        and values == sorted(values, reverse=True)
    ):
        return tuple(map(float, values))
    raise InputError(
        f"{given.place}: by_rank lists the points of the first places, falling from the check's "
        f"{points(most)}, like by_rank = [{points(most)}, {points(most / 2)}]"
    )


def as_share(key: str, given: Given) -> Given:
    """`"70%"` is 0.7. A bare 70 could as well mean the game's points, so it is refused."""
    value = given.value
    if isinstance(value, str) and (found := re.fullmatch(r"\s*(\d{1,3}(\.\d+)?)\s*%\s*", value)):
        return replace(given, value=float(found[1]) / 100)
    if type(value) in (int, float) and 1 < value <= 100:
        raise InputError(
            f"{given.place}: {key} is a share from 0 to 1. For {value:g}%, write {value / 100:g}."
        )
    return given


def _short(bot: str) -> str:
    """Students need not learn the teacher's folders."""
    name = bot.partition("=")[0].strip().replace("\\", "/").removesuffix("/bot.toml")
    return name.rstrip("/").rpartition("/")[2].removesuffix(".py")
