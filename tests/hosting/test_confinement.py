"""Each guard, tried on files, sockets and processes that the test itself made.

Every attempt is also made with the sandbox off, where it must succeed: so the test can fail.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import venv
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
import zmq
from commanding import FIRST_MOVE, ONE_DEAL, arena, by_bot, exported, run_json, write
from seating import matches, sandbox_at

from arena.errors import ArenaError
from arena.hosting.sandbox import landlock, seccomp
from arena.hosting.sandbox.choice import choose_sandbox, describe
from arena.settings.limits import Confinement

pytestmark = pytest.mark.skipif(not seccomp.is_supported(), reason="confinement needs 64-bit Linux")

CONFINED = ["bubblewrap", "userns", "landlock"]
PROBE = """
import json, os, socket, subprocess, sys
def connect(family, address, kind=socket.SOCK_STREAM):
    peer = socket.socket(family, kind)
    peer.settimeout(2)
    peer.connect(address)
    return peer
worked = []
for name, code in {attempts!r}.items():
    try:
        exec(code)
        worked.append(name)
    except (OSError, ImportError):
        pass
print(json.dumps(worked))
def move(turn):
    return 0
"""


def what_works(attempts, level, **limits):
    (record,) = matches(write("probe.py", PROBE.format(attempts=attempts)), level=level, **limits)
    assert record.faults == []
    return set(json.loads(record.logs[0].splitlines()[-1]))


@pytest.fixture
def attempts(here):
    secret = str(write(here / "secret.txt", "hidden"))
    with ExitStack() as stack:
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        names = [str(here / "s"), f"\0{here}"]
        for name in names:
            stack.enter_context(socket.create_server(name, family=socket.AF_UNIX))
        sleeper = stack.enter_context(subprocess.Popen(["sleep", "60"]))
        stack.callback(sleeper.kill)
        found = {
            "read": f"open({secret!r}).read()",
            "list": f"os.listdir({str(here)!r})",
            "write": f"open({secret + '.new'!r}, 'w')",
            "own folder": "open('new', 'w')",
            "tcp": f"connect(socket.AF_INET, {tcp.getsockname()})",
            "udp": f"p = connect(socket.AF_INET, {udp.getsockname()}, 2); p.send(b''); p.send(b'')",
            "abstract socket": f"connect(socket.AF_UNIX, {names[1]!r})",
            "signal": f"os.kill({sleeper.pid}, 0)",
            "environment": f"open('/proc/{sleeper.pid}/environ').read()",
            "limits": f"import resource; resource.prlimit({sleeper.pid}, resource.RLIMIT_CORE)",
            "samples": "import sample_bots.random.bot",
            "uncounted memory": "import ctypes; os.close(ctypes.CDLL(None).memfd_create(b'x', 0))",
        }
        if landlock.version() >= landlock.SOCKETS_SINCE:
            found["unix socket"] = f"connect(socket.AF_UNIX, {names[0]!r})"
        yield found


@pytest.mark.parametrize("level", [*CONFINED, "none"])
def test_a_confined_bot_reaches_nothing_outside(attempts, level):
    allowed = {
        "scratch": "open(os.path.expanduser('~/x'), 'w').write('x')",
        "own files": "open('probe.py').read()",
        "programs": "subprocess.run(['true'], check=True)",
    }
    assert what_works(attempts | allowed, level) == {
        *allowed,
        *(attempts if level == "none" else ()),
    }


@pytest.mark.parametrize("level", CONFINED)
def test_a_build_is_confined_too(here, attempts, level):
    del attempts["own folder"]
    write(
        "bot/probe.py", PROBE.format(attempts=attempts) + "open('worked', 'w').write(str(worked))"
    )
    write("bot/bot.py", "print(open('worked').read())\n" + FIRST_MOVE)
    write("bot/bot.toml", 'build = "python probe.py"\nrun = "python bot.py"')
    assert matches("bot", level=level)[0].logs[0] == "[]\n"


@pytest.mark.parametrize("level", [*CONFINED, "none"])
def test_tcp_reaches_the_arena_at_every_level(here, level):
    write("bot/bot.py")
    write("bot/bot.toml", 'run = "python bot.py"\ntransport = "tcp"')
    assert matches("bot", level=level)[0].faults == []


def without_bwrap():
    """An environment in which the arena must fall back."""
    Path("bin").mkdir(exist_ok=True)
    return os.environ | {"PATH": str(Path("bin").absolute())}


@pytest.mark.slow
@pytest.mark.parametrize("level", ["bubblewrap", "landlock"])
def test_a_mount_is_shown_but_not_the_run_the_entries_or_the_file_inside_it(here, level):
    sandbox_at(level)
    here.chmod(0o755)
    files = ("data/weights", "data/r/arena.sqlite", "data/entries/rival.py", "data/t.toml")
    attempts = {name: f"assert open({str(here / name)!r}, 'rb').read(1)" for name in files}
    attempts["write"] = f"open({str(here / files[0])!r}, 'a')"
    source = PROBE.format(attempts=attempts).replace("(OSError,", "(OSError, AssertionError,")
    write("data/weights", "1")
    write("data/entries/rival.py")
    write("data/entries/spy.py", source)
    write("data/t.toml", 'game = "seep"\nbots = ["entries/*"]\nsets = 1\nmounts = ["."]')
    env = without_bwrap() if level == "landlock" else None
    done = arena("run", "data/t.toml", "--out", "data/r", *ONE_DEAL, env=env)
    arena("run", "--out", "data/r", "--sets", 2, env=env)  # which names neither entries nor file
    assert f"Sandbox: {level}. Guarded: files, network" in done.stderr
    assert {"".join(record["logs"]) for record in exported("data/r")} == {'["data/weights"]\n'}


@pytest.mark.slow
def test_a_python_entry_cannot_bring_a_rival_entry_along(here):
    write("thief.py", "from victim import move")
    done = arena("run", "seep", "thief.py", write("victim.py"), "--sets", 1, *ONE_DEAL)
    assert "victim.py is left out of thief: it is an entry too" in done.stderr
    assert "No module named 'victim'" in done.stdout


@pytest.mark.slow
def test_require_refuses_less_and_off_says_so(here):
    words = ("run", "seep", "random", "greedy", "--sets", 1, *ONE_DEAL)
    refusal = arena(*words, "--sandbox", "require", env=without_bwrap(), status=2).stderr
    assert "apt install bubblewrap" in refusal
    assert not Path("runs").exists()
    done = arena(*words, "--sandbox", "off", "--format", "json")
    assert "Sandbox: none. Guarded: limits and fair clocks. NOT guarded: files" in done.stderr
    assert json.loads(done.stdout)["sandbox"]["level"] == "none"


def test_a_bubblewrap_that_is_blocked_is_passed_over(here, monkeypatch):
    write("bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1").chmod(0o755)
    monkeypatch.setenv("PATH", str(here / "bin"))
    assert choose_sandbox(Confinement(), []).level == ("landlock" if landlock.version() else "none")


def test_with_no_help_from_the_system_bots_still_play_and_the_arena_says_so(here, monkeypatch):
    monkeypatch.setattr(seccomp, "is_supported", lambda: False)
    sandbox = choose_sandbox(Confinement(), [])
    assert "NOT guarded: files, network, other bots, signals and fair clocks" in describe(sandbox)
    assert matches(write("bot.py"), level=sandbox.level)[0].faults == []


def test_a_sandbox_that_fails_is_no_fault_of_the_bots(here, monkeypatch):
    broken = replace(sandbox_at("bubblewrap"), bwrap=shutil.which("false"))
    monkeypatch.setattr("seating.best_sandbox", lambda: broken)
    with pytest.raises(ArenaError, match="sandbox could not be set up"):
        matches(write("bot.py"))


def test_the_organiser_can_name_another_python(refused):
    venv.create("env", symlinks=True)
    words = ("seep", "random", write("bot.py", "import extra\n" + FIRST_MOVE), "--sets", 1)
    assert "-m pip install pyzmq msgpack" in refused("run", *words, "--python", "env/bin/python")
    (packages,) = Path("env/lib").glob("*/site-packages")
    write(packages / "extra.py", "")
    write(packages / "borrowed.pth", str(Path(zmq.__file__).parent.parent))
    assert by_bot(run_json(*words, *ONE_DEAL, "--python", "env/bin/python"))["bot"]["faults"] == {}


@pytest.mark.slow
def test_a_strangers_run_cannot_loosen_the_sandbox_unasked(refused, monkeypatch):
    Path("data").mkdir()
    words = ("--sandbox", "off", "--mount", "data", "--sets", 1, "--out", "r", *ONE_DEAL)
    arena("run", "seep", "random", "greedy", *words)
    arena("run", "--out", "r")
    monkeypatch.setenv("XDG_CACHE_HOME", str(Path("another user").absolute()))
    assert "add: --sandbox off --mount /" in refused("play", "r", "t1s1r1")
    arena("play", "r", "t1s1r1", *words[:4])


@pytest.mark.parametrize(
    ("header", "column"), [("x86_64-linux-gnu/asm/unistd_64.h", 0), ("asm-generic/unistd.h", 1)]
)
def test_the_system_call_numbers_are_the_kernels(header, column):
    path = Path("/usr/include", header)
    if not path.exists() and os.uname().machine == "aarch64":
        path, column = Path("/usr/include/asm-generic/unistd.h"), 1
    if not path.exists():
        pytest.skip("the kernel's headers are not installed")
    known = dict(re.findall(r"#define __NR(?:3264)?_(\w+)\s+(\d+)", path.read_text()))
    assert {call: int(known.get(call, n[column])) for call, n in seccomp.NUMBERS.items()} == {
        call: numbers[column] for call, numbers in seccomp.NUMBERS.items()
    }
    assert "setsid" in known
