"""The organiser's page and its buttons."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from arena.server.access import require_organiser
from arena.server.forms import number_in
from arena.server.rendering import page
from arena.server.state import contest, shared

routes = Blueprint("organiser", __name__, url_prefix="/organiser")
routes.before_request(require_organiser)


@routes.get("")
def desk() -> str:
    return page("organiser", overview=contest.overview(), final=contest.final())


@routes.get("/entrant")
def member() -> str:
    name = request.args.get("name")
    found = [each for each in contest.overview().members if each.name == name and not each.house]
    if not found:
        abort(404, "No entrant has that name.")
    return page("member", member=found[0])


@routes.post("/pause")
def pause() -> ResponseReturnValue:
    contest.pause()
    return _back()


@routes.post("/resume")
def resume() -> ResponseReturnValue:
    contest.resume()
    return _back()


@routes.post("/close")
def close() -> ResponseReturnValue:
    contest.close_now()
    return _back()


@routes.post("/invite")
def invite() -> str:
    names = [line.strip() for line in request.form.get("names", "").splitlines() if line.strip()]
    if not names:
        abort(400, "There is no name to invite. Write one on each line.")
    return page("invitations", invitations=contest.invite(names).entrants)


@routes.post("/key")
def replace_key() -> str:
    return page("invitations", invitations=[contest.replace_key(_named())])


@routes.post("/disqualify")
def disqualify() -> ResponseReturnValue:
    contest.disqualify(_named(), request.form.get("reason", "").strip())
    return _back()


@routes.post("/reinstate")
def reinstate() -> ResponseReturnValue:
    contest.reinstate(_named())
    return _back()


@routes.post("/discard")
def discard() -> ResponseReturnValue:
    contest.discard(_named(), number_in(request.form, "number") or 0, by_organiser=True)
    return _back()


def _named() -> str:
    return request.form.get("name", "")


def _back() -> ResponseReturnValue:
    shared.tables.clear()
    return redirect(url_for(".desk"), 303)
