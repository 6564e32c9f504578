"""The numbers behind the picture of ratings over time."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.api.contest import views
from arena.reports.web.site.charts import Axis, rating_axis

WIDEST_ELO = 300
Rated = views.RatingAt | views.LadderStanding


class Line(NamedTuple):
    """Places are in per cent of the picture, from its top left, as SVG's `points` has them."""

    name: str
    points: str
    band: str


class Chart(NamedTuple):
    axis: Axis
    start: float
    end: float
    lines: list[Line]


def axis_for(points: Sequence[Rated], intervals: Sequence[Rated]) -> Axis:
    """A new version's interval is so wide that it would flatten the rest, so it may run off."""
    values = [point.rating for point in points]
    values += [
        end
        for each in intervals
        for end in (each.low, each.high)
        if end is not None and each.rating is not None and abs(end - each.rating) <= WIDEST_ELO
    ]
    return rating_axis([dict.fromkeys(("low", "rating", "high"), value) for value in values])


def rating_chart(histories: Mapping[str, Sequence[views.RatingAt]]) -> Chart | None:
    """None until some time has passed. A line that is alone shows its interval too."""
    histories = {name: points for name, points in histories.items() if points}
    everything = [point for points in histories.values() for point in points]
    times = sorted({point.at for point in everything})
    if len(times) < 2:
        return None
    alone = len(histories) == 1
    axis = axis_for(everything, everything[-1:] * alone)

    def place(at: float, value: float) -> str:
        across = 100 * (at - times[0]) / (times[-1] - times[0])
        return f"{across:.1f},{100 - axis.at(value):.1f}"

    def line(name: str, points: Sequence[views.RatingAt]) -> Line:
        lows = [place(p.at, p.low) for p in points if alone and p.low is not None]
        highs = [place(p.at, p.high) for p in points if alone and p.high is not None]
        path = [place(point.at, point.rating) for point in points]
        path += path * (len(path) == 1)  # which is then drawn as a dot
        return Line(name, " ".join(path), " ".join(lows + highs[::-1]))

    return Chart(axis, times[0], times[-1], [line(*each) for each in histories.items()])
