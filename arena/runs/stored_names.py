"""A command's names for its bots, as the run that it goes on with spells them."""

from dataclasses import replace
from pathlib import Path

from arena.errors import InputError
from arena.hosting.entries import NAME_CHARACTERS, Entry
from arena.names import known_as, look_of
from arena.runs.folder import reading, state_at
from arena.settings.settings import Settings
from arena.text import in_escapes, shorten


def under_stored_spellings(
    folder: Path | None, settings: Settings, entries: list[Entry] | None
) -> tuple[Settings, list[Entry] | None]:
    """Cards come from the names, so a stored one never changes."""
    if not (folder and entries and state_at(folder)):
        return settings, entries
    with reading(folder) as run:
        known = {bot.name for bot in run.store.bots().values()}
    looks = {look_of(name): name for name in known}

    def stored(name: str) -> str:
        # Escapes make a name longer, so it may have been cut.
        for spelling in (known_as(name, known), shorten(in_escapes(name), NAME_CHARACTERS)):
            if spelling in known:
                return spelling
        if twin := looks.get(look_of(name)):
            raise InputError(
                f"'{in_escapes(name)}' looks just like '{in_escapes(twin)}', which {folder} has "
                "already. Give it another name, with NAME=BOT."
            )
        return name

    plan, test = settings.plan, settings.plan.comparison
    stages = [
        replace(stage, against=sorted(map(stored, stage.against))) if stage.against else stage
        for stage in plan.stages
    ]
    test = test and replace(test, new=stored(test.new), old=stored(test.old))
    settings = replace(settings, plan=replace(plan, stages=stages, comparison=test))
    return settings, [replace(entry, name=stored(entry.name)) for entry in entries]
