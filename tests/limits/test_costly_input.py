"""Small files that once cost gigabytes or hours. Their cost is in benchmarks/costly_input.py."""

import io
import json
import os
import re
import tarfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import msgpack
import pytest
from commanding import FIRST_MOVE, family, write
from downloads import MANIFEST, zipped

from arena.api import rating
from arena.classroom.gradebook.filling import read_gradebook
from arena.classroom.gradescope.submission import take_submission
from arena.classroom.grading.entrants import find_candidates
from arena.errors import InputError
from arena.hosting.python_source import imported_names, is_function_bot
from arena.intake import reader
from arena.intake.expectations import Expectations
from arena.intake.importing import import_submissions
from arena.intake.reader import Reader, apart
from arena.intake.verdicts import NotReadyError
from arena.options import Given, Option
from arena.referee.record import PRIMER, Record
from arena.reports.formats import print_json
from arena.tomlfile import TomlFile

DOTTED = "a." * 1500 + "a = 1\n"
WEIGHTS = FIRST_MOVE + "W = [" + "7," * 300_000 + "]\n"


def pax_tar(own=None, shared=None):
    buffer, entry = io.BytesIO(), tarfile.TarInfo("bot.py")
    entry.size, entry.pax_headers = len(FIRST_MOVE), own or {}
    with tarfile.open(fileobj=buffer, mode="w", pax_headers=shared) as archive:
        archive.addfile(entry, io.BytesIO(FIRST_MOVE.encode()))
    return buffer.getvalue()


COSTLY = {
    "a.zip": (zipped({"bot.py": FIRST_MOVE, "bot.toml": MANIFEST + DOTTED}), "16 parts"),
    "b.zip": (zipped({"bot.toml": MANIFEST + "transport = 0x" + "f" * 4000}), "200 characters"),
    "c.zip": (zipped({"src/main.rs": "fn main() {}", "Cargo.toml": DOTTED}), "Cargo.toml, line 1"),
    "d.zip": (zipped({"bot.js": "1", "package.json": "[" * 200_000}), ""),
    "e.py": (WEIGHTS.encode(), ""),
    "f.py": ((FIRST_MOVE + "x = " + "-" * 100_000 + "1").encode(), "syntax error"),
    "g.tar": (pax_tar({"comment": "x" * 20_000}), "tar header of over 16 KiB"),
    "h.tar": (pax_tar(shared={f"k{n}": "" for n in range(100)}), "over 64 fields"),
    "i.tar": (pax_tar({"comment": "x" * 16_000}), ""),
    "z.py": (FIRST_MOVE.encode(), ""),
}


def imported(files):
    for name, data in files.items():
        write(Path("in", name)).write_bytes(data)
    found = import_submissions(Path("in"), Path("out"), Expectations(), print)
    return [each.entrant for each in found]


def test_each_costly_submission_gets_its_verdict_even_from_a_thread(here):
    with ThreadPoolExecutor(1) as thread:
        entrants = thread.submit(imported, {n: data for n, (data, _) in COSTLY.items()}).result()
    for entrant, (_, words) in zip(entrants, COSTLY.values(), strict=True):
        assert words in entrant.reason and entrant.ready == (not words), entrant
    assert not family(None, "intake.reader")


@pytest.mark.slow
def test_a_submission_that_is_slow_to_read_stops_no_other(here, monkeypatch):
    monkeypatch.setattr(reader, "READING_SECONDS", 1)
    # The compiler compares each keyword with every other.
    call = "f(" + "".join(f"{chr(0x4E00 + n % 999)}{n // 999}=0," for n in range(30_000)) + ")\n"
    modules = {f"m{n}.py": f"{call}# {n}" for n in range(8)}  # equal ones are compiled once
    slow = zipped(
        {"bot.py": "".join(f"import {m[:-3]}\n" for m in modules) + FIRST_MOVE, **modules}
    )
    first, second = imported({"a.zip": slow, "b.py": FIRST_MOVE.encode()})
    assert (first.verdict, second.verdict) == ("refused", "ready")
    assert "seconds to read" in first.reason


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ((bytearray, 2**31), "too much memory"),
        ((json.loads, "[" * 1_000_000), "nested too deeply"),
        ((os._exit, 1), "died"),
        ((int, "x"), "could not read it"),
        pytest.param((re.match, "(a+)+b", "a" * 40), "seconds to read", marks=pytest.mark.slow),
    ],
    ids=["memory", "depth", "death", "mistake", "time"],
)
def test_any_failure_is_a_verdict_and_the_reader_goes_on(monkeypatch, call, words):
    monkeypatch.setattr(reader, "READING_SECONDS", 2)
    with closing(Reader()) as process:
        with pytest.raises(NotReadyError, match=words), process.submission():
            apart(*call)
        with process.submission():
            assert apart(os.getpid) != os.getpid()


def test_the_autograder_gives_a_verdict_too(here):
    write("up/Cargo.toml", DOTTED)
    write("up/src/main.rs", "fn main() {}")
    assert take_submission(here / "up", here / "bot", Expectations()).entrant.verdict == "refused"


def test_grading_a_plain_folder_passes_over_costly_entries(here):
    write("class/a/bot.toml", MANIFEST + DOTTED)
    write("class/b.py", "".join(f"import m{n}\n" for n in range(20_001)))
    write("class/c.py", WEIGHTS)
    a, b, c = find_candidates("class", {}, print)
    assert "16 parts" in a.entrant.reason and "20,000 modules" in b.entrant.reason
    assert c.entry


@pytest.mark.parametrize(
    ("source", "imports", "plays"),
    [
        ("import a.b as c, d  # import e\nfrom f.g import (h,\n move)", "a d f", True),
        ("try: import a\nexcept ImportError: pass; from . import b\nmove = a.best", "a", True),
        ('"""\nimport a\ndef move(turn): pass\n"""\nimport \\\n b', "b", False),
        ("class Bot:\n    def move(self):\n        import a\n", "a", False),
        ("if True:\n    def move(turn): return importlib.import_module('a.b')", "a", True),
        ("send(\n    move=1)\nx.move = move.y = 2\nfrom a import move as b", "a", False),
        ("from a import *", "a", True),
        ("x = (\ndef move[T](turn): pass", "", True),
        ("move = 1\nos.environ['ARENA_ENDPOINT']", "", False),
        ("move = 1\nf\"{os.environ['ARENA_ENDPOINT']}\"", "", False),
        ("move = 1  # 'ARENA_ENDPOINT'\n'Needs no ARENA_ENDPOINT'", "", True),
    ],
)
def test_python_source_is_read_without_the_parser(here, source, imports, plays):
    path = write("bot.py", source)
    assert (imported_names(path), is_function_bot(path, [path])) == ({*imports.split()}, plays)


PAST_TOML_LIMITS = {
    "line 2: a key has at most 16 parts": DOTTED,
    "16 parts between its dots": "[" + "\"a\" . 'b'." * 9 + "c]",
    "at most 100,000 keys and values": "".join(f"k{n}=1\n" for n in range(50_000)),
    "line 2: a number or an unquoted key has at most 200": "sets = 0x" + "f" * 4000,
    "brackets go at most 16 deep": "bots = " + "[{a=" * 500,
}


@pytest.mark.parametrize("words", PAST_TOML_LIMITS)
def test_a_toml_file_past_a_limit_is_refused(here, refused, words):
    assert words in refused("run", write("t.toml", 'game = "seep"\n' + PAST_TOML_LIMITS[words]))


def test_texts_and_comments_count_for_no_toml_limit(here):
    noise = "a." * 50 + "[" * 50 + "9" * 300
    text = f"# {noise}\na = \"\\\"{noise}\"\nb = '''\n'{noise}''''\nc = [{'0.5, ' * 50}]"
    assert TomlFile(write("t.toml", text)).top()["b"].value == f"'{noise}'"


def test_a_number_too_long_to_print_is_still_refused_in_words():
    with pytest.raises(InputError, match="too large to show"):
        Option("sets", 1, "").read(Given(16**4000, "here"))


PAST_GRADEBOOK_LIMITS = {
    "at most 2,000,000 cells": "," * 2_000_000,
    "line 3: a row has at most 10,000 cells": "," * 20_000,
    "on 200,000 lines": "\r" * 300_000,
}


@pytest.mark.parametrize("words", PAST_GRADEBOOK_LIMITS)
def test_a_gradebook_past_a_limit_is_refused(here, words):
    path = here / "g.csv"
    path.write_text("Student,ID,Bot (7)\nAnn,1,\n" + PAST_GRADEBOOK_LIMITS[words])
    with pytest.raises(InputError, match=f"g.csv.*{words}"):
        read_gradebook(path)


def test_a_row_of_results_has_a_limit(here, refused):
    write("r.csv", "match,bot,rank\n1,a,1" + ',"\n"' * 300_000)
    assert "line 2: a row has at most 1,000,000 characters" in refused("rate", "r.csv")


def test_json_in_pieces_is_the_same_text(here, capsys):
    rows = "".join(f'{n},"b{n % 40}}},",{1 + n % 2}\n{n},é{n % 3},2\n' for n in range(200))
    summary = rating.rate(write("r.csv", "match,bot,rank\n" + rows), 1, None)
    for value in (summary, summary.to_json()):
        print_json(value)
        assert capsys.readouterr().out == json.dumps(summary.to_json(), indent=2) + "\n"


@pytest.mark.parametrize(
    ("start", "piece", "pieces", "words"),
    [
        (b"", bytes(2**20), 130, "unpacks to more"),
        (b"\xdc\x00\x64", msgpack.packb([[]] * 10_000), 100, "more values"),
    ],
    ids=["bytes", "values"],
)
def test_a_record_cannot_unpack_without_end(start, piece, pieces, words):
    packer = zlib.compressobj(zdict=PRIMER)
    data = b"".join([*map(packer.compress, [start, *[piece] * pieces]), packer.flush()])
    with pytest.raises(ValueError, match=words):
        Record.unpack(data)


def test_a_record_full_of_one_bot_s_chatter_still_opens():
    moves = range(3000)
    record = Record("seep", 1, {}, {}, "forfeit", ["a", "b"], [[0], [1]], b"")
    record.moves, record.seats = [{"do": "pass"} for _ in moves], [0 for _ in moves]
    record.times_us, record.notes = [*moves], dict.fromkeys(moves, "x" * 1000)
    record.scores, record.ranks, record.logs = [0, 0], [1, 1], {0: "x" * 10 * 2**20}
    assert Record.unpack(record.pack()) == record
