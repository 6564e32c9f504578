"""What a TOML text may hold. tomllib takes gigabytes over one long dotted key."""

import re

MOST_BYTES = 1024 * 1024
MOST_ITEMS = 100_000
MOST_DEPTH = 16
LONGEST_WORD = 200

# A quote that is never closed still matches, so that no text is searched twice.
TOKEN = re.compile(
    r'''(?P<text>"""(?:[^"\\]++|\\.?|"(?!""))*+"{0,5}|"(?:[^"\\\n]++|\\.?)*+"?'''
    r"""|'{3}(?:[^']++|'(?!''))*+'{0,5}|'[^'\n]*+'?)"""
    r"|(?P<word>[\w-]++)|(?P<dot>\.)|(?P<open>[\[{])|(?P<close>[\]}])"
    r"""|(?:#[^\n]*+|[=,\n])(?:#[^\n]*+|[=,\s]++)*+""",
    re.DOTALL,
)


def passed_limit(text: str) -> str | None:
    """Where the text first passes a limit and which, as in "line 2: a key has at most ..."."""
    items = depth = dots = 0
    for token in TOKEN.finditer(text, 0, MOST_BYTES):
        kind = token.lastgroup
        items += kind in ("text", "word", "open")
        depth += (kind == "open") - (kind == "close")
        dots = dots + (kind == "dot") if kind else 0
        if kind == "word" and len(token[0]) > LONGEST_WORD:
            problem = f"a number or an unquoted key has at most {LONGEST_WORD} characters"
        elif dots >= MOST_DEPTH:
            problem = f"a key has at most {MOST_DEPTH} parts between its dots"
        elif depth > MOST_DEPTH:
            problem = f"this is not valid TOML here, as brackets go at most {MOST_DEPTH} deep"
        elif items > MOST_ITEMS:
            problem = f"a file has at most {MOST_ITEMS:,} keys and values"
        else:
            continue
        line = text.count("\n", 0, token.start()) + 1
        return f"line {line}: {problem}"
    if len(text) <= MOST_BYTES:
        return None
    line = text.count("\n", 0, MOST_BYTES) + 1
    return f"line {line}: a file is at most 1 MiB"
