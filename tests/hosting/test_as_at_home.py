"""What works on an author's machine works in the arena, or the fault says what differs."""

import json
import shutil
import subprocess
import sys

import pytest
from commanding import FIRST_MOVE, ONE_DEAL, write
from hypothesis import given
from hypothesis import strategies as st
from seating import matches

from arena.hosting.log import Log
from arena.hosting.python_source import is_bot

POOL = """
import multiprocessing
def twice(n):
    return 2 * n
def move(turn):
    if not turn.memory:
        with multiprocessing.get_context({!r}).Pool(2) as pool:
            turn.memory[0] = pool.map(twice, [1, 2])
    return 0
"""
TABLE = """
import time
from multiprocessing import shared_memory
table = shared_memory.SharedMemory(create=True, size={} << 20)
for page in range(0, table.size, 4096):
    table.buf[page] = 1
time.sleep({})
table.unlink()
"""


def faults(source, level=None, **limits):
    return matches(write("bot.py", source), level=level, **limits)[0].faults


def test_a_model_pickled_by_the_script_itself_loads(here):
    source = """
        import pickle
        class Model:
            pick = 0
        if __name__ == "__main__":
            pickle.dump(Model(), open("model", "wb"))
        MODEL = pickle.load(open("model", "rb"))
        def move(turn):
            return MODEL.pick
    """
    write("bot/bot.py", source)
    write("bot/bot.toml", 'run = "python bot.py"')
    subprocess.run([sys.executable, "bot.py"], cwd="bot", check=True)
    assert matches("bot")[0].faults == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "source",
    [
        *map(POOL.format, ["fork", "spawn", "forkserver"]),
        "import numpy\nnumpy.ones((300, 300)) @ numpy.ones((300, 300))\n" + FIRST_MOVE,
        "open(__file__).read(); open('/dev/stderr', 'w').write('x')\n" + FIRST_MOVE,
    ],
    ids=["fork", "spawn", "forkserver", "numpy", "paths"],
)
def test_everyday_python_plays(here, source):
    assert faults(source, "bubblewrap") == []


@pytest.mark.parametrize("level", ["bubblewrap", "userns"])
def test_shared_memory_counts_once_towards_memory_mb(here, level):
    assert faults(TABLE.format(80, 0.2) + FIRST_MOVE, level, memory_mb=130) == []
    (fault,) = faults(TABLE.format(100, 20) + FIRST_MOVE, level, memory_mb=60)
    assert fault.reason.startswith("used more than 60 MiB of memory")


@pytest.mark.slow
def test_a_deleted_file_that_is_still_open_counts_as_scratch(here):
    source = "import tempfile, time\nf = tempfile.TemporaryFile()\nf.write(bytes(9_000_000))\n"
    (fault,) = faults(source + "time.sleep(20)", "landlock", scratch_mb=4)
    assert "(scratch_mb)" in fault.reason


@pytest.mark.parametrize(
    ("code", "level", "advice"),
    [
        ("open('weights.json')", None, 'a bot.toml that says run = "python bot.py"'),
        ("open(__file__ + '.json')", "landlock", "enter its folder"),
        ("open('/srv/no-such/weights')", "bubblewrap", "--mount"),
        ("import no_such_package", None, "--python"),
        ("breakpoint()", None, "`attach`"),
        ("input()", None, "standard input is empty"),
        ("import os; os.environ['MODEL']", None, "use parameters"),
        ("open('cache', 'w')", "bubblewrap", "folder is read-only"),
        ("open('cache', 'w')", "landlock", "folder is read-only"),
        ("open('/tmp/big', 'wb').write(bytes(70 << 20))", "bubblewrap", "64 MiB (scratch_mb)"),
        ("import socket; socket.socket()", "landlock", "no network"),
        ("import multiprocessing; multiprocessing.Lock()", "landlock", "install bubblewrap"),
    ],
)
def test_a_fault_says_what_differs(here, code, level, advice):
    (fault,) = faults(f"def move(turn):\n    {code}\n    return 0", level)
    assert (fault.kind, advice in fault.reason) == ("crash", True), fault


@pytest.mark.parametrize(
    "source",
    [
        "def move(turn):\n    try: import no_such\n    except ImportError: 1 / 0",
        "import subprocess\ndef move(turn): subprocess.run(['no-such-program'])",
    ],
)
def test_no_advice_is_given_that_does_not_follow(here, source):
    assert faults(source)[0].reason == "exited with status 1"


@pytest.mark.parametrize(
    ("source", "cure", "not_cure"),
    [
        ("def move(turn): 1 / 0", "Mend what made it exit", "`legal`"),
        ("import no_such_package\n" + FIRST_MOVE, "--python", "bot.toml"),
        ("def move(turn): return -1", "`legal`", "exit"),
    ],
)
def test_the_cure_of_a_check_follows_from_the_cause(in_process, source, cure, not_cure):
    words = ("check", write("bot.py", source), "--game", "seep", *ONE_DEAL, "--format", "json")
    checks = json.loads(in_process(*words)[1].out)["checks"]
    (detail,) = (check["detail"] for check in checks if check["passed"] is False)
    assert (cure in detail, not_cure in detail) == (True, False), detail


@pytest.mark.skipif(not shutil.which("cc"), reason="there is no C compiler")
@pytest.mark.parametrize("level", ["bubblewrap", "userns", "landlock", "none"])
def test_what_c_printed_before_it_died_is_in_its_log(here, level):
    source = r"""
        #include <stdio.h>
        #include <stdlib.h>
        int main(void) {
            printf("one\n");
            fclose((fputs("two\n", stdout = fopen("/dev/stdout", "w")), stdout));
            abort();
        }
    """
    write("bot/bot.c", source)
    write("bot/bot.toml", 'build = "cc bot.c -o bot"\nrun = "./bot"')
    assert matches("bot", level=level)[0].faults[0].log == "one\ntwo"


@pytest.mark.slow
def test_a_large_log_is_not_taken_for_a_message_without_end(here):
    source = "def move(turn):\n    for _ in range(50): print('x' * 999_999)\n    exit(3)"
    assert [fault.kind for fault in faults(source, log_kb=100_000)] == ["crash"]
    source = "def move(turn):\n    print(('x' * 99 + '\\n') * 6000)\n    return 0"
    records = matches(write("bot.py", source), 6, log_kb=10_240)
    assert [record.faults for record in records] == [[]] * 6


@given(st.lists(st.integers(0, 9000), max_size=12))
def test_a_log_keeps_its_two_ends_however_it_is_written(sizes):
    log, pieces = Log(10_000), [chr(97 + n) * size for n, size in enumerate(sizes)]
    for piece in pieces:
        log.write(piece.encode())
    whole = "".join(pieces)
    cut = f"{whole[:5000]}\n[... {len(whole) - 10_000:,} bytes cut ...]\n{whole[-5000:]}"
    assert log.text() == (whole if len(whole) <= 10_000 else cut)


def test_a_file_called_secrets_does_not_break_the_seeding_of_numpy(here):
    write("secrets.py", "PLAN = 0")
    assert faults(f"import numpy, secrets\n{FIRST_MOVE}") == []


def test_a_spawned_pool_at_the_top_does_not_load_the_bot_again(here):
    source = "import multiprocessing\nwith multiprocessing.get_context('spawn').Pool(1) as pool:\n"
    assert faults(f"{source}    pool.map(abs, [1])\n{FIRST_MOVE}", level="none") == []


def test_a_bot_stopped_at_a_limit_gets_no_advice_from_its_log(here):
    source = """
        import time
        print("No such file or directory: 'book.json'")
        hoard = b"x" * (300 << 20)
        time.sleep(5)
        def move(turn): pass
    """
    (fault,) = faults(source, memory_mb=100)
    assert fault.kind == "memory" and "folder" not in fault.reason


def test_a_binary_log_keeps_its_size():
    log = Log(400_000)
    log.write(b"\xff" * 400_000)
    assert len(log.text().encode()) == 400_000


def test_a_coding_line_does_not_choose_how_a_bot_is_read(here):
    assert is_bot(write("bot.py", f"# coding: rot13\n{FIRST_MOVE}"))
    assert is_bot(write("bot.py", f"# coding: punycode\n{FIRST_MOVE}#-{'a' * 1000}"))
