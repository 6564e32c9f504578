"""Checks that a run has the tables that its pairings give, and ended where it should."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from arena.text import listing
from tournaments.comparison import stored_trial
from tournaments.schedule import Schedule
from tournaments.store import Store


def wrong_draws(store: Store, size: int, finished: bool) -> Iterator[str]:
    schedule = Schedule(store, size)
    exact = not is_patched(store, size)
    for state in schedule.begun():
        for number, seated in enumerate(state.rounds, 1):
            where = f"stage {state.number}, round {number}"
            if (state.number, number) < schedule.last_drawn and not state.is_complete(seated):
                yield f"{where} is not complete, but a later round has been drawn"
            if not exact and state.number == 1 and not state.pairing.by_rounds:
                continue
            stored, due = _counted(seated.values()), _counted(state.draw(number))
            for table in stored - due:
                yield f"{where}: the pairing gives no table of {listing(table)}"
            for table in due - stored:
                yield f"{where}: the table of {listing(table)} is missing"
    if finished and (following := schedule.next_round()):
        yield f"stage {following[0]}, round {following[1]} is missing"
    if trial := stored_trial(store):
        sets = len(trial.observations)
        if store.count_matches() > sets * size:
            yield f"the comparison stopped after set {sets}, but later matches are stored"


def is_patched(store: Store, size: int) -> bool:
    """Whether a change of field has left tables of three or more that no fresh draw would give."""
    bots = store.bots().values()
    return size > 2 and (len(bots) > store.state().entrants or not all(b.active for b in bots))


def _counted(tables: Iterable[Sequence[str]]) -> Counter[tuple[str, ...]]:
    return Counter(tuple(sorted(table)) for table in tables)
