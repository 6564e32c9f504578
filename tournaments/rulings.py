"""An organiser's decisions on complaints, as a run stores them. See docs/disputes.md."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

DISQUALIFY, REINSTATE, REJUDGE, PLAY_OFF = KINDS = (
    "disqualify",
    "reinstate",
    "rejudge",
    "play_off",
)
REASON = "the reason given: "
PLAY_OFF_ROUNDS = 50_000_000
"""The tables of the run's nth play-off are stored as the nth round after this one."""


@dataclass(frozen=True)
class Ruling:
    kind: str
    bots: Sequence[str]
    """One, but for a play-off."""
    last_table: int
    """The newest table at the time. Only it and older ones can have been set aside by this."""
    reason: str | None = None

    # The rest are a play-off's.
    stage: int = 1
    round: int | None = None
    """Of the knockout table that it decides. None if it decides places in the stage."""
    sets: int = 1
    fillers: Sequence[str] = ()
    """Those who take the other sides, if the bots are too few for a table."""

    def events(self) -> list[str]:
        """Its entries in the log. `verify` looks for these words, so they must stay as they are."""
        names = ", ".join(self.bots)
        where = f"stage {self.stage}" + f", round {self.round}" * (self.round is not None)
        filled = f"; also at the table: {', '.join(self.fillers)}" * bool(self.fillers)
        event = {
            DISQUALIFY: f"disqualified {names}",
            REINSTATE: f"reinstated {names}",
            REJUDGE: f"rejudging {names}",
            PLAY_OFF: f"ordered a play-off in {where} between {names} (sets: {self.sets}{filled})",
        }[self.kind]
        return [event, *[f"{REASON}{self.reason}"] * bool(self.reason)]


def disqualified(rulings: Iterable[Ruling]) -> dict[str, Ruling]:
    """The bots that are out now, each with the ruling that put it out."""
    latest = {each.bots[0]: each for each in rulings if each.kind in (DISQUALIFY, REINSTATE)}
    return {name: ruling for name, ruling in sorted(latest.items()) if ruling.kind == DISQUALIFY}


def play_offs(rulings: Iterable[Ruling]) -> dict[int, Ruling]:
    """By their numbers, from 1."""
    return dict(enumerate((each for each in rulings if each.kind == PLAY_OFF), 1))


def rejudgings(rulings: Iterable[Ruling], table: int, names: Collection[str]) -> list[Ruling]:
    """Those that voided the results of this table, at which the bots of these names sat."""
    return [
        r for r in rulings if r.kind == REJUDGE and r.last_table >= table and r.bots[0] in names
    ]
