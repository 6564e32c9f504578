import csv
import io
import os
import pty
import subprocess

import pytest
from commanding import ARENA, ONE_DEAL, arena, exported, strict_json, write

from arena import __version__
from arena.reports.progress import Pace

NASTY = "=1+1|<b>*x*\x1b[2J"
SHOWN = "=1+1|<b>*x*\\x1b[2J"
NOISY = """
    def move(turn):
        print("\\x1b]0;title\\x07<script>")
        turn.note("\\x1b[31mred")
        return 0 if turn.view["plays"] < 9 else "\\x1b[2J"
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("output")
    bot = write(folder / f"{NASTY}.py", NOISY)
    arena("run", "seep", "greedy", "random", bot, "--sets", 3, "--out", folder / "r", *ONE_DEAL)
    return folder / "r"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_table_has_standings_head_to_head_and_faults(run):
    text = arena("table", run).stdout
    for words in ("95% interval", "ms/move", "12 illegal", "Head to head", "6/0/0", SHOWN):
        assert words in text
    assert "It sent the move '\\x1b[2J', but a move is an index" in text
    assert "  | \\x1b]0;title\\x07<script>" in text


@pytest.mark.parametrize("output", ["table", "markdown", "csv", "json"])
@pytest.mark.parametrize("part", [(), ("--faults",), ("--head-to-head",)], ids=str)
def test_no_format_lets_a_control_character_through(run, output, part):
    text = arena("table", run, "--format", output, *part).stdout
    assert "1+1" in text
    assert text.replace("\n", "").isprintable()


def test_markdown_escapes_a_name(run):
    assert "| =1+1\\|\\<b\\>\\*x\\*" in arena("table", run, "--format", "markdown").stdout


def test_csv_agrees_with_json_and_runs_no_formula(run):
    rows = rows_of(arena("table", run, "--format", "csv").stdout)
    standings = strict_json(arena("table", run, "--format", "json").stdout)["standings"]
    assert [float(row["rating"]) for row in rows] == [row["rating"] for row in standings]
    assert (rows[-1]["bot"], rows[-1]["illegal_faults"]) == (f"'{SHOWN}", "12")


@pytest.mark.slow
def test_export_gives_every_match_as_a_record_or_as_rows(run):
    records, rows = exported(run), rows_of(arena("export", run, "--format", "csv").stdout)
    assert len(records) == 18
    assert [(row["match"], int(row["rank"])) for row in rows] == [
        (record["match"], rank) for record in records for rank in record["ranks"]
    ]
    assert strict_json(arena("export", run, "--match", "t2s3r1").stdout) == records[10]


def test_play_narrates_with_output_notes_and_faults_as_text(here):
    text = arena(
        "play", "seep", write("noisy.py", NOISY), "greedy", "--seed", 1, "--html", "m.html"
    ).stdout
    assert "noisy" in (here / "m.html").read_text()
    for words in ("Deal 1", "announces", "noisy | \\x1b]0;title", "note: \\x1b[31mred"):
        assert words in text
    assert "Fault (illegal): noisy sent the move" in text
    assert "greedy wins by forfeit" in text


@pytest.mark.slow
def test_play_deals_a_stored_match_again_from_its_seed(run):
    record = next(record for record in exported(run) if SHOWN not in record["bots"])
    words = ("seep", *record["bots"], "--seed", record["seed"], *ONE_DEAL, "--format", "json")
    again = strict_json(arena("play", *words).stdout)
    assert [move["move"] for move in again["moves"]] == [move["move"] for move in record["moves"]]


@pytest.mark.slow
def test_games_version_and_help():
    assert "seep" in arena("games").stdout
    assert "preset=traditional sets first_seep=25" in arena("games", "Seep").stdout
    assert (
        strict_json(arena("games", "seep", "--format", "json").stdout)["options"][0]["default"] == 2
    )
    assert arena("--version").stdout == f"arena {__version__}\n"
    for command in ("run", "play", "table", "export", "games"):
        assert f"Examples:\n    arena {command}" in arena(command, "--help").stdout


@pytest.mark.slow
def test_progress_is_a_bar_on_a_terminal_and_plain_lines_elsewhere(here):
    slow = write("slow.py", "import time\ndef move(turn):\n    time.sleep(0.03)\n    return 0")
    plain = arena("run", "seep", slow, "random", "--sets", 2, "--jobs", 1, *ONE_DEAL).stderr
    assert plain.startswith("seep: 4 matches (1 table x 2 sets x 2 rotations)")
    assert "/4 matches (" in plain
    assert " s left\n" in plain
    assert "\x1b" not in plain
    ours, theirs = pty.openpty()
    words = ["run", "seep", "greedy", "random", "--sets", "1"]
    subprocess.run([*ARENA, *words], stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    assert "━" in os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)


def test_time_left_counts_only_the_matches_of_this_sitting():
    pace = Pace(done=500, total=1000, now=iter([0, 60]).__next__)
    pace.done += 100
    assert str(pace) == "600/1,000 matches (60%), 4 min 0 s left"


def test_a_closed_pipe_is_no_error(run):
    process = subprocess.Popen(
        [*ARENA, "export", run], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    process.stdout.close()
    assert process.stderr.read() == b""
    process.wait()


@pytest.mark.slow
def test_rating_an_export_gives_the_runs_own_table(run, here):
    write("r.csv", arena("export", run, "--format", "csv").stdout)
    words = ("--anchor", "random", "--format", "json")
    own, rated = (
        strict_json(arena(*w, *words).stdout) for w in (("table", run), ("rate", "r.csv"))
    )
    assert rated["standings"] == [row | {"faults": {}} for row in own["standings"]]
    assert rated["head_to_head"] == own["head_to_head"]
    assert (own["standings"][1]["bot"], own["standings"][1]["rating"]) == ("random", 1500)
