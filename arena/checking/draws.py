"""Checks that a run has the tables that its pairings give, and ended where it should."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from arena.text import listing
from tournaments.comparison import stored_trial
from tournaments.rulings import DISQUALIFY
from tournaments.schedule import Schedule
from tournaments.stage_state import StageState
from tournaments.store import Store


def wrong_draws(store: Store, size: int, finished: bool) -> Iterator[str]:
    schedule = Schedule(store, size)
    exact, paused = not is_patched(store, size), store.state().paused_after
    drawn = {table.id: table for table in store.play_off_tables()}
    for state in schedule.begun():
        for number, seated in enumerate(state.rounds, 1):
            where = f"stage {state.number}, round {number}"
            if (state.number, number) < schedule.last_drawn and not state.is_complete(seated):
                yield f"{where} is not complete, but a later round has been drawn"
            if exact or state.number > 1:
                yield from _differences(where, seated.values(), state.draw(number))
        is_left = finished or bool(paused) or state.number < schedule.last_drawn[0]
        yield from _wrong_play_offs(state, is_left)
        own = state.play_offs.ordered
        drawn = {
            n: t for n, t in drawn.items() if not (t.stage == state.number and t.play_off in own)
        }
    yield from (f"table {table} is of no play-off that is due" for table in drawn)
    if paused and (finished or (schedule.next_round() or ())[:2] != (paused + 1, 1)):
        yield f"it is said to be paused after stage {paused}, but is not"
    if finished and (following := schedule.next_round()):
        yield f"stage {following[0]}, round {following[1]} is missing"
    if trial := stored_trial(store):
        sets = len(trial.observations)
        if store.count_matches() > sets * size:
            yield f"the comparison stopped after set {sets}, but later matches are stored"


def is_patched(store: Store, size: int) -> bool:
    """Whether a change of field has left tables of three or more that no fresh draw would give."""
    bots, state, first = store.bots().values(), store.state(), Schedule(store, size).pairings[0]
    if size == 2 or first.by_rounds:
        return False
    ever_out = any(r.kind == DISQUALIFY for r in state.rulings) or not all(b.active for b in bots)
    return ever_out or len(bots) > state.entrants


def _wrong_play_offs(state: StageState, is_left: bool) -> Iterator[str]:
    """`is_left` says that the run has done with this stage."""
    own, rounds = state.play_offs, len(state.rounds)
    for number, play_off in own.ordered.items():
        where, stored = f"play-off {number}", own.tables.get(number, [])
        is_past = is_left or (play_off.round is not None and play_off.round < rounds)
        if stored or is_past:
            yield from _differences(where, stored, own.draw(number))
        if stored and is_past and not own.scores[number].complete:
            yield f"{where} is not complete, but the run has gone on"


def _differences(
    where: str, stored_tables: Iterable[Sequence[str]], due_tables: Iterable[Sequence[str]]
) -> Iterator[str]:
    stored, due = _counted(stored_tables), _counted(due_tables)
    for table in stored - due:
        yield f"{where}: the pairing gives no table of {listing(table)}"
    for table in due - stored:
        yield f"{where}: the table of {listing(table)} is missing"


def _counted(tables: Iterable[Sequence[str]]) -> Counter[tuple[str, ...]]:
    return Counter(tuple(sorted(table)) for table in tables)
