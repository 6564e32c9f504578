"""What a site says of disqualifications, play-offs and a pause."""

from collections.abc import Iterable
from dataclasses import replace

from arena.json_form import Json, to_json
from arena.reports.rulings_text import play_off_note, ruling_notes
from arena.reports.web.site.naming import Naming
from arena.runs.summary import Disqualified, Pause, PlayOff, RunSummary

PLAY_OFF = ("play_off", "stage", "round", "sets", "reason", "status", "bots", "points", "matches")


def published_rulings(summary: RunSummary, naming: Naming) -> Json:
    shown = _renamed(summary, naming) if naming.anonymous else summary
    names_tables = not naming.anonymous
    return {
        "disqualified": to_json(shown.disqualified),
        "play_offs": [
            {key: to_json(getattr(each, key)) for key in PLAY_OFF}
            | {"text": play_off_note(shown, each, names_tables)}
            for each in shown.play_offs
        ],
        "paused": to_json(shown.paused),
        "rulings": list(ruling_notes(shown, names_tables)),
    }


def _renamed(summary: RunSummary, naming: Naming) -> RunSummary:
    """A reason may name a person, and equals would stand in the order of their real names."""

    def names(bots: Iterable[str]) -> list[str]:
        return sorted(map(naming.bot, bots))

    def play_off(each: PlayOff) -> PlayOff:
        if each.status == "unfinished":  # its tables are played in the order of the names
            nothing = [0] * len(each.bots)
            each = replace(each, points=nothing, forfeits=nothing, tables=(), matches=0)
        rows = zip(map(naming.bot, each.bots), each.points, each.forfeits, strict=True)
        bots, points, forfeits = zip(*sorted(rows, key=lambda row: (-row[1], row[0])), strict=True)
        unnamed = replace(each, reason=None, fillers=names(each.fillers))
        return replace(unnamed, bots=bots, points=points, forfeits=forfeits)

    pause = summary.paused
    return replace(
        summary,
        disqualified=[
            Disqualified(bot, None) for bot in names(d.bot for d in summary.disqualified)
        ],
        play_offs=[*map(play_off, summary.play_offs)],
        paused=pause and Pause(pause.stage, names(pause.would_advance), names(pause.tied_at_cut)),
    )
