"""Every file of a site."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from arena.games.base import Game
from arena.json_form import Json
from arena.options import spelled
from arena.reports.web.pages import SITE, VIEWER, render
from arena.reports.web.site.charts import move_times, rating_axis, share
from arena.reports.web.site.downloads import downloads
from arena.reports.web.site.highlights import Highlight, Matches, Picker
from arena.reports.web.site.naming import Naming, page_of
from arena.reports.web.site.publication import publication
from arena.reports.web.site.replays import Replays
from arena.runs.folder import RunFolder
from tournaments.queries import first_faults_in_spent_sets, tables_still_dealing
from tournaments.results import load_results

MOST_BOTS_IN_A_MATRIX = 20


@dataclass(frozen=True)
class SiteOptions:
    title: str | None
    naming: Naming
    logs: bool
    replays: int
    """For each bot."""


class Site:
    """Without a `game` there are no replays."""

    def __init__(self, run: RunFolder, game: Game | None, options: SiteOptions) -> None:
        self._run, self._game, self._options = run, game, options
        self._first_faults = first_faults_in_spent_sets(run.store)
        self._data = data = publication(run, options.naming, self._first_faults, options.logs)
        self._matches = Matches(load_results(run.store))
        self._real = {options.naming.bot(name): name for name in self._matches.results.names}
        self._standings = {row["bot"]: row for row in data["standings"]}
        self._meetings: dict[str, dict[str, Json]] = defaultdict(dict)
        for meeting in data["head_to_head"]:
            self._meetings[meeting["bot"]][meeting["opponent"]] = meeting | {
                "share": share(meeting)
            }
        self._shared: dict[str, Any] = {
            "data": data,
            "title": options.title or f"{data['game'].capitalize()} tournament",
            "pages": {name: page_of(name) for name in self._standings},
            "standings": self._standings,
            "pools": 1 if data["stages"] else max(row["pool"] or 0 for row in data["standings"]),
            "anonymous": options.naming.anonymous,
            "spelled": spelled,
        }

    def files(self, warn: Callable[[str], None]) -> Iterator[tuple[str, str]]:
        """Each file's path and text."""
        for bundle in (SITE, VIEWER):
            yield f"assets/{bundle.name}.css", bundle.css()
            yield f"assets/{bundle.name}.js", bundle.js()
        yield from downloads(self._data)
        replays = Replays(self._run, self._options.naming, self._highlights())
        if self._game:
            yield from replays.pages(self._game, self._options.logs, warn)
        for row, timing in zip(self._data["standings"], self._data["timing"], strict=True):
            yield f"bots/{page_of(row['bot'])}", self._bot_page(row, timing, replays)
        yield "index.html", self._index()

    def _highlights(self) -> dict[str, list[Highlight]]:
        if self._game is None:
            return {}
        ratings = {self._real[name]: row["rating"] for name, row in self._standings.items()}
        withheld = tables_still_dealing(self._run.store)
        picker = Picker(self._matches, ratings, self._game.lowest_wins, withheld)
        ids = {name: bot.id for name, bot in self._run.store.active_bots().items()}
        return {
            name: picker.pick(
                name,
                {kind: key for (bot, kind), key in self._first_faults.items() if bot == ids[name]},
                self._options.replays,
            )
            for name in ratings
        }

    def _bot_page(self, row: Json, timing: Json, replays: Replays) -> str:
        name = row["bot"]
        return render(
            "bot.html",
            **self._shared,
            assets="../assets/",
            row=row,
            timing=timing,
            times=move_times(self._run, self._matches, self._real[name]),
            meetings=list(self._meetings[name].values()),
            faults=[group for group in self._data["faults"] if group["bot"] == name],
            replays=replays.links(self._real[name]),
            entry=next((entry for entry in self._data["bots"] if entry["bot"] == name), None),
        )

    def _tables(self) -> Iterator[Json]:
        """Ratings of different stages do not compare, so a placing is shown without them."""

        def table(title: str, suffix: str, rows: list[Json], rated: bool = True) -> Json:
            pools = len({row["pool"] for row in rows} - {None}) if rated else 1
            shown = {"title": title, "suffix": suffix, "rows": rows, "rated": rated}
            return shown | {"axis": rating_axis(rows), "pools": pools}

        stages = self._data["stages"]
        yield table("Standings", "", self._data["standings"], rated=not stages)
        for stage in reversed(stages):
            if stage["standings"]:
                number = stage["stage"]
                yield table(f"Stage {number}: {stage['pairing']}", f"-{number}", stage["standings"])

    def _index(self) -> str:
        names, heat_map = list(self._standings), None
        if len(names) > MOST_BOTS_IN_A_MATRIX:
            shares = [
                [self._meetings[name].get(other, {}).get("share") for other in names]
                for name in names
            ]
            heat_map = {"names": names, "pages": list(map(page_of, names)), "shares": shares}
        return render(
            "index.html",
            **self._shared,
            assets="assets/",
            tables=list(self._tables()),
            timing={row["bot"]: row for row in self._data["timing"]},
            meetings=self._meetings,
            heat_map=heat_map,
        )
