"""Connects a `move(turn)` function to the arena."""

import gc
import os
import random
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import msgpack
import zmq
import zmq.backend

from protocol import ENDPOINT_VARIABLE, TOKEN_VARIABLE, VERSION
from protocol.player import Player, Turn, packable


def serve(move: Callable[[Turn], Any]) -> None:
    """Play matches until the arena says bye."""
    player = Player(move)
    pack = msgpack.Packer(strict_types=True).pack
    with zmq.Context() as context, context.socket(zmq.REQ) as socket:
        socket.linger = 0
        socket.connect(os.environ[ENDPOINT_VARIABLE])
        token = os.environ[TOKEN_VARIABLE]
        socket.send(pack({"type": "hello", "protocol": VERSION, "token": token}))
        gc.freeze()  # what has been loaded by now need never be searched for garbage
        receive, unpack, answer = socket.recv, msgpack.unpackb, player.answer
        send = zmq.backend.Socket.send  # the compiled method, without its wrapper
        while (message := unpack(receive()))["type"] != "bye":
            if message["type"] == "start":
                seed_global_generators(message["seed"])
            reply = answer(message)
            try:
                data = pack(reply)
            except (TypeError, ValueError, OverflowError):  # the tolerant way is slower
                data = _packed_anyhow(reply)
            send(socket, data)


def seed_global_generators(seed: int) -> None:
    """So that a bot which uses `random` or `numpy.random` repeats its play too."""
    random.seed(seed + 2**31)  # another stream than that of `turn.random`
    if hasattr(numpy := sys.modules.get("numpy"), "ndarray"):
        with suppress(ImportError):  # it loads `secrets`, which a file of the bot's may hide
            numpy.random.seed(seed)  # type: ignore[union-attr]


def _packed_anyhow(reply: dict[str, Any]) -> bytes:
    try:
        return msgpack.packb(reply, default=packable, unicode_errors="replace")
    except (
        TypeError,
        ValueError,
        OverflowError,
        RecursionError,
    ):  # as for a list that holds itself
        return msgpack.packb(
            reply | {"move": ascii(reply["move"])[:1000]}, unicode_errors="replace"
        )
