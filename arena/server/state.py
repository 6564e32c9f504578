"""What the threads of one server share."""

from dataclasses import dataclass
from typing import cast

from flask import current_app, request
from werkzeug.local import LocalProxy

from arena.api.contest import Contest, views
from arena.server.fragments import Fragments
from arena.server.throttle import Throttle, visitor_at

MINUTE = 60


@dataclass
class Shared:
    contest: Contest

    def __post_init__(self) -> None:
        self.cookie_suffix = self.contest.final().seed_hash[:8]
        """Ports share their cookies, so each contest names its own."""
        self.tables = Fragments(seconds=2)
        self.charts = Fragments(seconds=10)
        self.replays = Fragments(seconds=10 * MINUTE)
        self.standings_json: tuple[views.Standings | None, str] = None, ""
        self.wrong_keys = Throttle("wrong keys from your address", 20, MINUTE)
        self.wrong_codes = Throttle("wrong codes from your address", 10, 10 * MINUTE)
        self.joins = Throttle("attempts to join from your address", 60, 10 * MINUTE)
        self.new_replays = Throttle("replays opened from your address", 120, MINUTE)
        self.changes = Throttle("requests with your key", 60, MINUTE)


shared = cast(Shared, LocalProxy(lambda: current_app.extensions["arena"]))
contest = cast(Contest, LocalProxy(lambda: shared.contest))


def visitor() -> str:
    return visitor_at(request.remote_addr)


def public_url() -> str:
    return (contest.about.rules.url or request.url_root).rstrip("/")
