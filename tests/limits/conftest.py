import shutil
from pathlib import Path

import pytest
from commanding import write

import arena

FLAKY = "def move(turn):\n    assert turn.random.random() > 0.02\n    return 0\n"


@pytest.fixture(scope="session")
def whole_run(tmp_path_factory):
    """With a fault and a parameter, so that every table has a row."""
    folder = tmp_path_factory.mktemp("whole")
    bots, params = ["greedy", write(folder / "flaky.py", FLAKY)], {"flaky": {"depth": 1}}
    run = arena.run(
        "seep", bots, sets=2, seed=1, options={"deals": 1}, params=params, out=folder / "r"
    )
    assert run.faults
    return run


@pytest.fixture
def run(whole_run, here):
    return Path(shutil.copytree(whole_run.folder, "r"))
