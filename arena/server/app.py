"""The Flask app: its parts, the headers of every answer, and how a failure becomes a page."""

import sqlite3

from flask import Flask, Response, current_app, jsonify, make_response, request
from werkzeug import exceptions as http
from werkzeug.routing import IntegerConverter

from arena.api import contest as api
from arena.errors import ArenaError, InputError
from arena.server import access, entrant, json_routes, organiser, public, signing_in
from arena.server.rendering import MIB, page
from arena.server.state import Shared, contest
from arena.text import printable

FORM_BYTES = 64 * 1024
"""Room for what a form sends beside its file."""
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; connect-src 'self'; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data:; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
}
STATUSES: dict[type[Exception], type[http.HTTPException]] = {
    api.NotFoundError: http.NotFound,
    api.ClosedError: http.Conflict,
    api.WrongCodeError: http.Forbidden,
    api.TooLargeError: http.RequestEntityTooLarge,
}
PLAIN_WORDS = {
    404: "There is no page at this address.",
    405: "This address does not take that kind of request.",
    413: "This request holds too much. Send fewer files, or less text.",
    500: "The server failed. Try again, and tell the organiser if it goes on.",
}


class _Number(IntegerConverter):
    regex = "[0-9]{1,9}"


def create_app(running: api.Contest) -> Flask:
    app = routed_app()
    app.extensions["arena"] = Shared(running)
    app.config["MAX_CONTENT_LENGTH"] = running.about.rules.upload_mb * MIB + FORM_BYTES
    return app


def routed_app() -> Flask:
    app = Flask(__name__, static_folder=None, template_folder=None)
    app.url_map.converters["number"] = _Number
    app.before_request(_refuse_oversize)
    app.before_request(access.guard_change)
    app.after_request(_with_headers)
    for part in (public, signing_in, entrant, organiser, json_routes):
        app.register_blueprint(part.routes)
    app.register_error_handler(http.HTTPException, _refusal)
    app.register_error_handler(InputError, _bad_input)
    for failure in (ArenaError, OSError, sqlite3.Error):
        app.register_error_handler(failure, _unavailable)
    return app


def _refuse_oversize() -> None:
    """Before anything reads the body, which waitress has then cut short."""
    if (request.content_length or 0) > current_app.config["MAX_CONTENT_LENGTH"]:
        raise http.RequestEntityTooLarge(
            f"An upload is at most {contest.about.rules.upload_mb} MiB. "
            "Hand in only what the bot needs."
        )


def _with_headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response


def _refusal(error: http.HTTPException) -> Response:
    status, message = error.code or 500, error.description
    if message == type(error).description:
        message = PLAIN_WORDS.get(status, message)
    if access.is_for_program():
        response = jsonify(error=message)
    elif status == 401:
        response = make_response(page("enter", problem=message))
    else:
        response = make_response(page("refusal", status=status, problem=message))
    response.status_code = status
    response.headers.update([each for each in error.get_headers() if each[0] != "Content-Type"])
    return response


def _bad_input(error: InputError) -> Response:
    if isinstance(error, api.TooOftenError):
        return _refusal(http.TooManyRequests(str(error), retry_after=error.retry_after))
    return _refusal(STATUSES.get(type(error), http.BadRequest)(str(error)))


def _unavailable(error: Exception) -> Response:
    """The cause may name the machine's paths, so only the log has it."""
    current_app.logger.error(printable(f"{request.method} {request.path}: {error}"))
    problem = "The server could not do this just now. Try again, or tell the organiser."
    if access.is_for_program():
        return make_response(jsonify(error=problem), 503)
    return Response(problem, 503, mimetype="text/plain")  # a page would need the contest too
