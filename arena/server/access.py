"""Who is asking, and whether they meant to.

A program sends its key as a bearer token. A browser keeps it in a cookie, which no script can read.
"""

import hmac
from dataclasses import dataclass
from typing import NoReturn
from urllib.parse import urlsplit

from flask import Response, after_this_request, g, request
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Forbidden, Unauthorized

from arena.api.contest import views
from arena.server.state import contest, public_url, shared, visitor

ROLES = ("entrant", "organiser")
"""Each has its own cookie, so an organiser who tries an invitation stays the organiser."""
COOKIE_SECONDS = 90 * 86_400
WRONG_KEY = "That key is wrong, or has been replaced. The organiser can give you a new one."


@dataclass
class Identity:
    entrant: str | None = None
    is_organiser: bool = False
    form_token: str = ""
    """What this browser's forms must send back. Empty if no cookie has a key."""
    sent_key: bool = False


def identity() -> Identity:
    if "identity" not in g:
        g.identity = _identify()
    found: Identity = g.identity
    return found


def entrant() -> str:
    """The only name that a private page passes to the contest."""
    if (name := identity().entrant) is None:
        _refuse("an entrant's")
    return name


def require_organiser() -> None:
    if not identity().is_organiser:
        _refuse("the organiser's")


def is_for_program() -> bool:
    return request.path.startswith("/api/")


def guard_change() -> None:
    """Another site can make a browser send a form, with its cookies."""
    if request.method in ("GET", "HEAD", "OPTIONS") or request.routing_exception:
        return
    if not is_for_program() and _is_from_elsewhere():
        raise Forbidden("This form was sent from another site, so nothing was changed.")
    who = identity()
    if who.form_token:
        sent = request.form.get("token", "")
        if not hmac.compare_digest(sent.encode(), who.form_token.encode()):
            raise Forbidden("This form is out of date. Load its page again, and repeat it.")
    if who.entrant is not None and not who.is_organiser:
        shared.changes.take(who.entrant)


def sign_in(key: str) -> views.Caller:
    if (caller := contest.who(key)) is None:
        shared.wrong_keys.take(visitor())
        raise _unauthorised(WRONG_KEY)
    role = "organiser" if caller.is_organiser else "entrant"
    _set_cookie(role, key)
    g.identity = _by_keys(_cookie_keys() | {role: key}, from_cookies=True)
    return caller


def sign_out() -> None:
    for role in ROLES:
        _set_cookie(role, "")


def _identify() -> Identity:
    if (sent := request.authorization) and sent.type == "bearer":
        return _by_keys({"bearer": sent.token or ""}, from_cookies=False)
    return Identity() if is_for_program() else _by_keys(_cookie_keys(), from_cookies=True)


def _by_keys(keys: dict[str, str], from_cookies: bool) -> Identity:
    found, right = Identity(sent_key=bool(keys)), []
    for _, key in sorted(keys.items()):
        if caller := contest.who(key):
            right.append(key)
            found.entrant = caller.name or found.entrant
            found.is_organiser |= caller.is_organiser
    if right and from_cookies:
        found.form_token = hmac.new(" ".join(right).encode(), b"form", "sha256").hexdigest()
    return found


def _cookie_name(role: str) -> str:
    return f"arena-{role}-{shared.cookie_suffix}"


def _cookie_keys() -> dict[str, str]:
    return {role: key for role in ROLES if (key := request.cookies.get(_cookie_name(role)))}


def _set_cookie(role: str, key: str) -> None:
    @after_this_request
    def remember(response: Response) -> Response:
        response.set_cookie(
            _cookie_name(role),
            key,
            max_age=COOKIE_SECONDS if key else 0,
            path=request.script_root or "/",
            secure=request.is_secure or (request.origin or "").startswith("https:"),
            httponly=True,
            samesite="Lax",
        )
        return response


def _is_from_elsewhere() -> bool:
    """Browsers say so outright over HTTPS and on localhost, and otherwise name the origin."""
    if site := request.headers.get("Sec-Fetch-Site"):
        return site not in ("same-origin", "none")
    own = (request.host, urlsplit(public_url()).netloc)
    return request.origin is not None and request.origin.partition("://")[2] not in own


def _refuse(whose: str) -> NoReturn:
    who = identity()
    if who.entrant is not None or who.is_organiser:
        raise Forbidden(f"This needs {whose} key, and you have given another.")
    if who.sent_key:
        shared.wrong_keys.take(visitor())
        raise _unauthorised(WRONG_KEY)
    how = ". Send the header Authorization: Bearer KEY" if is_for_program() else "."
    raise _unauthorised(f"This needs {whose} key{how}")


def _unauthorised(why: str) -> Unauthorized:
    return Unauthorized(why, www_authenticate=WWWAuthenticate("bearer"))
