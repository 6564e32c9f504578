"""What a run's table says of its disputes."""

from collections.abc import Iterator

from arena.runs.summary import Pause, PlayOff, RunSummary
from arena.text import count, listing


def ruling_notes(run: RunSummary, names_tables: bool = True) -> Iterator[str]:
    for each in run.disqualified:
        yield f"Disqualified, and not ranked: {each.bot}.{_because(each.reason)}"
    for play_off in run.play_offs:
        yield play_off_note(run, play_off, names_tables)
    if any(play_off.status == "decided" for play_off in run.play_offs):
        yield "A play-off orders only its own bots. Its matches are in no rating or count."
    if run.paused:
        yield from _pause(run.paused)


def play_off_note(run: RunSummary, each: PlayOff, names_tables: bool) -> str:
    staged = bool(run.stage) or len(run.stages or ()) > 1
    parts = [f"stage {each.stage}"] * staged + [f"round {each.round}"] * bool(each.round)
    where = f" in {', '.join(parts)}" * bool(parts)
    title, because = f"Play-off {each.play_off}{where}", _because(each.reason)
    if each.status == "lapsed":
        return f"{title}, of {listing(each.bots)}, has lapsed: that tie has gone.{because}"
    if not each.tables:
        return f"{title}, of {listing(each.bots)}, is still to come.{because}"
    is_named = names_tables and len(each.tables) == 1
    tables = f"t{each.tables[0]}" if is_named else count(len(each.tables), "table")
    filled = f", with {listing(each.fillers)} to fill it" * bool(each.fillers)
    points = ", ".join(
        f"{bot} {points:.10g}" + f" ({count(forfeits, 'forfeit')})" * bool(forfeits)
        for bot, points, forfeits in zip(each.bots, each.points, each.forfeits, strict=True)
    )
    ending = {"decided": ".", "unfinished": ", so far.", "level": ". Still level: nothing changes."}
    played = f"{count(each.matches, 'match')} at {tables}{filled}"
    return f"{title} ({played}): {points}{ending[each.status]}{because}"


def _pause(pause: Pause) -> Iterator[str]:
    yield (
        f"Paused after stage {pause.stage}. "
        f"Would go on to stage {pause.stage + 1}: {listing(pause.would_advance)}."
    )
    if pause.tied_at_cut:
        yield (
            f"{listing(pause.tied_at_cut)} are level at the cut. "
            "It goes by lot, unless they are played off."
        )


def _because(reason: str | None) -> str:
    return f" Reason: {reason}" if reason else ""
