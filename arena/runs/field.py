"""How the bots that a command names differ from a stored run's, and bringing the run into line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from arena.errors import InputError, suggest
from arena.hosting.entries import Entry
from arena.runs.replanning import rebalance, regroup_gauntlet, seat_newcomer
from arena.settings.params import difference
from arena.spelling import argument
from arena.text import count
from tournaments.store import Store


@dataclass(frozen=True)
class Changes:
    """The names given to the arguments of the same names."""

    replace: Sequence[str] = ()
    withdraw: Sequence[str] = ()
    rejudge: Sequence[str] = ()

    def __bool__(self) -> bool:
        return any(vars(self).values())


class FieldChange:
    """`entries` is None if the command names no bots."""

    def __init__(self, store: Store, entries: Sequence[Entry] | None, changes: Changes) -> None:
        self._store, self._changes, self._active = store, changes, store.active_bots()
        self._given = {entry.name: entry for entry in _under_stored_names(store, entries or ())}
        known = {bot.name for bot in store.bots().values()}
        self._check_names(known)
        # A pattern may go on matching a withdrawn entry, which must not bring it back.
        self._absent = (known - self._active.keys() - set(changes.replace)) | set(changes.withdraw)
        staying = self._active.keys() - self._absent
        self._new = sorted(self._given.keys() - self._active.keys() - self._absent)
        self._changed = {
            name: how
            for name in sorted(staying & self._given.keys())
            if (how := self._how_changed(name))
        }
        self._missing = [] if entries is None else sorted(staying - self._given.keys())
        self.names = staying | set(self._new)
        self.latecomers = [*self._changed, *self._new]

    def problems(self) -> Iterator[str]:
        """The changes that the command implies without asking for them."""
        for name, how in self._changed.items():
            if name not in self._changes.replace:
                yield f"{how}; to judge them anew: {argument('replace', [name])}"
        for name in self._missing:
            yield f"{name} is not among these bots; to take it out: {argument('withdraw', [name])}"

    def wanted(self, afresh: bool) -> Iterator[str]:
        """Each change that the command asks for or implies."""
        leaving = sorted({*self._missing, *(self._absent & self._active.keys())})
        yield from (f"{name} would be taken out" for name in leaving)
        yield from self._changed.values()
        yield from (f"{name} would be judged again" for name in self._to_rejudge(afresh))
        yield from (f"{name} would be added" for name in self._new)

    def to_freeze(self) -> list[Entry]:
        """Those that come in, and those whose copy may have been removed to be made again."""
        digests = {bot.digest for bot in self._active.values()}
        staying = [entry for name, entry in self._given.items() if name not in self._absent]
        return [
            entry for entry in staying if entry.name in self.latecomers or entry.digest in digests
        ]

    def apply(self, table_size: int, afresh: bool) -> Iterator[str]:
        """Gives each change as the run logs it, which anyone may read: so with no parameter."""
        store, active, plan = self._store, self._active, self._store.plan()
        for name in sorted(self._absent & active.keys()):
            store.withdraw(active[name].id)
            yield f"withdrew {name}"
        successors = {}
        for name in self._changed:
            old, new = active[name], self._given[name]
            successors[old.id] = store.add_bot(name, new.digest, new.params)
            files = f"its files were {old.digest[:12]} and are now {new.digest[:12]}"
            how = "it has other parameters" if old.digest == new.digest else files
            yield f"replaced {name}: {how}"
        rejudged, state = self._to_rejudge(afresh), store.state()
        store.save_state(
            replace(state, rejudging=[*([] if afresh else state.rejudging), *rejudged])
        )
        for name in rejudged:
            successors.setdefault(active[name].id, active[name].id)
            yield f"rejudging {name}"
        store.renew_tables(successors)
        for name in self._new:
            store.add_bot(name, self._given[name].digest, self._given[name].params)
            if name not in plan.opponents:
                seat_newcomer(store, name, table_size)
            yield f"added {name}"
        if (active.keys() ^ self.names).intersection(plan.stages[0].against):
            regroup_gauntlet(store, table_size)
        if active.keys() != self.names and (tables := rebalance(store, table_size)):
            yield f"added {count(tables, 'table')}, so that the schedule is balanced again"

    def _how_changed(self, name: str) -> str:
        old, new = self._active[name], self._given[name]
        alike = () if name in self._changes.replace else (new.first_digest,)
        if old.digest not in (new.digest, *alike):
            return f"the files of {name} have changed"
        how = difference(old.params, new.params)
        return how and f"the parameters of {name} have changed ({how})"

    def _to_rejudge(self, afresh: bool) -> list[str]:
        """Repeating the command only resumes, unless corrected settings make it begin `afresh`."""
        under_way = () if afresh else self._store.state().rejudging
        return sorted(set(self._changes.rejudge).difference(under_way))

    def _check_names(self, known: set[str]) -> None:
        named = [(key, name) for key, names in vars(self._changes).items() for name in set(names)]
        for key, name in named:
            typed = argument(key, [name])
            if name not in known:
                hint = suggest(name, known)
                raise InputError(f"{argument(key)}: the run has no bot '{name}'. {hint}")
            if key == "replace" and name not in self._given:
                raise InputError(f"{typed}: repeat the run's command, with its new files.")
            if key == "rejudge" and name not in self._active:
                raise InputError(f"{typed}: it is withdrawn. {argument('replace')} brings it back.")
            if key != "withdraw" and name in self._changes.withdraw:
                both = f"{argument(key)} and {argument('withdraw')}"
                raise InputError(f"{name} is given to both {both}. Choose one.")


def _under_stored_names(store: Store, entries: Sequence[Entry]) -> list[Entry]:
    """A late `bo/bot` would turn `bot` into `ann/bot`. Its results must stay its own."""
    given, bots = {entry.name for entry in entries}, store.bots().values()
    known = {bot.name for bot in bots}
    unclaimed = {bot.name: bot.digest for bot in bots if bot.name not in given}
    renamed = []
    for entry in entries:
        for name, digest in unclaimed.items():
            if (
                entry.name not in known
                and entry.name.endswith(f"/{name}")
                and entry.digest == digest
            ):
                entry = replace(entry, name=name)
                del unclaimed[name]
                break
        renamed.append(entry)
    return renamed
