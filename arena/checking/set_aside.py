"""Checks that the log gives a reason for every bot and table that no longer counts."""

from collections import Counter
from collections.abc import Iterator

from tournaments.pairings import DrawnAtOnce
from tournaments.rulings import DISQUALIFY, REINSTATE, disqualified, play_offs, rejudgings
from tournaments.schedule import Schedule
from tournaments.store import Store, Table


class SetAside:
    """Each method yields what it finds wrong."""

    def __init__(self, store: Store, size: int) -> None:
        self._store, self._schedule = store, Schedule(store, size)
        self._bots, self._rulings = store.bots(), store.state().rulings
        self._logged = Counter(event for _, event in store.history())
        self._ruled = Counter(event for ruling in self._rulings for event in ruling.events())
        self.tables_set_aside = 0

    def problems(self) -> Iterator[str]:
        for event in self._ruled - self._logged:
            yield f"the log lacks the ruling '{event}'"
        for event in self._logged - self._ruled:
            if event.startswith(("disqualified ", "reinstated ", "ordered a play-off ")):
                yield f"the log has '{event}', which the run does not follow"
        yield from self._of_bots()
        yield from self._of_tables()

    def _of_bots(self) -> Iterator[str]:
        out = disqualified(self._rulings)
        for name in out.keys() & self._store.active_bots().keys():
            yield f"{name} was disqualified, but still counts"
        for name, gone in Counter(b.name for b in self._bots.values() if not b.active).items():
            replaced = (n for e, n in self._logged.items() if e.startswith(f"replaced {name}: "))
            if gone > self._logged[f"withdrew {name}"] + sum(replaced) + (name in out):
                yield f"{name} was taken out, and the log gives no reason"

    def _of_tables(self) -> Iterator[str]:
        drawn: dict[tuple[int, int, frozenset[int]], list[Table]] = {}
        expected = 1
        for table in self._store.tables(retired_too=True):
            if table.id != expected:
                yield f"table {expected} has been deleted"
            expected = table.id + 1
            self.tables_set_aside += not table.active
            drawn.setdefault((table.stage, table.round, table.seats), []).append(table)
        for *earlier, latest in drawn.values():
            names = [self._bots[bot].name for bot in latest.bots]
            unruled = self._redrawn_by_an_earlier_release(latest, names)
            for table, again in zip(earlier, [*earlier[1:], latest], strict=False):
                voided = rejudgings(self._rulings, table.id, names)
                if table.active:
                    yield f"table {table.id} still counts, but was drawn again as table {again.id}"
                elif all(r.last_table >= again.id for r in voided) and (unruled := unruled - 1) < 0:
                    yield (
                        f"table {table.id} was set aside and drawn again as table {again.id}, "
                        "and the log gives no reason"
                    )
            is_void = bool(rejudgings(self._rulings, latest.id, names))
            if latest.active and is_void:
                yield f"table {latest.id} still counts, but a bot of it was to be judged again"
            if not (latest.active or is_void or self._may_have_gone(latest)):
                yield f"table {latest.id} was set aside, and the log gives no reason"

    def _may_have_gone(self, table: Table) -> bool:
        """That a table which the draw still gives is back is for `wrong_draws` to check."""
        if not all(self._bots[bot].active for bot in table.bots):
            return True
        if table.play_off:
            return table.play_off in play_offs(self._rulings)
        later = {ruling.kind for ruling in self._rulings if ruling.last_table >= table.id}
        first = self._schedule.pairings[0]
        if table.stage > 1 or not isinstance(first, DrawnAtOnce):
            return bool(later)
        earlier = {ruling.kind for ruling in self._rulings if ruling.last_table < table.id}
        made_up_for_a_bot_now_back = DISQUALIFY in earlier and REINSTATE in later
        regrouped = self._changes_of_opponents("withdrew", "disqualified") > 0
        return made_up_for_a_bot_now_back or regrouped

    def _redrawn_by_an_earlier_release(self, table: Table, names: list[str]) -> int:
        """How often at most. It stored no rulings, and brought back no table."""
        events = [f"rejudging {name}" for name in names]
        rejudged = sum(self._logged[event] - self._ruled[event] for event in events)
        regrouped = max(0, self._changes_of_opponents("withdrew", "added") - 1)
        return rejudged + regrouped if (table.stage, table.round) == (1, 1) else 0

    def _changes_of_opponents(self, *verbs: str) -> int:
        """With each, a gauntlet's opponents were grouped anew."""
        opponents = self._schedule.plan.stages[0].against
        return sum(self._logged[f"{verb} {name}"] for verb in verbs for name in opponents)
