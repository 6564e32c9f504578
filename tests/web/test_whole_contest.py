"""A whole contest, as its organiser, an entrant and a spectator see it in Chromium."""

import re
import signal

import pytest
from browsing import HOSTILE, HOSTILE_SHOWN, MARKUP_NAME
from commanding import arena, write
from playwright.sync_api import expect
from serving import Server, contest_file

PATIENCE = {"timeout": 120_000}
NAME = f"../{MARKUP_NAME}?#"
CHATTY = f"""
def move(turn):
    print("LOGGED", {HOSTILE!r})
    turn.note("NOTED " + {HOSTILE!r})
    return turn.legal[-1]
"""
TERMS = """
join_code = "open sesame"
terms = "Be **kind**. <script>alert(1)</script> [Prize](javascript:alert(1))"
"""


class Visitors:
    """Each has a browser of their own. Any script error or breach of the page's policy is noted."""

    def __init__(self, browser):
        self._browser, self.contexts, self.troubles, self.requests = browser, [], [], []

    def new(self, **options):
        self.contexts.append(self._browser.new_context(**options))
        page = self.contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", self.troubles.append)
        page.on("console", lambda it: "Failed to load" in it.text or self.troubles.append(it.text))
        page.on("dialog", self._answer)
        page.on("request", lambda it: self.requests.append(f"{it.url} {it.headers.get('referer')}"))
        return page

    def _answer(self, dialog):
        if dialog.type != "confirm":
            self.troubles.append(dialog.message)
        dialog.accept()


@pytest.fixture
def visitors(browser):
    visitors = Visitors(browser)
    yield visitors
    for context in visitors.contexts:
        context.close()
    assert visitors.troubles == []


def press(page, label, role="button"):
    """By keyboard."""
    with page.expect_navigation():
        page.get_by_role(role, name=label).first.press("Enter")


def upload(page, *files):
    press(page, "My bot", "link")
    page.locator("input[type=file]").set_input_files(files)
    press(page, "Upload and check")
    expect(page.locator("#verdict")).to_contain_text(re.compile("passed|failed"), **PATIENCE)
    return page.locator("#verdict").inner_text()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.slow
def test_a_contest_from_invitation_to_published_final(visitors, here):
    contest_file(here, TERMS)
    with Server(here, "--jobs", 1) as server:
        server.start()
        organiser, spectator = visitors.new(), visitors.new()
        entrant = visitors.new(viewport={"width": 390, "height": 800}, color_scheme="dark")

        spectator.goto(f"{server.url}/final")
        seed_hash = spectator.locator("#seed-hash").inner_text()
        press(spectator, "Rules", "link")
        expect(spectator.locator("#terms")).to_contain_text("Be kind. <script>alert(1)</script>")
        assert spectator.locator("#terms a, #terms script").count() == 0
        press(spectator, "Ladder", "link")
        spectator.evaluate("window.neverReloaded = true")

        organiser.goto(f"{server.url}/enter#{server.organiser_key}")
        organiser.get_by_label("Names").fill(NAME)
        press(organiser, "Make private links")
        link = organiser.locator("#link-1").inner_text()
        entrant.goto(link)
        expect(entrant.locator("h1")).to_have_text(NAME, **PATIENCE)
        assert entrant.url == f"{server.url}/me"
        assert entrant.evaluate("document.cookie") == ""

        assert "your playing version" in upload(entrant, write("chatty.py", CHATTY))
        expect(entrant.locator("#report")).to_contain_text(f"LOGGED {HOSTILE_SHOWN}")
        assert "failed" in upload(entrant, write("broken.py", "def move(turn):\n    return 1 / 0"))
        expect(entrant.locator(".checks .failed")).to_contain_text("ZeroDivisionError")
        assert fits(entrant)

        row = spectator.locator("#ladder tr", has_text=NAME)
        expect(row.locator(".strong")).to_have_text(re.compile(r"\d"), **PATIENCE)
        expect(row.locator(".roomy").first).to_have_text("1")

        assert server.stop(signal.SIGTERM) == 0
        expect(spectator.locator("#offline")).to_be_visible(**PATIENCE)
        server.start()
        assert server.organiser_key not in server.printed

        helped = "from helper import FIRST\ndef move(turn):\n    return FIRST"
        files = write("two/bot.py", helped), write("two/helper.py", "FIRST = 0")
        assert "your playing version" in upload(entrant, *files)
        press(entrant, "My bot", "link")
        press(entrant, "Play this: version 1")
        expect(entrant.locator("#versions .tag:not(td.roomy *)")).to_have_text(
            ["retired", "failed", "playing"]
        )
        entrant.get_by_label("Rival").select_option("greedy")
        entrant.get_by_label("Sets").fill("1")
        press(entrant, "Challenge")
        replay = entrant.locator("#challenged").get_by_role("link", name="Set")
        expect(replay).to_be_visible(**PATIENCE)
        assert fits(entrant)
        replay.click()
        expect(entrant.locator("#logs")).to_contain_text(f"LOGGED {HOSTILE_SHOWN}", **PATIENCE)

        expect(spectator.locator("#offline")).to_be_hidden(**PATIENCE)
        assert spectator.evaluate("window.neverReloaded")
        press(spectator, NAME, "link")
        expect(spectator.locator("h1")).to_have_text(NAME)
        spectator.goto(entrant.url)
        expect(spectator.locator("#viewer")).to_have_attribute("aria-busy", "false", **PATIENCE)
        assert not re.search("LOGGED|NOTED", spectator.content())

        press(spectator, "Standings", "link")
        press(spectator, "Join", "link")
        spectator.get_by_label("Name").fill("grace")
        spectator.get_by_label("Join code").fill("open says me")
        press(spectator, "Join")
        expect(spectator.get_by_role("alert")).to_contain_text("code")
        spectator.get_by_label("Join code").fill("open sesame")
        press(spectator, "Join")
        key = spectator.locator("#key").inner_text()
        sent = arena("submit", "two/bot.py", "--to", server.url, "--key", key)
        assert "It is now playing." in sent.stdout

        entrant.goto(f"{server.url}/me")
        press(organiser, "Organiser", "link")
        expect(organiser.locator("#failed-uploads")).to_contain_text(NAME)
        press(organiser, "Close uploads now")
        expect(entrant.locator("input[type=file]")).to_have_count(0, **PATIENCE)
        late = arena("submit", "two", "--to", server.url, "--key", key, status=1)
        assert "closed" in late.stderr

        press(spectator, "Final", "link")
        results = spectator.get_by_role("link", name="See the results")
        expect(results).to_be_visible(**PATIENCE)
        results.click()
        expect(spectator.locator("#ranking tbody th")).to_have_count(2)
        assert sorted(spectator.locator("#ranking tbody th").all_inner_texts()) == [NAME, "grace"]
        assert seed_hash in spectator.content()
        press(spectator, "Back to the contest", "link")
        expect(spectator.locator("h1")).to_have_text("The ladder")
        spectator.go_back()
        press(spectator, "grace", "link")
        press(spectator, "Watch the replay", "link")
        expect(spectator.locator("#viewer")).to_have_attribute("aria-busy", "false", **PATIENCE)

        assert server.stop(signal.SIGINT) == 0
    arena("verify", server.out / "final")
    told = "\n".join([*visitors.requests, server.log])
    assert not any(each in told for each in (key, link.partition("#")[2], server.organiser_key))
    assert "Traceback" not in server.log
