"""Checks that the log gives a reason for every bot and table that no longer counts."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from tournaments.rulings import DISQUALIFY, REINSTATE, disqualified, play_offs, rejudgings
from tournaments.schedule import Schedule
from tournaments.store import Store, Table

NO_REASON = "and the log gives no reason"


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
                yield f"{name} was taken out, {NO_REASON}"

    def _of_tables(self) -> Iterator[str]:
        drawn: dict[tuple[int, int, frozenset[int]], list[Table]] = {}
        expected = 1
        for table in self._store.tables(retired_too=True):
            if table.id != expected:
                yield f"table {expected} has been deleted"
            expected = table.id + 1
            self.tables_set_aside += not table.active
            drawn.setdefault((table.stage, table.round, table.seats), []).append(table)
        for copies in drawn.values():
            yield from self._of_copies(copies)

    def _of_copies(self, copies: list[Table]) -> Iterator[str]:
        """Tables of the same bots in one round, oldest first. No one may pick among them."""
        names, valid = [self._bots[bot].name for bot in copies[0].bots], []
        for table in copies:
            if not rejudgings(self._rulings, table.id, names):
                valid.append(table)
            elif table.active:
                yield f"table {table.id} still counts, but a bot of it was to be judged again"
        if is_patchable := self._is_patchable(copies[0]):
            excused = [t for t in copies[:-1] if not t.active][: self._redrawn_unruled(names)]
            valid = [table for table in valid if table not in excused]
        for table, again in pairwise(valid):
            if is_patchable or (again.active and not table.active):
                how = "counts, and was" if table.active else "was set aside and"
                yield f"table {table.id} {how} drawn again as table {again.id}, {NO_REASON}"
        for table in valid:
            if not (table.active or self._may_have_gone(table)):
                yield f"table {table.id} was set aside, {NO_REASON}"

    def _is_patchable(self, table: Table) -> bool:
        """Whether it is in a first stage that takes a change of field without a fresh draw."""
        return (table.stage, table.round) == (1, 1) and not self._schedule.pairings[0].by_rounds

    def _may_have_gone(self, table: Table) -> bool:
        """That a table which the draw still gives is back is for `wrong_draws` to check."""
        if not all(self._bots[bot].active for bot in table.bots):
            return True
        if table.play_off:
            return table.play_off in play_offs(self._rulings)
        later = {ruling.kind for ruling in self._rulings if ruling.last_table >= table.id}
        if not self._is_patchable(table):
            return bool(later)
        earlier = {ruling.kind for ruling in self._rulings if ruling.last_table < table.id}
        made_up_for_a_bot_now_back = DISQUALIFY in earlier and REINSTATE in later
        regrouped = self._changes_of_opponents("withdrew", "disqualified") > 0
        return made_up_for_a_bot_now_back or regrouped

    def _redrawn_unruled(self, names: list[str]) -> int:
        """How often an earlier release, which stored no rulings, can have redrawn their table."""
        events = [f"rejudging {name}" for name in names]
        rejudged = sum(self._logged[event] - self._ruled[event] for event in events)
        regrouped = max(0, self._changes_of_opponents("withdrew", "added") - 1)
        return rejudged + regrouped

    def _changes_of_opponents(self, *verbs: str) -> int:
        """With each, a gauntlet's opponents were grouped anew."""
        opponents = self._schedule.plan.stages[0].against
        return sum(self._logged[f"{verb} {name}"] for verb in verbs for name in opponents)
