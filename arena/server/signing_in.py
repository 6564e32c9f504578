"""Entering with a key, joining with the code, and leaving."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from arena.api.contest import WrongCodeError
from arena.api.links import key_in
from arena.errors import InputError
from arena.server.access import identity, sign_in, sign_out
from arena.server.rendering import page
from arena.server.state import contest, shared, visitor

routes = Blueprint("signing_in", __name__)


@routes.get("/enter")
def enter_form() -> str:
    return page("enter", problem="")


@routes.post("/enter")
def enter() -> ResponseReturnValue:
    key = key_in(request.form.get("key", ""))
    owner, present = contest.who(key), identity().entrant
    if present and owner and owner.name not in (None, present) and "switch" not in request.form:
        return page("switch", name=owner.name, key=key)  # or a rival's link would win one's uploads
    caller = sign_in(key)
    return redirect(url_for("organiser.desk" if caller.is_organiser else "entrant.home"), 303)


@routes.post("/leave")
def leave() -> ResponseReturnValue:
    sign_out()
    return redirect(url_for("public.standings"), 303)


@routes.get("/join")
def join_form() -> str:
    _require_code()
    return page("join", problem="", name="", code="")


@routes.post("/join")
def join() -> ResponseReturnValue:
    _require_code()
    name, code = request.form.get("name", ""), request.form.get("code", "")
    shared.joins.take(visitor())
    shared.wrong_codes.take(visitor())  # a code can be guessed, so even the right one then waits
    try:
        invitation = contest.join(code.strip(), name)
    except WrongCodeError as error:
        return page("join", problem=str(error), name=name, code=""), 403
    except InputError as error:
        shared.wrong_codes.give_back(visitor())
        return page("join", problem=str(error), name=name, code=code), 400
    shared.wrong_codes.give_back(visitor())
    sign_in(invitation.key)
    return page("key", invitation=invitation, replaced=False)


def _require_code() -> None:
    if not contest.about.can_join:
        abort(404, "This contest is by invitation. Ask the organiser for a private link.")
