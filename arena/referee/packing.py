"""Opens a stored record's bytes, which a stranger may have made to unpack without end."""

import zlib
from collections.abc import Sized
from typing import Any, TypeVar

import msgpack

# Real records keep within both limits: logs have a cap, and each move's time is nearly random.
ALWAYS_ALLOWED_BYTES, MOST_EXPANSION = 80 * 2**20, 300
ALWAYS_ALLOWED_ITEMS, MOST_ITEMS_A_BYTE = 500_000, 20
PIECE_BYTES = 2**18

S = TypeVar("S", bound=Sized)


def unpacked(data: bytes, primer: bytes) -> Any:
    """Raises ValueError or zlib.error if the data is damaged."""
    stream, left = (
        zlib.decompressobj(zdict=primer),
        ALWAYS_ALLOWED_BYTES + MOST_EXPANSION * len(data),
    )
    plain = stream.decompress(data, PIECE_BYTES)
    if stream.eof:
        return msgpack.unpackb(plain, strict_map_key=False)
    while not stream.eof:  # measured first, and not kept
        if not (piece := stream.decompress(stream.unconsumed_tail, PIECE_BYTES * 16)):
            raise ValueError("it is cut short")
        if (left := left - len(piece)) < 0:
            raise ValueError("it unpacks to more than a record can hold")
    most_items = ALWAYS_ALLOWED_ITEMS + MOST_ITEMS_A_BYTE * len(data)
    return _counted(zlib.decompressobj(zdict=primer).decompress(data), most_items)


def _counted(plain: bytes, most_items: int) -> Any:
    left = most_items

    def count(items: S) -> S:
        nonlocal left
        if (left := left - len(items) - 1) < 0:
            raise ValueError("it has more values than a record can hold")
        return items

    return msgpack.unpackb(
        plain,
        strict_map_key=False,
        list_hook=count,
        object_hook=count,
        max_array_len=most_items,
        max_map_len=most_items,
    )
