"""An entrant's own pages. No address names an entrant: the key alone says whose they are."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from arena.server.access import entrant, sign_in
from arena.server.forms import number_in, uploaded
from arena.server.rendering import page
from arena.server.state import contest

VERSIONS_SHOWN = 15

routes = Blueprint("entrant", __name__, url_prefix="/me")


@routes.get("")
def home() -> str:
    name = entrant()
    account, rows = contest.account(name), contest.standings().standings
    shown = [
        upload
        for place, upload in enumerate(account.uploads)
        if place < VERSIONS_SHOWN or upload.status == "playing" or "all" in request.args
    ]
    return page(
        "me",
        account=account,
        uploads=shown,
        standing=next((row for row in rows if row.bot == name), None),
        field=len(rows),
        rivals=sorted((row.bot for row in rows if row.bot != name), key=str.casefold),
        losses=contest.sets(name, lost=True, most=5),
        challenges=contest.challenges(name),
    )


@routes.post("/versions")
def upload() -> ResponseReturnValue:
    report = contest.submit(entrant(), *uploaded())
    return redirect(url_for(".version", number=report.number), 303)


@routes.get("/versions/<number:number>")
def version(number: int) -> str:
    return page("version", upload=contest.upload(entrant(), number))


@routes.post("/versions/<number:number>/choose")
def choose(number: int) -> ResponseReturnValue:
    contest.choose(entrant(), number)
    return redirect(url_for(".home"), 303)


@routes.post("/versions/<number:number>/discard")
def discard(number: int) -> ResponseReturnValue:
    contest.discard(entrant(), number)
    return redirect(url_for(".home"), 303)


@routes.get("/faults")
def faults() -> str:
    return page("faults", faults=contest.faults(entrant()))


@routes.post("/challenges")
def challenge() -> ResponseReturnValue:
    contest.challenge(entrant(), request.form.get("rival", ""), number_in(request.form, "sets"))
    return redirect(url_for(".home", _anchor="challenges"), 303)


@routes.post("/key")
def replace_key() -> str:
    invitation = contest.replace_key(entrant())
    sign_in(invitation.key)
    return page("key", invitation=invitation, replaced=True)
