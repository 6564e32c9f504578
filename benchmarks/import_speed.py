"""Times `arena import`, with its search for near copies, on a Canvas download of 200 zips.

Each has 500 lines in five Python files. They are functions of this Python's standard library, so
that the code is real. One in ten is a classmate's, renamed, reordered and commented.
"""

import ast
import io
import json
import random
import subprocess
import sys
import sysconfig
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from arena.intake.near_copies import find_near_copies
from arena.intake.roster import read_roster

STUDENTS = 200
COPIERS = 20
LINES_IN_A_FILE = 100
FILES = ("bot", "a", "b", "c", "d")
BOT = "import a, b, c, d\n\n\ndef move(turn):\n    return 0\n"


def library_functions() -> Iterator[str]:
    library = Path(sysconfig.get_path("stdlib"))
    for path in sorted([*library.glob("*.py"), *library.glob("*/*.py")]):
        if path.parent.name in ("test", "encodings", "site-packages"):
            continue
        tree = ast.parse(path.read_bytes())
        classes = [node.body for node in tree.body if isinstance(node, ast.ClassDef)]
        for node in (node for body in (tree.body, *classes) for node in body):
            if isinstance(node, ast.FunctionDef):
                yield ast.unparse(node)


def file_of(functions: Iterator[str]) -> list[str]:
    chosen: list[str] = []
    while sum(function.count("\n") + 3 for function in chosen) < LINES_IN_A_FILE:
        chosen.append(next(functions))
    return chosen


def disguised(functions: list[str], chance: random.Random) -> list[str]:
    copies = []
    for function in chance.sample(functions, len(functions)):
        tree = ast.parse(function)
        for node in ast.walk(tree):
            if isinstance(node, ast.Global | ast.Nonlocal):
                node.names = [f"my_{name}" for name in node.names]
            for field in ("id", "arg", "attr", "name"):
                if isinstance(name := getattr(node, field, None), str):
                    setattr(node, field, f"my_{name.replace('.', '_')}")
        copies.append(f"# All my own work.\n{ast.unparse(tree)}")
    return copies


def zipped(files: list[list[str]]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, functions in zip(FILES, files, strict=True):
            archive.writestr(f"hw/{name}.py", "\n\n\n".join([*functions, BOT * (name == "bot")]))
    return buffer.getvalue()


def main() -> None:
    chance, functions = random.Random(1), iter(dict.fromkeys(library_functions()))
    works = [[file_of(functions) for _ in FILES] for _ in range(STUDENTS - COPIERS)]
    copied = {(n * 9, len(works) + n) for n in range(COPIERS)}
    works += [[disguised(file, chance) for file in works[n]] for n, _ in sorted(copied)]
    with tempfile.TemporaryDirectory() as scratch:
        download, out = Path(scratch, "submissions.zip"), Path(scratch, "class")
        with zipfile.ZipFile(download, "w") as archive:
            for n, files in enumerate(works):
                archive.writestr(f"student_{4000 + n}_{90000 + n}_bot.zip", zipped(files))
        command = [sys.executable, "-m", "arena", "import", download, "--out", out, "--format=json"]
        for label in ("first import", "second import"):
            start = time.perf_counter()
            printed = json.loads(subprocess.check_output(command))
            seconds = time.perf_counter() - start
            ids = {entrant["bot"]: int(entrant["id"]) - 4000 for entrant in printed["entrants"]}
            listed = {tuple(sorted(ids[b] for b in pair["bots"])) for pair in printed["similar"]}
            print(
                f"{label}: {printed['ready']} ready in {seconds:.1f} s; {len(listed & copied)} "
                f"of {COPIERS} copies listed, and {len(listed - copied)} other pairs"
            )
        start = time.perf_counter()
        find_near_copies(out, read_roster(out), {})
        print(f"of which the comparing: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
