import csv

import pytest
from commanding import arena, strict_json, write

BOTS = {
    "good": "def move(turn):\n    return turn.legal[0]\n",
    "needy": "import not_installed\n\ndef move(turn):\n    return turn.legal[0]\n",
    "lazy": "def move(turn):\n    import nor_this\n",
    "picky": "def move(turn):\n    assert turn.game == 'sweep'\n    return turn.legal[0]\n",
    "typo": "def move(turn)\n",
}


def checked(here, names, *flags):
    (here / "in").mkdir()
    for name in names:
        write(f"in/{name}.py", BOTS[name])
    return arena("import", "in", "--out", "class", "--check", *flags).stdout


@pytest.mark.slow
def test_a_missing_package_is_named_and_any_one_game_passes(here):
    printed = checked(here, BOTS)
    failures = printed.split("failed the check:\n")[1].split("\n\n")[0].splitlines()
    assert [line.split(":")[0].strip() for line in failures] == ["lazy", "needy"]
    assert "No module named 'nor_this'" in failures[0] and "'not_installed'" in failures[1]
    assert "4 of 5 entrants ready" in printed and "2 of 4 passed the check" in printed


@pytest.mark.slow
def test_the_assignments_game_is_the_one_tried(here):
    write(
        "a.toml",
        'game = "saskop"\n[options]\ndeals = 1\n[[rubric]]\ncheck = "compliance"\npoints = 1\n',
    )
    printed = checked(here, ["good", "picky", "typo"], "--assignment", "a.toml", "--format", "json")
    rows = strict_json(printed)["entrants"]
    assert [row["check"] and row["check"]["passed"] for row in rows] == [True, False, None]
    assert [row["verdict"] for row in rows] == ["ready", "ready", "broken"]


@pytest.mark.slow
def test_csv_has_the_cause(here):
    printed = checked(here, ["needy"], "--game", "seep", "--format", "csv")
    assert "not_installed" in next(csv.DictReader(printed.splitlines()))["check"]


def test_a_flag_of_the_check_is_refused_without_it(here):
    said = arena("import", "in", "--out", "class", "--game", "seep", status=2).stderr
    assert "--game is for trying the bots. Add --check" in said
