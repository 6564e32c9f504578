"""The blocks of sets in which a table is played."""

from collections.abc import Iterator
from itertools import islice
from math import ceil

# Small at first, so that every table has results early; then long, to spread a bot's start-up.
# A bot that keeps state through a batch plays differently if these change.
FIRST_BLOCKS = (10, 15, 25, 50)
BLOCK = 100


def count_blocks(sets: int) -> int:
    first = list(islice(blocks(sets), len(FIRST_BLOCKS)))
    return len(first) + ceil((sets - first[-1][-1]) / BLOCK)


def blocks(sets: int) -> Iterator[range]:
    """The set numbers from 1, in blocks whose starts do not depend on `sets`."""
    lengths, start = iter(FIRST_BLOCKS), 1
    while start <= sets:
        stop = start + next(lengths, BLOCK)
        yield range(start, min(stop, sets + 1))
        start = stop
