"""Carries out an organiser's rulings on a stored run. See docs/disputes.md."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from arena.errors import InputError
from arena.runs.replanning import rebalance, regroup_gauntlet
from arena.spelling import argument
from arena.text import listing
from tournaments.onward import rewind
from tournaments.pairings import DrawnAtOnce
from tournaments.rulings import DISQUALIFY, PLAY_OFF, Ruling, play_offs
from tournaments.schedule import Schedule
from tournaments.store import Store


def rule(store: Store, kind: str, names: Sequence[str], reason: str | None) -> list[str]:
    """Store a ruling on each of these bots. Gives the entries for the log."""
    rulings = [Ruling(kind, [name], store.last_table(), reason) for name in names]
    return [event for ruling in rulings for event in _stored(store, ruling)]


def reinstate(store: Store, names: Collection[str], size: int) -> None:
    """Bring these bots back, with their tables, into a run that is rewound to its first round."""
    latest = {bot.name: bot.id for bot in store.bots().values()}
    for name in names:
        store.readmit(latest[name])
    pairing = Schedule(store, size).pairings[0]
    if not isinstance(pairing, DrawnAtOnce):
        return
    opponents = pairing.stage.against
    if len(opponents) >= size - 1 or set(names).intersection(opponents):
        regroup_gauntlet(store, size)
        return
    active = store.active_bots()
    ids, back = {bot.id for bot in active.values()}, {latest[name] for name in names}
    fixed = {active[name].id for name in opponents}
    stored = {t.seats: t for t in store.tables(retired_too=True, stage=1, its_round=1)}
    fresh = {
        frozenset(active[name].id for name in table)
        for table in pairing.tables(Schedule(store, size).entries)
    }
    if fresh <= stored.keys():  # the field is as it was, so the tables that made up for it go
        since = min(r.last_table for r in store.state().rulings if r.kind == DISQUALIFY)
        for seats, table in stored.items():
            if seats not in fresh and table.id > since:
                store.retire_table(table.id)
        returning = [table for seats, table in stored.items() if seats in fresh]
    else:
        returning = [t for seats, t in stored.items() if seats & back and fixed <= seats <= ids]
    store.add_tables(table.bots for table in returning if not table.active)
    rebalance(store, size)


def redraw_first_round(store: Store, size: int) -> None:
    """Of a pairing by rounds, whose field has changed."""
    for table in store.tables():
        store.retire_table(table.id)
    Schedule(store, size).draw_next_round()


def wanted_play_off(
    store: Store, names: Sequence[str], sets: int | None, reason: str | None, resume: str
) -> Ruling | None:
    """None if it has been ordered already, so that repeating a command only resumes.

    `resume` is the command that plays on, as far as this one would.
    """
    bots, run_state = sorted(set(names)), store.state()
    earlier = play_offs(run_state.rulings).values()
    if not bots or any(list(r.bots) == bots and sets in (None, r.sets) for r in earlier):
        return None
    if len(bots) < 2:
        example = argument("play_off", [*bots, "OTHER"])
        raise InputError(f"A play-off needs two bots or more. Name each: {example}")
    if not run_state.is_at_rest:
        raise InputError(
            "A play-off needs complete results. First finish the run, or a stage of it with "
            f"{argument('until_stage')}: {resume}"
        )
    states = [state for state in Schedule(store).begun() if set(bots) <= set(state.names)]
    if not states:
        raise InputError(f"{listing(bots)} have played in no stage together, so have no tie.")
    state, own = states[-1], states[-1].play_offs
    in_stage = Ruling(
        PLAY_OFF, bots, store.last_table(), reason, state.number, sets=sets or state.stage.sets
    )
    at_table = replace(in_stage, round=own.round_of_tie(bots))
    for ruling in (in_stage, at_table):
        if not own.objection(ruling):
            return replace(ruling, fillers=own.fillers(ruling))
    raise InputError(
        f"{listing(bots)} cannot be played off: {own.objection(at_table)}. A play-off is for bots "
        "that are next to each other and not separated, and takes all who are level with them."
    )


def order_play_off(store: Store, ruling: Ruling) -> list[str]:
    """Gives the entries for the log."""
    rewind(store, ruling.stage, ruling.round)
    return _stored(store, ruling)


def _stored(store: Store, ruling: Ruling) -> list[str]:
    state = store.state()
    store.save_state(replace(state, rulings=[*state.rulings, ruling]))
    return ruling.events()
