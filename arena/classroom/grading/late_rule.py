"""An assignment's `[late]` section: what handing in late costs."""

from collections.abc import Mapping
from dataclasses import dataclass

from arena.classroom.grading.rubric import MOST_POINTS, as_share
from arena.errors import InputError
from arena.options import Given, Option, read_options

KEYS = (
    Option("share_off", 0.0, "the share of the points earned that is taken off", high=1),
    Option("points_off", 0.0, "the points that are taken off", high=MOST_POINTS),
)


@dataclass(frozen=True)
class LateRule:
    share_off: float = 0.0
    points_off: float = 0.0

    def cost(self, earned: float) -> float:
        return min(earned, round(earned * self.share_off + self.points_off, 2))


def read_late_rule(section: Mapping[str, Given], header: Given | None) -> LateRule | None:
    if header is None:
        return None
    given = {k: as_share(k, value) if k == "share_off" else value for k, value in section.items()}
    values = read_options(KEYS, given, "a key of [late]")
    if len(values) != 1:
        place = next((last.place for last in reversed(given.values())), header.place)
        raise InputError(
            f'{place}: [late] takes one line, like share_off = "10%" or points_off = 2'
        )
    return LateRule(**values)
