"""A student's feedback, as it reads in a browser."""

import shlex

import pytest
from commanding import FIRST_MOVE, write

import arena

pytestmark = pytest.mark.slow
ASSIGNMENT = """
game = "seep"
sets = 4
max_sets = 4
sandbox = "off"
options = {deals = 1}
rubric = [
    {check = "compliance", points = 4},
    {check = "score", against = "random", at_least = 0.4, points = 6},
]
"""


@pytest.fixture(scope="module")
def students(tmp_path_factory):
    top = tmp_path_factory.mktemp("feedback")
    write(top / "bots/plays.py", FIRST_MOVE)
    write(top / "bots/crashes.py", "def move(turn):\n    raise ValueError('long ' * 60)\n")
    write(top / "bots/absent.py", "import no_such_package\n" + FIRST_MOVE)
    file = write(top / "my task.toml", ASSIGNMENT)
    grades = arena.grade(file, top / "bots", out=top / "grades", seed="s", jobs=1)
    return {student.name: student for student in grades.students}


@pytest.fixture
def read(browser, students):
    page = browser.new_page(viewport={"width": 390, "height": 800})

    def opened(name):
        page.goto(students[name].feedback.as_uri())
        return page

    yield opened
    page.close()


def test_steps_that_were_not_tried_are_told_from_the_one_that_failed(read):
    page = read("absent")
    assert page.locator(".steps .tag").all_inner_texts() == ["passed", "failed", *["not tried"] * 5]
    assert "The other 5 were not tried" in page.inner_text("main")


def test_a_close_score_is_final_and_a_bot_that_never_played_is_not_close(read, students):
    assert "These points are final" in read("plays").inner_text("main")
    for name in ("absent", "crashes"):
        assert students[name].checks[1].high > 0.4
        assert students[name].flags == []
        text = read(name).inner_text("main")
        assert "forfeited every match" in text
        assert "threshold" not in text


def test_the_command_to_try_again_works(read, students, in_process):
    command = read("plays").locator("section:has-text('Try it again') pre").inner_text()
    write("my task.toml", ASSIGNMENT)
    write("mybot.py", FIRST_MOVE)
    status, printed = in_process(*shlex.split(command)[1:])
    assert (status or 0, "mybot: " in printed.out) == (0, True)


def test_replays_are_labelled_and_lead_back(read):
    page = read("plays")
    links = page.locator("a[href^=replay]")
    assert links.all_inner_texts() == ["Worst result against random", "Best result against random"]
    assert page.locator("a[href^=replay] + .tag").all_inner_texts() == ["behind", "ahead"]
    links.first.click()
    assert "Worst result" in page.inner_text(".eyebrow")
    page.click("text=Your feedback")
    assert page.inner_text("h1") == "plays"


def test_on_a_phone_the_text_has_the_width_and_nothing_scrolls_sideways(read):
    page = read("crashes")
    assert "`" not in page.inner_text("main")
    assert min(p.bounding_box()["width"] for p in page.locator(".item > .muted").all()) > 320
    overflows = "all => all.filter(one => one.scrollWidth > one.clientWidth).length"
    assert page.locator("html, pre").evaluate_all(overflows) == 0
