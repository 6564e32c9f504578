"""A knockout as a site draws it: every round to the final, whether or not it has been played."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from arena.runs.summary import StageSummary
from arena.text import listing
from tournaments.knockout import knockout
from tournaments.placing import TableResult
from tournaments.rounds import Round


@dataclass
class Place:
    """A line of a box. Without a `bot`, `origin` says who will take it."""

    bot: str | None
    origin: str = ""
    points: float | None = None
    fate: str = ""
    """Once the round is over: `on`, `out` or `first`."""
    to: "Box | None" = None


@dataclass(eq=False)
class Box:
    """A table, or bots with a bye."""

    round: int
    places: list[Place]
    is_bye: bool = False
    is_in_play: bool = False
    feeders: list["Box"] = field(default_factory=list)
    label: str = "Bye"
    note: str = ""


@dataclass(frozen=True)
class Bracket:
    rounds: list[list[Box]]
    is_tree: bool
    """Whether each box leads to one other, as at tables of two."""
    seeds: Mapping[str, int]
    still_in: list[str]
    winner: str | None

    def way_of(self, bot: str) -> list[Box]:
        boxes = (box for boxes in self.rounds for box in boxes)
        return [box for box in boxes if any(place.bot == bot for place in box.places)]


def bracket_of(stage: StageSummary, seeds: Sequence[str]) -> Bracket:
    """`stage` has begun, and `seeds` has its bots, best first."""
    size = len(stage.rounds[0].tables[0].bots)
    shapes = list(_shapes(len(seeds), size))
    # By slot in the bracket: the place that leads to it, and the box that has that place.
    holders: dict[str, tuple[Place, Box | None]] = {
        str(slot): (Place(bot), None) for slot, bot in enumerate(seeds)
    }
    rounds: list[list[Box]] = []
    for number, (shape, following) in enumerate(zip(shapes, [*shapes[1:], None], strict=True), 1):
        played = stage.rounds[number - 1] if number <= len(stage.rounds) else None
        kept = {slot for slots in _groups(following, size) for slot in slots}
        rounds.append([])
        for position, slots in enumerate(_groups(shape, size)):
            box = Box(number, [], is_bye=position >= len(shape.tables))
            for earlier, feeder in (holders[slot] for slot in slots):
                is_settled = not feeder or feeder.is_bye or bool(earlier.fate)
                box.places.append(Place(earlier.bot if is_settled else None))
                earlier.to = box if is_settled else None
                box.feeders += [feeder] if feeder else []
            if played and not box.is_bye:
                going_on = len(kept.intersection(slots))
                _enter(box, played.tables[position], played.finished, going_on, stage.stage == 1)
            holders |= {slot: (place, box) for slot, place in zip(slots, box.places, strict=True)}
            rounds[-1].append(box)
    _arrange(rounds)
    places = [place for boxes in rounds for box in boxes for place in box.places]
    winner = next((place.bot for place in places if place.fate == "first"), None)
    out = {place.bot for place in places if place.fate == "out"}
    still_in = [] if winner else [bot for bot in seeds if bot not in out]
    return Bracket(rounds, size == 2, {bot: n for n, bot in enumerate(seeds, 1)}, still_in, winner)


def _shapes(bots: int, size: int) -> Iterator[Round]:
    """If the favourites always win, a name stands for one slot of the bracket throughout."""
    slots, played = [str(slot) for slot in range(bots)], list[dict[str, float]]()
    while drawn := knockout(slots, size, played):
        yield drawn
        played.append(dict.fromkeys(slots, 0.0))


def _groups(shape: Round | None, size: int) -> list[Sequence[str]]:
    if shape is None:
        return []
    byes = [[slot] for slot in shape.byes] if size == 2 else [shape.byes] * bool(shape.byes)
    return [*shape.tables, *byes]


def _enter(box: Box, table: TableResult, finished: bool, going_on: int, by_lot: bool) -> None:
    box.places = [
        Place(bot, points=points) for bot, points in zip(table.bots, table.points, strict=True)
    ]
    box.is_in_play = not finished
    if not finished:
        return
    ahead = going_on or 1
    for position, place in enumerate(box.places):
        place.fate = "out" if position >= ahead else "on" if going_on else "first"
    why = "by lot" if by_lot else "by seeding"
    if table.by_play_off:
        why = f"by a play-off, then {why}" if table.by_seed else "by a play-off"
    lucky = [
        bot for n, bot in enumerate(table.bots[:ahead]) if table.points[n] == table.points[ahead]
    ]
    if lucky:
        verb = "wins" if not going_on else "goes on" if len(lucky) == 1 else "go on"
        box.note = f"Level on points: {listing(lucky)} {verb} {why}."
    elif len(set(table.points)) < len(table.points):
        box.note = f"Bots level on points are placed {why}."


def _arrange(rounds: list[list[Box]]) -> None:
    """Puts boxes beside those that they lead to, numbers them, and says who fills each gap."""
    for number in reversed(range(len(rounds) - 1)):
        feeders = (feeder for box in rounds[number + 1] for feeder in box.feeders)
        rounds[number] = list(dict.fromkeys(feeders))
    for boxes in rounds:
        for number, box in enumerate((box for box in boxes if not box.is_bye), 1):
            box.label = "Final" if boxes is rounds[-1] else f"Table {box.round}.{number}"
        for box in boxes:
            for place, feeder in zip(box.places, box.feeders, strict=False):
                place.origin = f"From {feeder.label.lower()}"
