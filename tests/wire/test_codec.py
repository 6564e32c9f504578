import contextlib
import tracemalloc

import msgpack
import pytest
from hypothesis import given
from hypothesis import strategies as st

from protocol import codec, messages, moves
from protocol.codec import ProtocolError

LEGAL = [
    {"do": "throw", "card": "5C"},
    {"do": "capture", "card": "QH", "loose": ["5D", "7C"], "house": True},
    {"do": "raise", "card": "2H", "from": 10, "value": 12, "loose": []},
    {"do": "flip", "slot": 1},
]


def resolved(move):
    message = codec.decode(msgpack.packb({"type": "move", "move": move}))
    return moves.resolve(messages.read_move(message)[0], LEGAL)


def nested(levels):
    value = 1
    for _ in range(levels - 1):
        value = [value]
    return msgpack.packb({"type": value})


@pytest.mark.parametrize(
    ("sent", "index"),
    [
        (3, 3),
        (3.0, 3),
        (LEGAL[0], 0),
        ({b"do": b"throw", "card": b"5C"}, 0),
        ({**LEGAL[1], "loose": ["7C", "5D"]}, 1),
        ({**LEGAL[2], "from": 10.0}, 2),
        ({**LEGAL[2], "loose": {}}, 2),
        ({**LEGAL[2], "loose": None}, 2),
        ({"do": "raise", "card": "2H", "from": 10, "value": 12}, 2),
    ],
)
def test_what_libraries_really_send_is_accepted(sent, index):
    assert resolved(sent) is LEGAL[index]


@pytest.mark.parametrize(
    "sent",
    [
        *(True, False, -1, 4, 3.5, float("nan"), float("inf"), 2**63, "0", None, [0], {}),
        {"do": "flip", "slot": True},
        {**LEGAL[0], "extra": 1},
        {**LEGAL[1], "loose": ["5D", "7C", "7C"]},
        {"do": "capture", "card": "QH", "house": True},
    ],
)
def test_anything_else_is_no_move(sent):
    assert resolved(sent) is None


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "not exactly one msgpack value"),
        (b"\xc1", "not exactly one msgpack value"),
        (msgpack.packb({"type": "ok"}) * 2, "not exactly one msgpack value"),
        (b'{"type": "ok"}', "sent JSON"),
        (msgpack.packb([1, 2]), "a message is a map"),
        (msgpack.packb({1: 2}), "key that is not text"),
        (msgpack.packb({"a": msgpack.ExtType(0, b"\0")}), "ext value"),
        (msgpack.packb({"a": msgpack.ExtType(0, b"")}), "ext value"),
        (msgpack.packb({"a": msgpack.Timestamp(1)}), "ext value"),
        (nested(17), "16 levels"),
        (b"\x91" * 1020 + b"\x01", "16 levels"),
        (b"\x91" * 5000 + b"\x01", "16 levels"),
        (msgpack.packb({"a": "x" * 65531}), "65,537 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_malformed_message_names_its_cause(data, reason):
    with pytest.raises(ProtocolError, match=reason):
        codec.decode(data)


def test_a_message_at_the_limits_is_accepted():
    assert codec.decode(nested(16))
    assert len(codec.decode(msgpack.packb({"a": "x" * 65530}))["a"]) == 65530
    assert len(codec.decode(msgpack.packb({"a": [0] * 60000}))["a"]) == 60000


def test_headers_that_promise_much_reserve_nothing():
    tracemalloc.start()
    with pytest.raises(ProtocolError):
        codec.decode((b"\xdc\xff\x00" * 500).ljust(65536, b"\0"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2**20


def test_a_note_is_cut():
    assert messages.read_move({"type": "move", "move": 0, "note": "é" * 5000})[1] == "é" * 1000


@given(st.binary(max_size=40))
def test_any_bytes_give_a_map_or_a_protocol_error(data):
    with contextlib.suppress(ProtocolError):
        assert isinstance(codec.decode(b"\x81\xa1a" + data), dict)


_PIECES = [codec.TURN_ID, b"\x01", b"\xcd\x01\x00", b"\xc3", b"\x91", b"\xa9", b"\xcf", b"\xca"]


@given(
    st.sampled_from([0, 3, {"do": "throw", "turn_id": 1}, "turn_id", [b"\xa7turn_id\x01"], 1.0]),
    st.permutations(["type", "move", "turn_id"]),
    st.sampled_from([0, 1, 300, -1, True, 2.0, "2", None]),
    st.lists(st.sampled_from(_PIECES), max_size=2),
)
def test_a_remembered_answer_is_read_as_a_new_one_would_be(move, keys, number, more):
    def reading(decode, data):
        try:
            return repr(decode(data))
        except ProtocolError as error:
            return str(error)

    fields = {"type": "move", "move": move, "turn_id": number}
    for order in (keys, fields):
        data = msgpack.packb({key: fields[key] for key in order}) + b"".join(more)
        assert reading(codec.decode, data) == reading(codec._decode, data)
