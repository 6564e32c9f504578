"""What a run draws next: a play-off that is due, or the next round, unless it is to pause."""

from tournaments.rulings import PLAY_OFF_ROUNDS, play_offs
from tournaments.schedule import Schedule
from tournaments.store import Store


def draw_onward(store: Store, until_stage: int | None = None) -> bool:
    """Store the next tables, if there are any. Those drawn so far must be complete."""
    schedule = Schedule(store)
    stage, its_round = schedule.last_drawn
    may_pause = until_stage is not None and stage >= until_stage
    if may_pause or play_offs(store.state().rulings):
        *_, state = schedule.begun()
        following, own = schedule.next_round(), state.play_offs
        is_over = following is None or following[0] > stage
        for number, play_off in own.ordered.items():
            is_next = is_over if play_off.round is None else play_off.round == its_round
            if is_next and number not in own.tables and (tables := own.draw(number)):
                schedule.add_tables(tables, stage, PLAY_OFF_ROUNDS + number)
                return True
        if may_pause and is_over:
            return False
    return schedule.draw_next_round()


def rewind(store: Store, stage: int, its_round: int | None) -> None:
    """Set aside all that was drawn after this round, or without one, after this stage.

    `Store.add_tables` brings back each table that is drawn again.
    """
    ordered = play_offs(store.state().rulings)
    point = (stage, its_round or PLAY_OFF_ROUNDS)
    for table in store.tables():
        if (table.stage, table.round) > point:
            store.retire_table(table.id)
    for table in store.play_off_tables():
        if (table.stage, ordered[table.play_off].round or PLAY_OFF_ROUNDS) >= point:
            store.retire_table(table.id)
