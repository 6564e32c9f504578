"""Times small files that are made to be costly, and the largest JSON that `rate` prints."""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

BOT = "def move(turn):\n    return 0\n"
ASSIGNMENT = 'title = "Bot"\ngame = "seep"\n[[rubric]]\ncheck = "faults"\npoints = 10\n'
COMMANDS = (
    "run dotted.toml",
    "run many-keys.toml",
    "import uploads --out class",
    "import canvas --out canvas-class",
    "grade assignment.toml canvas-class --gradebook commas.csv --out grades",
    "rate results.csv --format json",
)


def files() -> dict[str, str]:
    chooser = random.Random(1)
    pairs = enumerate(chooser.sample(range(1000), 2) for _ in range(50_000))
    rows = "".join(f"{match},bot{a},1\n{match},bot{b},2\n" for match, (a, b) in pairs)
    return {
        "dotted.toml": "a." * 20_000 + "a = 1\n",
        "many-keys.toml": "".join(f"k{n}=1\n" for n in range(60_000)),
        "uploads/cargo/Cargo.toml": "a." * 40_000 + "a = 1\n",
        "uploads/cargo/src/main.rs": "fn main() {}",
        "uploads/weights/bot.py": BOT + "W = [" + "977," * 1_000_000 + "]\n",
        "canvas/ann_4001_90001_bot.py": BOT,
        "assignment.toml": ASSIGNMENT,
        "commas.csv": "Student,ID,Bot (7)\n" + "," * 2_000_000,
        "results.csv": "match,bot,rank\n" + rows,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files().items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text, encoding="utf-8")
        for command in COMMANDS:
            words, began = [sys.executable, "-m", "arena", *command.split()], time.monotonic()
            child = subprocess.Popen(words, stdout=subprocess.DEVNULL, cwd=folder)
            usage = os.wait4(child.pid, 0)[2]
            seconds, cpu = time.monotonic() - began, usage.ru_utime + usage.ru_stime
            megabytes = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
            print(f"{command}: {seconds:.1f} s, {cpu:.1f} s of CPU, {megabytes:.0f} MB", flush=True)


if __name__ == "__main__":
    main()
