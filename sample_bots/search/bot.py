"""Information-set Monte Carlo: tries each promising move in deals that fit what it has seen.

Every move is tried in the same deals, so that luck cancels, and one that falls well behind is
dropped. A guide for each game says which moves to try and how to play on from them.
"""

import sys
import time
from collections.abc import Callable
from math import ceil, sqrt
from typing import Any

from guides import GUIDES, Guide, guide_for  # type: ignore[import-not-found]  # beside this file

from arena.simulator import State, sampler

EFFORT = next((float(word.split("=")[1]) for word in sys.argv if word.startswith("effort=")), 1.0)
SHARE_OF_CLOCK = 0.3  # leaves room for the playout in progress, and for a busy machine


def move(turn: Any, effort: float = EFFORT) -> Any:
    if turn.game not in GUIDES:
        return turn.random.choice(turn.legal)
    sample = sampler(turn)  # on every turn, even a forced one, so that it sees every event
    if len(turn.legal) == 1:
        return turn.legal[0]
    return search(turn, guide_for(turn), sample, float(turn.params.get("effort", effort)))


def search(turn: Any, guide: Guide, sample: Callable[[], State], effort: float) -> Any:
    deadline = time.monotonic() + SHARE_OF_CLOCK * turn.time_ms / 1000
    field = sorted(guide.candidates(turn), key=lambda entry: -entry[0])
    for tried in range(1, ceil(effort * guide.deals(turn)) + 1):
        if len(field) == 1:
            break
        deal, results = guide.draw(sample, turn), []
        for total, candidate in field:
            if time.monotonic() > deadline:
                return field[0][1]  # the best of the last round that all of them finished
            state = deal.copy()
            state.apply(candidate)
            results.append((total + guide.play_out(state, turn), candidate))
        results.sort(key=lambda entry: -entry[0])
        in_reach = results[0][0] - guide.LUCK * sqrt(tried)
        field = [entry for entry in results if entry[0] >= in_reach]
    return field[0][1]
