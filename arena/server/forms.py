"""Values from a request."""

import io
import re
from collections.abc import Mapping
from typing import IO

from flask import request
from werkzeug.exceptions import BadRequest

from arena.api.packing import together

MOST_NAME_CHARACTERS = 255


def number_in(values: Mapping[str, str], name: str) -> int | None:
    if not (text := values.get(name, "").strip()):
        return None
    if not re.fullmatch("[0-9]{1,9}", text):
        raise BadRequest(f"'{name}' must be a whole number, such as 1.")
    return int(text)


def uploaded() -> tuple[str, IO[bytes]]:
    """The name and content of a form's file, of a zip of its several files, or of a bare body."""
    if request.mimetype != "multipart/form-data":
        if not (name := request.args.get("filename")):
            raise BadRequest(
                "There is no file in this request. Send a form with one, as with "
                "curl -F bot=@mybot.py, or send the file itself and add ?filename=mybot.py"
            )
        return name, request.stream
    files = [(file.filename, file) for _, file in request.files.items(multi=True) if file.filename]
    if not files:
        raise BadRequest("There is no file in this form. Choose one, and send it again.")
    if len(files) == 1:
        return files[0][0], files[0][1].stream
    if any(len(name) > MOST_NAME_CHARACTERS for name, _ in files):
        raise BadRequest(f"A file's name is at most {MOST_NAME_CHARACTERS} characters.")
    if len(contents := {name: file.read() for name, file in files}) < len(files):
        raise BadRequest("Two of these files have the same name. Upload an archive instead.")
    name, data = together(contents, "files.zip")
    return name, io.BytesIO(data)
