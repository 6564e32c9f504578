"""Made the archives of what earlier releases stored, and shows what is in them.

They must never be made again: a later arena would store something else.
Usage: python make_stored.py ARENA_COMMAND EMPTY_FOLDER PART

PART       Archive                      Made by
kinds      runs/format-1-kinds.tar.xz   2d9ff63
class      classroom/version-1.tar.xz   2d9ff63
games      runs/format-2.tar.xz         the commit that added it

Beside each run NAME is NAME.table.json. Of the kinds, NAME.resumed.json is what that release
printed when a copy was resumed with the words in NAME.resume.json.
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
import zipfile
from pathlib import Path

ARENA, FOLDER = sys.argv[1], Path(sys.argv[2])
DOCS = Path(__file__).resolve().parents[2] / "docs"
ONE_DEAL = "--option deals=1"
BOTS = {
    "first": "def move(turn):\n    return 0\n",
    "last": "def move(turn):\n    return turn.legal[-1]\n",
    "middle": "def move(turn):\n    return len(turn.legal) // 2\n",
    "flaky": "def move(turn):\n    assert turn.random.random() > 0.02, 'unlucky'\n    return 0\n",
}
CUP = """game = "seep"
bots = ["random", "greedy", "dice=random", "first.py", "last.py", "middle.py", "flaky.py"]
seed = "cup"
[options]
deals = 1
[[stages]]
pairing = "swiss"
rounds = 3
sets = 2
advance = 5
[[stages]]
pairing = "knockout"
sets = 2
"""
ASSIGNMENT = """title = "Seep bot"
game = "seep"
sets = 4
max_sets = 8
[options]
deals = 1
[[rubric]]
check = "compliance"
points = 2
[[rubric]]
check = "score"
against = "random"
at_least = 0.6
partial_from = 0.2
points = 5
[[rubric]]
check = "score"
against = "search-lite"
at_least = 0.3
partial_from = 0
points = 2
[[rubric]]
check = "faults"
points = 1
"""


def arena(words):
    done = subprocess.run([ARENA, *words.split()], capture_output=True, text=True)
    assert done.returncode in (0, 1) and "Error" not in done.stderr, done.stderr
    return done.stdout


def pin(name, resume):
    Path(f"{name}.table.json").write_text(arena(f"table {name} --format json"))
    Path(f"{name}.resume.json").write_text(json.dumps(resume.split()))
    shutil.copytree(name, "copy")
    Path(f"{name}.resumed.json").write_text(arena(f"{resume} --out copy --format json"))
    shutil.rmtree("copy")


def stop_midway(words, name, matches):
    process = subprocess.Popen([ARENA, *words.split(), "--out", name, "--jobs", "1"])
    time.sleep(2)
    while json.loads(arena(f"table {name} --format json"))["matches"] < matches:
        pass
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130


def make_runs():
    for name, code in BOTS.items():
        Path(f"{name}.py").write_text(code)
    Path("cup.toml").write_text(CUP)
    arena("run cup.toml --out cup")
    pin("cup", "run cup.toml")
    stop_midway("run cup.toml", "cup-stopped", 14)
    pin("cup-stopped", "run")

    arena(f"compare seep middle.py first.py {ONE_DEAL} --max-sets 6 --seed c --out comparison")
    pin("comparison", "compare --max-sets 12")

    gauntlet = "run seep first.py last.py --pairing gauntlet --against search-lite --against greedy"
    arena(f"{gauntlet} {ONE_DEAL} --sets 1 --seed g --out gauntlet")
    pin("gauntlet", f"{gauntlet} {ONE_DEAL} --sets 2")

    terms = f"{ONE_DEAL} --option players=3 --sets 1 --seed f --out changed"
    field = "swoop greedy random first.py v=last.py"
    arena(f"run {field} {terms}")
    arena(f"run {field} flaky.py {terms}")
    field = "swoop greedy random first.py v=middle.py flaky.py"
    arena(f"run {field} {terms} --replace v --withdraw first")
    arena("run --out changed --rejudge flaky --move-ms 2000")
    pin("changed", "run --sets 2")

    arena(f"run seep greedy random {ONE_DEAL} --sets 2 --seed r --out revealed")
    arena("verify revealed --reveal-seed")
    pin("revealed", "run")

    example = re.search(r"```python\n(.*?)```", (DOCS / "own-game.md").read_text(), re.DOTALL)
    Path("tricks.py").write_text(example[1])
    arena("run tricks.py random first.py last.py --sets 2 --seed t --out own-game")
    pin("own-game", "run --trust-game --sets 3")


def make_class():
    captures = "def move(turn):\n    return max(turn.legal, key=lambda m: m['do'] == 'capture')\n"
    uploads = {
        "student01_4001_91_bot.py": captures,
        "student02_LATE_4002_92_bot.py": BOTS["first"],
        "student03_4003_93_bot.py": BOTS["flaky"],
        "student04_4004_94_bot.py": "def move(turn)\n",
        "student05_4005_95_copy.py": captures,
    }
    with zipfile.ZipFile("canvas.zip", "w") as download:
        for name, code in uploads.items():
            download.writestr(name, code)
    rows = [f'"Student {n:02}",400{n},,s{n},One,' for n in range(1, 7)]
    header = ["Student,ID,SIS User ID,SIS Login ID,Section,Seep bot (77)", "Points Possible,,,,,20"]
    Path("canvas.csv").write_text("\n".join([*header, *rows, ""]))
    Path("a.toml").write_text(ASSIGNMENT)
    arena("import canvas.zip --out class")
    Path("import.json").write_text(arena("import canvas.zip --out class --format json"))
    grade = "grade a.toml class --out grades --gradebook canvas.csv --seed class --format json"
    Path("grade.json").write_text(arena(grade))


def make_games():
    Path("flaky.py").write_text(BOTS["flaky"])
    params = "--param flaky.keep=0.3 --param flaky.mode=x --param greedy.sure=true"
    for game, more in (
        ("seep", "--cards common --sets 2"),
        ("swoop", "--option players=3 --sets 1"),
        ("sweep", "--option players=2 --pairing swiss --rounds 2 --sets 1"),
        ("saskop", "--cards common --pairing knockout --sets 1"),
    ):
        arena(f"run {game} greedy random flaky.py {ONE_DEAL} {params} {more} --seed 2 --out {game}")
        Path(f"{game}.table.json").write_text(arena(f"table {game} --format json"))
        Path(f"{game}.jsonl").write_text(arena(f"export {game}"))


FOLDER.mkdir(parents=True)
os.chdir(FOLDER)
{"kinds": make_runs, "class": make_class, "games": make_games}[sys.argv[3]]()
