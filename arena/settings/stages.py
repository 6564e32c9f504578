"""Checks the keys that say who meets whom, at the top of a file or in its [[stages]]."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from arena.errors import InputError
from arena.options import Given, Option, read_options
from arena.spelling import argument
from arena.text import count
from arena.tomlfile import read_texts
from tournaments.adaptive import OPENING_ROUNDS
from tournaments.pairings import PAIRINGS, Adaptive
from tournaments.plan import MOST_COUNT, Plan, Stage

MOST_SETS = 100_000_000
MOST_STAGES = 20

PAIRING_KEYS = (
    Option("sets", Stage.sets, "sets at each table", low=1, high=MOST_SETS),
    Option("pairing", Stage.pairing, "who meets whom", choices=tuple(PAIRINGS)),
    Option("rounds", None, "rounds of a Swiss", low=1, high=1000, kind=int),
    Option("matches", None, "an adaptive stage's budget", low=1, high=MOST_COUNT, kind=int),
    Option("top", None, "the places that an adaptive stage plays for", 1, MOST_COUNT, kind=int),
)
STAGE_KEYS = (
    *PAIRING_KEYS,
    Option("advance", None, "how many of the best go on", low=1, kind=int),
    Option("against", None, "a gauntlet's opponents"),
)
OF_ONE_STAGE = ("pairing", "rounds", "against", "matches", "top")
OWNERS = {key: name for name, pairing in PAIRINGS.items() for key in pairing.own_keys}

Keys = Mapping[str, Given]


def revised_stages(top: Keys, before: Sequence[Stage], size: int) -> list[Stage]:
    """A stored run's stages, with what `top` says instead."""
    stages = [
        {o.name: Given(v, "the run's settings") for o in STAGE_KEYS if (v := getattr(s, o.name))}
        for s in before
    ]
    return (
        read_stages(top, stages, size)
        if stages[1:]
        else read_stages({**stages[0], **top}, (), size)
    )


def read_stages(top: Keys, stages: Sequence[Keys], size: int) -> list[Stage]:
    """`sets` at the top is each stage's default, and as a flag it overrides them all."""
    sets = {key: top[key] for key in ("sets",) if key in top}
    own = {key: top[key] for key in OF_ONE_STAGE if key in top}
    if not stages:
        return [_read_stage(sets | own)]
    if own:
        key, given = next(iter(own.items()))
        raise InputError(f"{given.place}: this tournament has [[stages]]. Set {key} in a stage.")
    plan = [_read_stage({**sets, **keys}) for keys in stages]
    for keys, stage, following in zip(stages, plan, [*plan[1:], None], strict=True):
        if stage.advance is None:
            continue
        place = keys["advance"].place
        if following is None:
            raise InputError(
                f"{place}: no stage follows this one. Add one, or take advance out of the last."
            )
        if stage.advance < (needed := size - len(following.against)):
            raise InputError(
                f"{place}: the next stage cannot fill a table of {size} sides. "
                f"Make advance at least {needed}."
            )
    if sets and sets["sets"].is_argument:
        return [replace(stage, sets=_read_stage(sets).sets) for stage in plan]
    return plan


def require_budgets(plan: Plan, entries: int, size: int) -> None:
    """Each adaptive stage must rank by wins, and be able to give every bot its minimum."""
    for number, (stage, bots) in enumerate(
        zip(plan.stages, plan.field_sizes(entries), strict=True)
    ):
        if stage.matches and plan.measure.in_points:
            raise InputError(
                f"An adaptive stage chooses its tables by wins, so it cannot rank by "
                f"{plan.measure.by}. Leave out {argument('by')}, or use a swiss or a round-robin."
            )
        if stage.matches and stage.matches < (least := Adaptive(stage, size).least_budget(bots)):
            staged = len(plan.stages) > 1
            matches, sets = (key if staged else argument(key) for key in ("matches", "sets"))
            raise InputError(
                f"Stage {number + 1}: "
                * staged
                + f"{count(bots, 'bot')} need a budget of at least {least:,} matches, so that each "
                f"plays {OPENING_ROUNDS} tables of {count(stage.sets, 'set')}, and it is "
                f"{stage.matches:,}. Raise {matches}{f', or lower {sets}' * (stage.sets > 1)}."
            )


def opponents_in(keys: Keys) -> list[str]:
    return read_texts(keys.get("against", Given([], "")), "against", '["random", "greedy"]')


def _read_stage(keys: Keys) -> Stage:
    plain = {key: given for key, given in keys.items() if key != "against"}
    values = read_options(STAGE_KEYS, plain, "a key of a stage")
    stage = Stage(**values, against=sorted(set(opponents_in(keys))))
    pairing = PAIRINGS[stage.pairing]
    for key, owner in OWNERS.items():
        if getattr(stage, key) and stage.pairing != owner:
            cure = argument("pairing", owner) if keys[key].is_argument else f'pairing = "{owner}"'
            raise InputError(
                f"{keys[key].place}: {key} is only for {PAIRINGS[owner].noun()}, and this is "
                f"{pairing.noun()}. Leave it out, or use {cure}"
            )
    if "against" in pairing.own_keys and not stage.against:
        given = keys["pairing"]
        cure = argument("against", ["greedy"]) if given.is_argument else 'against = ["greedy"]'
        raise InputError(
            f"{given.place}: a {pairing.name} needs opponents. Name them, as in {cure}"
        )
    if "matches" in pairing.own_keys and not stage.matches:
        given = keys["pairing"]
        cure = argument("matches", 5000) if given.is_argument else "matches = 5000"
        raise InputError(f"{given.place}: {pairing.noun()} needs a budget. Give one, as in {cure}")
    sets = values.get("sets", pairing.default_sets)
    return replace(stage, sets=sets, pairing_revision=pairing.revision)
