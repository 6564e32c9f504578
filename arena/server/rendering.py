"""Pages, from the templates here and the parts, styles and viewer of `arena report`."""

import time
from datetime import UTC, datetime
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from flask import request, url_for
from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup

from arena.api.links import private_link
from arena.options import spelled
from arena.reports.progress import duration
from arena.reports.web.pages import SITE, VIEWER, Bundle, environment
from arena.server.access import identity
from arena.server.state import contest, public_url
from arena.text import printable

HERE = Path(__file__).parent
MIB = 2**20
CONTEST = Bundle(
    "contest",
    [*SITE.styles, HERE / "static" / "contest"],
    [SITE.scripts[0], HERE / "static" / "live", HERE / "static" / "forms"],
)


@cache
def assets() -> dict[str, str]:
    bundles = (CONTEST, VIEWER)
    return {f"{b.name}.css": b.css() for b in bundles} | {f"{b.name}.js": b.js() for b in bundles}


def fragment(template: str, **values: Any) -> str:
    """It knows nothing of who is reading, so all may share it."""
    return _templates().get_template(f"contest/{template}.html").render(values, about=contest.about)


def page(template: str, **values: Any) -> str:
    return fragment(
        template,
        who=identity(),
        progress=contest.progress(),
        title=contest.about.rules.title,
        here=request.endpoint,
        url=public_url(),
        now=time.time(),
        **values,
    )


def compile_templates() -> None:
    """Or the first readers would each wait for it, all at once."""
    for name in _templates().list_templates(filter_func=lambda name: name.startswith("contest/")):
        _templates().get_template(name)
    _templates().get_template("parts.html")
    for name in ("base.html", "replay.html"):
        environment().get_template(name)


@cache
def _templates() -> Environment:
    templates = environment(HERE / "templates")
    templates.globals.update(url_for=url_for, bot_link=_bot_link, private_link=private_link)
    templates.filters.update(
        iso=_iso, moment=_moment, size=_size, prose=_prose, spelled=spelled, duration=duration
    )
    return templates


def _bot_link(name: str) -> Markup:
    return _link_below(request.script_root, name)


@lru_cache(maxsize=4096)
def _link_below(script_root: str, name: str) -> Markup:
    """Made afresh, these links would be a quarter of the cost of the standings."""
    address = url_for("public.bot", name=name)
    return Markup('<a href="{}"><bdi>{}</bdi></a>').format(address, printable(name))


def _iso(at: float) -> str:
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="seconds")


def _moment(at: float, full: bool = False) -> Markup:
    """In UTC, until a script puts it in the reader's own time."""
    shown = datetime.fromtimestamp(at, UTC).strftime(f"%d %b{' %Y' * full}, %H:%M UTC")
    return Markup('<time datetime="{}"{}>{}</time>').format(_iso(at), " data-full" * full, shown)


def _size(size: int) -> str:
    return f"{size / MIB:,.1f} MiB" if size >= MIB else f"{-(-size // 1024):,} KiB"


@cache
def _prose(text: str) -> Markup:
    """Markdown, in which any HTML stays text."""
    return Markup(MarkdownIt("js-default").disable("image").render(text))
