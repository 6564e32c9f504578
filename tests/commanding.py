"""Helpers for tests that use the `arena` command and real bot processes."""

import json
import os
import re
import subprocess
import sys
import tarfile
import textwrap
import time
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parent.parent
ARENA = [sys.executable, "-P", "-m", "arena"]
ONE_DEAL = ("--option", "deals=1")
FIRST_MOVE = "def move(turn):\n    return 0\n"

# For bots that speak the protocol themselves, and so can get it wrong.
WIRE = """
import os, sys, time, msgpack, zmq
socket = zmq.Context().socket(zmq.{kind})
socket.rcvtimeo = 20_000
socket.connect(os.environ["ARENA_ENDPOINT"])
HELLO = {{"type": "hello", "protocol": 1, "token": os.environ["ARENA_TOKEN"]}}

def send(message):
    socket.send(message if isinstance(message, bytes) else msgpack.packb(message))

def receive():
    return msgpack.unpackb(socket.recv())

def serve(on_turn):
    send(HELLO)
    while (message := receive())["type"] != "bye":
        on_turn(message) if message["type"] == "turn" else send({{"type": "ok"}})
"""


def arena(*words, status=0, **options):
    done = subprocess.run(
        [*ARENA, *map(str, words)], capture_output=True, text=True, timeout=120, **options
    )
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr, done.stderr
    return done


def start_arena(*words):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*ARENA, *map(str, words)], text=True, **pipes)


def strict_json(text):
    def refuse(constant):
        raise AssertionError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def run_json(*words, **options):
    return strict_json(arena("run", *words, "--format", "json", **options).stdout)


def by_bot(summary):
    return {row["bot"]: row for row in summary["standings"]}


def exported(run):
    return [strict_json(line) for line in arena("export", run).stdout.splitlines()]


def write(path, text=FIRST_MOVE):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text), encoding="utf-8")
    return path


def unpack(path):
    with tarfile.open(path) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall()


def holds(new, old):
    """Later releases may add fields."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == (pytest.approx(old, abs=0.11) if isinstance(old, float) else old)


def wire_bot(path, body, kind="REQ"):
    return write(path, WIRE.format(kind=kind) + textwrap.dedent(body))


def code_blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL)


def wait_for(condition, seconds=30):
    """The condition's first true value. The limit only stops a failing test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def family(process, word=""):
    """The live descendants of a process that have this word in their name or command line."""
    found = []
    for child in psutil.Process(process.pid if process else os.getpid()).children(recursive=True):
        try:
            if is_alive(child) and word in " ".join([child.name(), *child.cmdline()]):
                found.append(child)
        except psutil.Error:
            pass
    return found


def is_alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
