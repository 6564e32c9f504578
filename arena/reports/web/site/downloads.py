"""A site's results as files for other programs."""

import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import redirect_stdout

from arena.json_form import Json
from arena.referee.seat import FaultKind
from arena.reports.formats import print_csv, print_json
from arena.reports.measures import point_column_names
from arena.reports.web.site.publication import EXAMPLE, MEETING, STANDING


def downloads(data: Json) -> Iterator[tuple[str, str]]:
    """Each file's path and text."""
    kinds = {f"{kind}_faults": kind for kind in FaultKind}
    standings = (
        row
        | timing
        | _points(row, data)
        | {column: row["faults"].get(kind, 0) for column, kind in kinds.items()}
        for row, timing in zip(data["standings"], data["timing"], strict=True)
    )
    columns = [*(field for field in STANDING if field != "faults"), "mean_ms", "max_ms", *kinds]
    columns += ["stage"] * bool(data["stages"])
    columns += point_column_names(data["by"]) if "by" in data else []
    yield "data/standings.csv", as_csv(columns, standings)
    yield "data/head-to-head.csv", as_csv(MEETING, data["head_to_head"])
    yield "data/faults.csv", as_csv(("bot", "kind", "count", *EXAMPLE), data["faults"])
    with redirect_stdout(io.StringIO()) as text:
        print_json(data, indent=None)
    yield "data/results.json", text.getvalue()


def _points(row: Json, data: Json) -> Json:
    if "by" not in data:
        return {}
    figures = row["points"].values() if "points" in row else [None] * 4
    return dict(zip(point_column_names(data["by"]), figures, strict=True))


def as_csv(columns: Sequence[str], rows: Iterable[Json]) -> str:
    with redirect_stdout(io.StringIO()) as text:
        print_csv(columns, ([row[column] for column in columns] for row in rows))
    return text.getvalue()
