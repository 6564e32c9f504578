"""A source file's tokens, without its comments."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import groupby
from typing import Literal, NamedTuple

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Keyword, Name, Number, String, _TokenType

from arena.intake.kinds import HEADER_SUFFIXES, MAKEFILES, base_of, suffix_of

MOST_LEXED = 256 * 1024
"""Characters. A longer file is data or generated, and would take seconds."""
LEXERS = {
    "python": (".py",),
    "javascript": (".js", ".mjs", ".cjs"),
    "typescript": (".ts",),
    "java": (".java",),
    "c": (".c",),
    "cpp": (".cc", ".cpp", ".cxx", *HEADER_SUFFIXES),
    "go": (".go",),
    "rust": (".rs",),
    "bash": (".sh",),
    "ruby": (".rb",),
    "perl": (".pl",),
    "lua": (".lua",),
}
INTERPRETERS = {
    "node": "javascript",
    "python": "python",
    "ruby": "ruby",
    "perl": "perl",
    "lua": "lua",
    "sh": "bash",
}

Kind = Literal["keyword", "name", "number", "string", "directive", "space", "other"]
# The first that fits counts. Pygments files directives under comments, and docstrings not.
KINDS: dict[_TokenType, Kind | None] = {
    Comment.Preproc: "directive",
    Comment.PreprocFile: "directive",
    Comment.Hashbang: "directive",
    Comment: None,
    String.Doc: None,
    String: "string",
    Keyword: "keyword",
    Name: "name",
    Number: "number",
}


class Token(NamedTuple):
    kind: Kind
    text: str
    line: int


def tokens_of(name: str, text: str) -> Sequence[Token]:
    """A comment leaves a `space` with its line breaks. One string may be several tokens.

    A file in an unknown language, or longer than MOST_LEXED, is a single `other`.
    """
    language = _language_of(name, text)
    if language is None or len(text) > MOST_LEXED:
        return [Token("other", text, 1)]
    return _lexed(language, text)


@lru_cache(maxsize=8)  # several questions are asked of one file
def _lexed(language: str, text: str) -> Sequence[Token]:
    tokens, line = [], 1
    for category, piece in _lexer(language).get_tokens(text):
        kind, breaks = _kind_of(category), piece.count("\n")
        if kind is None:
            kind, piece = "space", "\n" * breaks or " "
        elif kind == "other" and piece.isspace():
            kind = "space"
        if piece:
            tokens.append(Token(kind, piece, line))
        line += breaks
    return tokens


def without_comments(name: str, text: str) -> str:
    return "".join(token.text for token in tokens_of(name, text))


def bare_code(name: str, text: str) -> str:
    """Without strings and directives too."""
    tokens = tokens_of(name, text)
    return "".join(" " if kind in ("string", "directive") else piece for kind, piece, _ in tokens)


def uses(name: str, text: str, word: str) -> bool:
    """Whether the code has the word, other than in a comment or in a sentence in a string."""
    if word not in text:
        return False
    alone = re.compile(rf"(?<!\s){re.escape(word)}(?! \w)")
    runs = groupby(tokens_of(name, text), lambda token: token.kind == "string")
    pieces = ((is_string, "".join(token.text for token in run)) for is_string, run in runs)
    return any(alone.search(piece) if is_string else word in piece for is_string, piece in pieces)


def _language_of(name: str, text: str) -> str | None:
    if base_of(name) in MAKEFILES:
        return "basemake"
    suffix = suffix_of(name)
    named = (language for language, suffixes in LEXERS.items() if suffix in suffixes)
    interpreter = text[:200].partition("\n")[0] if text.startswith("#!") else ""
    started = (language for word, language in INTERPRETERS.items() if word in interpreter)
    return next(named, None) or next(started, None)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False)


@cache
def _kind_of(category: _TokenType) -> Kind | None:
    return next(
        (kind for family, kind in KINDS.items() if category[: len(family)] == family), "other"
    )
