"""The tables and brackets of a site's front page, and what each says of one bot."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from arena.json_form import Json
from arena.reports import stage_text
from arena.reports.web.site.bracket import Bracket, bracket_of
from arena.reports.web.site.charts import Axis, rating_axis
from arena.reports.web.site.naming import Naming
from arena.reports.web.site.publication import renamed
from arena.runs.summary import RunSummary
from tournaments.placing import Placing
from tournaments.schedule import Schedule
from tournaments.store import Store


@dataclass(frozen=True, kw_only=True)
class Table:
    """A panel of `standings.html`. `rows` and `times` are as `publication` gives them."""

    title: str
    suffix: str = ""
    rows: list[Json]
    times: list[Json]
    rated: bool = True
    """Ratings of different stages do not compare, so a placing is shown without them."""
    outline: str = ""
    notes: list[str] = field(default_factory=list)
    advanced: list[str] = field(default_factory=list)
    bracket: Bracket | None = None

    @cached_property
    def axis(self) -> Axis:
        return rating_axis(self.rows, 0.01 if any("points" in row for row in self.rows) else 10)

    @cached_property
    def pools(self) -> int:
        return len({row["pool"] for row in self.rows} - {None}) if self.rated else 1

    @cached_property
    def timing(self) -> dict[str, Json]:
        return {row["bot"]: row for row in self.times}

    @cached_property
    def by_bot(self) -> dict[str, Json]:
        return {row["bot"]: row for row in self.rows}


def tables_of(store: Store, summary: RunSummary, naming: Naming, data: Json) -> list[Table]:
    """The run's one ranking, and then its stages, the last first."""
    if not summary.stages:
        return [Table(title="Standings", rows=_as_ranked(data["standings"]), times=data["timing"])]
    stages, tables = summary.stages, list(_stages(store, summary, naming, data))
    if len(tables) == 1 and not tables[0].bracket and tables[0].pools < 2:
        return [replace(tables[0], title="Standings", suffix="")]
    reached = {
        naming.bot(row.bot): stage_text.reached(row, stages)
        for row in summary.standings
        if isinstance(row, Placing)
    }
    # Those still in are listed in the order of the bracket, which is no ranking.
    still_in = {bot for table in tables if table.bracket for bot in table.bracket.still_in}
    rows = [
        row
        | {"reached": reached[row["bot"]], "still_in": row["bot"] in still_in}
        | ({"rank": None} if row["bot"] in still_in else {})
        for row in data["standings"]
    ]
    notes = [stage_text.placing_rule(stages)]
    notes += ["The other figures here are of all stages together."] * (len(stages) > 1)
    placing = Table(title="Standings", rows=rows, times=data["timing"], rated=False, notes=notes)
    return [placing, *reversed(tables)]


def _stages(store: Store, summary: RunSummary, naming: Naming, data: Json) -> Iterator[Table]:
    seeds = [naming.bot(bot) for bot in next(Schedule(store).begun()).seeds]
    alone = len(data["stages"]) == 1
    for real, published in zip(summary.stages or (), data["stages"], strict=True):
        stage = renamed(real, naming)
        yield Table(
            title=stage.pairing.capitalize() if alone else f"Stage {stage.stage}: {stage.pairing}",
            suffix=f"-{stage.stage}",
            rows=_as_ranked(published["standings"]),
            times=published["timing"],
            outline=stage_text.stage_title(stage, alone).partition(": ")[2],
            notes=list(stage_text.stage_notes(stage)),
            advanced=list(stage.advanced),
            bracket=bracket_of(stage, seeds) if stage.is_bracket and stage.rounds else None,
        )
        seeds = list(stage.advanced)


def _as_ranked(rows: list[Json]) -> list[Json]:
    """The pages show one figure: in a ranking by points, those take the place of the Elo."""
    return [
        row | points | {"rating": points["value"], "bound": None}
        if (points := row.get("points"))
        else row
        for row in rows
    ]
