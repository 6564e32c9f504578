"""The six starters, made as a user makes them, playing each game against each other."""

import functools
import re
import shutil
import subprocess

import pytest
from commanding import ONE_DEAL, arena, exported, strict_json
from seating import sandbox_at

from arena.hosting.starters import STARTERS, find_starter
from arena.hosting.toolchains import how_to_install, install_hint, why_missing

pytestmark = pytest.mark.slow  # they build in five languages

LANGUAGES = [starter.language for starter in STARTERS]
FOR_ALL_AT_ONCE = ["swoop", "sweep"]
GAMES = [*FOR_ALL_AT_ONCE, "seep", "saskop"]
NOTE = re.compile(r"(\w+): (\d+) in hand, (\d+) events seen")
PATIENT = ("--move-ms", 20_000, "--start-ms", 60_000)  # the machine may be busy
NPM_INSTALL = ["npm", "install", "--no-audit", "--no-fund", "--prefer-offline"]


def skip_unless_installed(language):
    for requirement in find_starter(language).missing():
        pytest.skip(f"{why_missing(requirement)} {how_to_install(requirement)}")


@pytest.fixture(scope="module")
def bots(tmp_path_factory):
    """Made once and never changed, so that every run can use the same cached builds."""
    root = tmp_path_factory.mktemp("starters")
    made = {}
    for starter in STARTERS:
        if not starter.missing():
            made[starter.language] = folder = root / starter.language
            arena("new", folder, "--language", starter.language)
    if "javascript" in made:
        subprocess.run(NPM_INSTALL, cwd=made["javascript"], check=True, timeout=300)
    return made


@pytest.fixture(scope="module")
def tournament(bots, tmp_path_factory):
    """Gives the records of the tournament in which a starter played a game."""

    @functools.cache
    def run(game, field, attempt):
        out = tmp_path_factory.mktemp(game) / "run"
        entries = [bots.get(name, name) for name in field]
        seats = ("--option", f"players={len(field)}") if game in FOR_ALL_AT_ONCE else ()
        sets = 2 if game == "seep" else 1  # only with a second set does a process play again
        settings = ("--sets", sets, "--seed", 5, "--jobs", 1, *ONE_DEAL, *seats, *PATIENT)
        arena("run", game, *entries, *settings, "--out", out)
        return exported(out)

    def records(game, language, attempt=1):
        # Two sides meet in pairs, since a round robin of six starts five times as many bots.
        partner = LANGUAGES[LANGUAGES.index(language) ^ 1]
        wanted = LANGUAGES if game in FOR_ALL_AT_ONCE else (language, partner)
        field = sorted(name for name in wanted if name in bots)
        return run(game, (*field, *["random"] * (len(field) < 2)), attempt)

    return records


def moves_by_seat(records, language):
    """For each seat that the bot had in each match, its moves."""
    return [
        [move for move in record["moves"] if move["seat"] == seat]
        for record in records
        for bot, seats in zip(record["bots"], record["sides"], strict=True)
        for seat in seats
        if bot == language
    ]


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_plays_with_no_fault_and_notes_each_move(tournament, language, game):
    skip_unless_installed(language)
    records = tournament(game, language)
    assert [fault for record in records for fault in record["faults"]] == []
    moves = [move for moves in moves_by_seat(records, language) for move in moves]
    assert len({move["move"]["do"] for move in moves}) > 1
    for move in moves:
        assert NOTE.fullmatch(move["note"])[1] == move["move"]["do"]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_reads_its_view_and_remembers_events_for_one_match(tournament, language):
    skip_unless_installed(language)
    matches = moves_by_seat(tournament("seep", language), language)
    assert len(matches) > 1
    for moves in matches:
        notes = [NOTE.fullmatch(move["note"]) for move in moves]
        assert [int(note[2]) for note in notes[-12:]] == list(range(12, 0, -1))
        seen = [int(note[3]) for note in notes]
        assert seen == sorted(set(seen))
        assert seen[0] < 10 < 45 < seen[-1]


def test_all_six_meet_in_one_tournament(tournament):
    for language in LANGUAGES:
        skip_unless_installed(language)
    assert {tuple(sorted(record["bots"])) for record in tournament("swoop", "python")} == {
        tuple(sorted(LANGUAGES))
    }


def test_the_same_seed_repeats_every_starters_play(tournament):
    def play(attempt):
        records = tournament("swoop", "python", attempt)
        return {record["match"]: [move["move"] for move in record["moves"]] for record in records}

    assert play(1) == play(2) != {}


def test_javascript_without_its_packages_says_how_to_get_them(here):
    skip_unless_installed("javascript")
    arena("new", "bare", "--language", "js")
    record = strict_json(arena("play", "seep", "bare", "random", "--format", "json").stdout)
    (fault,) = record["faults"]
    assert fault["kind"] == "start"
    assert "Run `npm install` in the bot's folder." in fault["log"]
    assert "`npm install`" in install_hint("", fault["log"])


def test_javascripts_packages_are_trimmed(bots):
    skip_unless_installed("javascript")
    files = (bots["javascript"] / "node_modules").rglob("*")
    assert sum(file.stat().st_size for file in files) < 20 * 2**20


@pytest.mark.parametrize(
    ("language", "command"), [("cpp", "g++"), ("java", "default-jdk"), ("go", "golang-go")]
)
def test_a_real_build_with_no_compiler_leads_to_its_package(here, monkeypatch, language, command):
    monkeypatch.setattr("sys.platform", "linux")
    folder = find_starter(language).folder
    script = ["build.sh"] if (folder / "build.sh").exists() else ["-c", "go build"]
    done = subprocess.run(
        [shutil.which("sh"), *script], cwd=folder, env={"PATH": str(here)}, capture_output=True
    )
    assert f"sudo apt install {command}" in install_hint("", done.stderr.decode())


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_passes_the_check_under_bubblewrap(bots, language):
    skip_unless_installed(language)
    sandbox_at("bubblewrap")
    words = ("--game", "saskop", "--sandbox", "require", *ONE_DEAL, *PATIENT)
    assert arena("check", bots[language], *words).stdout.endswith("passes.\n")


# For each starter: its file, and a statement that notes its parameters.
NOTING = {
    "python": ("bot.py", 'turn.note(" ".join(map(str, turn.params.values())).lower());'),
    "javascript": ("bot.js", 'turn.note(Object.values(turn.params).join(" "));'),
    "go": (
        "bot.go",
        'p := turn.Params; turn.Note = fmt.Sprintln(p.Get("a").Real(), p.Get("b").Number(), '
        'p.Get("c").Truth(), p.Get("d").Text());',
    ),
    "java": (
        "Bot.java",
        'var p = turn.params; turn.note = p.get("a").real() + " " + p.get("b").number() + " " + '
        'p.get("c").truth() + " " + p.get("d").text();',
    ),
    "cpp": (
        "bot.cpp",
        'auto& p = turn.params; turn.note = std::to_string(p["a"].real).substr(0, 4) + " " + '
        'std::to_string(p["b"].number) + (p["c"].truth ? " true " : " ") + p["d"].text;',
    ),
    "rust": (
        "src/bot.rs",
        'let p = turn.params; turn.note = format!("{} {} {} {}", p["a"], p["b"], p["c"], '
        'text(&p["d"]));',
    ),
}


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_gets_its_parameters(bots, here, language):
    skip_unless_installed(language)
    name, statement = NOTING[language]
    file = shutil.copytree(bots[language], here / "bot", symlinks=True) / name
    last_line = r"(return choice|^ +choice$)"
    file.write_text(re.sub(last_line, rf"{statement} \1", file.read_text(), flags=re.MULTILINE))
    values = ("a=0.25", "b=-2147483647", "c=true", "d=é")
    params = [word for value in values for word in ("--param", f"bot.{value}")]
    words = ("play", "seep", "bot", "random", *ONE_DEAL, *PATIENT, *params, "--format", "json")
    first = next(move for move in strict_json(arena(*words).stdout)["moves"] if "note" in move)
    assert first["note"].strip().endswith("0.25 -2147483647 true é")
