"""Each reader gives a result or a clear error. For a longer search: FUZZ=20 pytest THIS_FILE."""

import gzip
import json
import lzma
import os
import re
import shutil
import sqlite3
import tomllib
import zlib
from contextlib import closing, suppress
from pathlib import Path

import msgpack
import pytest
from commanding import FIRST_MOVE, ROOT
from downloads import MANIFEST, tarred, zipped
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from arena.api import rating
from arena.classroom.gradebook.filling import read_gradebook
from arena.errors import InputError
from arena.hosting.manifest import read_manifest
from arena.intake.archives import read_archive
from arena.intake.limits import Budget
from arena.intake.verdicts import NotReadyError
from arena.referee.record import PRIMER
from arena.settings.request import request_from_file, settle
from arena.toml_limits import passed_limit
from protocol import codec, messages
from tournaments.match_store import seal_of


def tries(examples):
    times = int(os.environ.get("FUZZ", 1))
    return settings(
        max_examples=examples * times,
        suppress_health_check=list(HealthCheck),
        phases=[Phase.generate],
    )


def spliced(data, edits):
    for place, removed, added in edits:
        place %= len(data) + 1
        data = data[:place] + added + data[place + (len(added) if removed is None else removed) :]
    return data


def altered(samples, words=(b"\0", b"\xff\xff\xff\xff")):
    """A good file with a few changes gets further into a reader than noise does."""
    added = st.sampled_from(words) | st.binary(max_size=3)
    edit = st.tuples(st.integers(0, 10**6), st.sampled_from([None, None, 0, 1, 5, 10**6]), added)
    return st.builds(spliced, st.sampled_from(samples), st.lists(edit, min_size=1, max_size=3))


SCALARS = st.sampled_from([None, True, 0, -1, 1, 2, 99, 2**62, 0.5, 1e300, "", "x", "swiss", "\0"])
VALUES = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=1), inner),
    max_leaves=4,
)
TOML = [path.read_bytes() for path in sorted(ROOT.glob("tournaments/examples/*.toml"))]
TOML_WORDS = (
    b"[ ]] {a=1} . \" ''' \\ = nan inf -1 1e999 0x 1979-05-27 [[stages]] [params.a]".split()
)


@tries(100)
@given(data=altered([*TOML, MANIFEST.encode()], [*TOML_WORDS, b"\n", b"\r"]))
def test_toml(here, data):
    (path := here / "t.toml").write_bytes(data)
    with suppress(InputError):
        read_manifest(path)
    with suppress(InputError):
        settle(request_from_file(path), 4)


@tries(100)
@given(
    st.lists(st.sampled_from(['"', "'", '"""', "'''", "\\", "#", "\n", "x", "\\\n"]), max_size=7)
)
def test_no_quoting_hides_a_long_key(pieces):
    text = f"a = {''.join(pieces)}\n" + "b." * 20 + "c = 1"
    with suppress(tomllib.TOMLDecodeError):
        assert "b" not in tomllib.loads(text) or passed_limit(text)


CSV = [
    b"match,bot,rank,set,score,forfeit\n1,a,1,s,5,0\n1,b,2,s,3,0\n2,a,1,s,1,1\n2,c,1,s,1,0\n",
    b"sep=;\r\na;b;x;y\r\nann;bo;1,5;2\r\nbo;cy;0;0\r\n",
    b'Student,ID,Bot (7)\n Points Possible,,10.00\n"Ann, A",1,\nBo,2,3.5\n',
    b"Identifier,Full name,Grade,Maximum Grade\nParticipant 1,Ann,,10.00\n",
]


@tries(50)
@given(data=altered(CSV, [*b'" , ; sep= 9e99 - nan \xff\xfe \xc2\xa0'.split(), b"\n", b"\r", b" "]))
def test_csv(here, data):
    (path := here / "r.csv").write_bytes(data)
    for columns in ((), (["a", "b"], ["x", "y"])):
        with suppress(InputError):
            rating.rate(path, 1, None, *columns).to_json()
    with suppress(InputError):
        read_gradebook(path)


FILES = {"bot.py": FIRST_MOVE, "é/" + "long" * 30: "x"}
TAR = gzip.decompress(tarred(FILES))[:3072]


@tries(200)
@given(altered([zipped(FILES), TAR, gzip.compress(TAR, mtime=0), lzma.compress(TAR)]))
def test_archives(data):
    with suppress(NotReadyError):
        read_archive("a.zip", data, Budget.for_upload(len(data)))


ANSWER = {"type": "move", "move": {"do": "play", "cards": ["2C"]}, "note": "x"}


@tries(200)
@given(
    altered([codec.encode(ANSWER), codec.encode_line(ANSWER)])
    | st.builds(lambda k, v: msgpack.packb(ANSWER | {k: v}), st.sampled_from([*ANSWER]), VALUES)
)
def test_messages(data):
    for decode in (codec.decode, codec.decode_line):
        with suppress(codec.ProtocolError):
            messages.read_move(decode(data))


COMMANDS = [
    *("verify r", "table r --faults", "table r --format json", "export r"),
    *("export r --format csv", "replay r", "replay r t1s1r1"),
    pytest.param("report r --out site", marks=pytest.mark.slow),
    pytest.param("run --out r", marks=pytest.mark.slow),
]


def edit_cell(database, draw):
    tables = database.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
    (table,) = draw(st.sampled_from([("settings",), ("matches",), *tables]))
    rows = database.execute(f"SELECT * FROM {table}")
    columns, rows = [column[0] for column in rows.description], rows.fetchall()
    row = dict(zip(columns, draw(st.sampled_from(rows)), strict=True))
    where, old = " AND ".join(f"{column} IS ?" for column in columns), [*row.values()]
    database.execute(f"DELETE FROM {table} WHERE {where}", old)
    if column := draw(st.sampled_from([*columns, columns[-1], columns[-1], None])):
        if column == "record":
            record = msgpack.unpackb(
                zlib.decompressobj(zdict=PRIMER).decompress(row[column]), strict_map_key=False
            )
            row[column] = zlib.compress(msgpack.packb(with_one_change(record, draw)))
            row["seal"] = seal_of(row[column])
        elif column in ("value", "params", "bots"):
            row[column] = json.dumps(with_one_change(json.loads(row[column]), draw))
        else:
            row[column] = draw(SCALARS | st.binary(max_size=2))
        database.execute(
            f"INSERT INTO {table} VALUES ({','.join('?' * len(row))})", [*row.values()]
        )


def with_one_change(value, draw):
    if not (value and isinstance(value, dict | list) and draw(st.integers(0, 3))):
        return draw(VALUES)
    key = draw(st.sampled_from([*value] if isinstance(value, dict) else range(len(value))))
    value[key] = with_one_change(value[key], draw)
    return value


@pytest.mark.parametrize("command", COMMANDS)
@tries(8)
@given(data=st.data())
def test_damaged_databases(whole_run, run, in_process, command, data):
    path = Path(shutil.copy(whole_run.folder / "arena.sqlite", run))
    if data.draw(st.integers(0, 4)):
        with closing(sqlite3.connect(path)) as database, suppress(sqlite3.IntegrityError), database:
            edit_cell(database, data.draw)
    else:
        whole = path.read_bytes()
        used = [run.span() for run in re.finditer(rb"[^\0]+", whole)]
        place = data.draw(st.integers(*data.draw(st.sampled_from(used))))
        path.write_bytes(spliced(whole, [(place, None, data.draw(st.binary(min_size=1)))]))
    status, printed = in_process(*command.split())
    assert status == 0 or printed.err.count("Error: ") or "verify" in command
