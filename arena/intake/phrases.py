"""Source as phrases: runs of tokens that stay the same when comments, layout and names change."""

import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np
from numpy.typing import NDArray

from arena.intake.lexing import Token, tokens_of

LENGTH = 12
"""Tokens. Shorter phrases are mostly idioms, and longer ones break at any small change."""
LONGEST_KEY = 16
MIXER = np.uint64(0x9E3779B97F4A7C15)

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Phrases:
    """One for each token of each file, but for the last few, in order."""

    hashes: Hashes
    places: NDArray[np.int32]
    """For each: the number of its file, its first line and its last line."""

    def without(self, known: Hashes) -> "Phrases":
        """Drops the seams between known phrases too, which reordering makes."""
        if not len(self.hashes):
            return self
        window = np.ones(LENGTH, dtype=np.int32)
        known_tokens = np.convolve(np.isin(self.hashes, known), window) > 0
        own = np.convolve(known_tokens, window, "valid") < LENGTH
        return Phrases(self.hashes[own], self.places[own])


def phrases_of(sources: Mapping[str, str]) -> Phrases:
    hashes, places = [np.empty(0, np.uint64)], [np.empty((0, 3), np.int32)]
    for number, (name, text) in enumerate(sources.items()):
        tokens = list(_telling_tokens(name, text))
        if len(tokens) >= LENGTH:
            hashes.append(_hashes(tokens))
            lines = np.array([token.line for token in tokens], np.int32)
            first, last = lines[: 1 - LENGTH], lines[LENGTH - 1 :]
            places.append(np.column_stack([np.full_like(first, number), first, last]))
    return Phrases(np.concatenate(hashes), np.concatenate(places))


def _telling_tokens(name: str, text: str) -> Iterator[Token]:
    """A string tells only if it could be a key, such as "hand". A message is easily reworded."""
    for kind, run in groupby(tokens_of(name, text), lambda token: token.kind):
        if kind == "string":
            pieces = list(run)
            key = "".join(piece.text for piece in pieces).strip("\"'`")
            is_key = len(key) <= LONGEST_KEY and key.isalnum()
            yield Token(kind, f'"{key}"' if is_key else '""', pieces[0].line)
        elif kind == "other":  # by character, as a lexer splits `=-` otherwise than `= -`
            for token in run:
                marks = [token.text] if token.text.isalpha() else token.text
                yield from (Token(kind, m, token.line) for m in marks if m.strip() not in ";\\")
        elif kind == "number":  # C's lexer takes the minus of `a-1` for the number's
            for token in run:
                yield from [Token("other", "-", token.line)] * token.text.startswith("-")
                yield token._replace(text=token.text.removeprefix("-"))
        elif kind not in ("space", "directive"):
            yield from run


def _hashes(tokens: list[Token]) -> Hashes:
    """A name counts by how far back in the phrase it was last used, which no renaming changes."""
    codes, gaps, last_use = [], [], dict[str, int]()
    for at, (kind, text, _) in enumerate(tokens):
        if kind == "name":
            codes.append(0)
            gaps.append(at - last_use.get(text, at))
            last_use[text] = at
        else:
            codes.append(zlib.crc32(text.encode()) * LENGTH)
            gaps.append(0)
    code, gap = np.array(codes, np.uint64), np.array(gaps, np.uint64)
    hashes = np.zeros(len(tokens) - LENGTH + 1, np.uint64)
    for offset in range(LENGTH):
        part = slice(offset, offset + len(hashes))
        hashes = (hashes + code[part] + gap[part] * (gap[part] <= offset)) * MIXER
        hashes ^= hashes >> np.uint64(29)
    return hashes
