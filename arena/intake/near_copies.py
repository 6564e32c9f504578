"""Finds the pairs of submissions whose own code is alike. A lead for a teacher, and no more."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from arena.intake.fingerprints import (
    Fingerprint,
    built_in_starter_files,
    built_in_starters,
    fingerprint,
)
from arena.intake.kinds import CODE_SUFFIXES, HEADER_SUFFIXES, is_test, suffix_of
from arena.intake.lexing import LEXERS, MOST_LEXED
from arena.intake.members import Files, read_folder
from arena.intake.phrases import LENGTH, Hashes, Phrases, phrases_of
from arena.intake.reader import Reader, apart, read_each
from arena.intake.roster import Entrant
from arena.intake.verdicts import NotReadyError

LEAST_SHARE = 0.4
LEAST_PHRASES = 30
"""In common: about five lines. Less than that, two people write alike by chance."""
SHARERS = (3, 100)
"""A phrase is common property if over half the class has it. These bound that number."""
MOST_COMPARED = 2 * MOST_LEXED
MOST_PLACES_TRIED = 8
READABLE = {suffix for suffixes in LEXERS.values() for suffix in suffixes}
LIBRARY_FOLDERS = {"node_modules", "site-packages", "vendor", "third_party"}


class Span(NamedTuple):
    file: str
    first: int
    last: int


@dataclass(frozen=True)
class Work:
    entrant: Entrant
    sources: dict[str, str]
    phrases: Phrases
    """Its own: those of no starter, and not common property."""
    is_whole: bool


@dataclass(frozen=True)
class NearCopy:
    works: tuple[Work, Work]
    share: float
    """Of the smaller one's own phrases, those that the other has too."""

    @property
    def bots(self) -> list[str]:
        return [work.entrant.bot for work in self.works]

    def passages(self) -> list[tuple[Span, Span]]:
        """What they share, in the order of the first."""
        joined: list[tuple[Span, Span]] = []
        for pair in self._runs():
            if joined and all(map(_continues, joined[-1], pair)):
                one, other = map(_extended, joined.pop(), pair)
                pair = (one, other)
            joined.append(pair)
        return joined

    def _runs(self) -> Iterator[tuple[Span, Span]]:
        ours, theirs = (_marked_by_file(work.phrases) for work in self.works)
        places = defaultdict(list)
        for place, (phrase, _) in enumerate(theirs):
            places[phrase].append(place)
        at = 0
        while at < len(ours):
            tried = places.get(ours[at][0], [])[:MOST_PLACES_TRIED]
            length, there = max(((_run(ours, at, theirs, p), p) for p in tried), default=(1, 0))
            if length >= LENGTH // 2:
                yield _span(self.works[0], at, length), _span(self.works[1], there, length)
            at += length


@dataclass(frozen=True)
class Likeness:
    pairs: list[NearCopy]
    """The most alike first."""
    not_compared: list[str]
    """The bots with code that was left out: too long, or in a language that is not read."""


def find_near_copies(folder: Path, entrants: Sequence[Entrant], starter: Files) -> Likeness:
    given = frozenset[bytes]().union(fingerprint(starter), *built_in_starters())
    unpacked = [entrant for entrant in entrants if entrant.folder]
    works = read_each(partial(_work_of, folder, given), unpacked)
    not_compared = [work.entrant.bot for work in works if not work.is_whole]
    if len(works) < 2:
        return Likeness([], [])
    known = np.concatenate([_common_property(works), *_starters_phrases(works, starter)])
    works = [replace(work, phrases=work.phrases.without(known)) for work in works]
    pairs = sorted(_alike(works), key=lambda pair: (-pair.share, pair.bots))
    return Likeness(pairs, not_compared)


def _work_of(folder: Path, given: Fingerprint, entrant: Entrant, reader: Reader) -> Work:
    try:
        sources, is_whole = _sources(read_folder(folder / f"{entrant.folder}"), given)
        with reader.submission():
            return Work(entrant, sources, apart(phrases_of, sources), is_whole)
    except (NotReadyError, OSError):
        return Work(entrant, {}, phrases_of({}), False)


def _sources(files: Files, given: Fingerprint = frozenset()) -> tuple[dict[str, str], bool]:
    """The text of what the student wrote, and whether that is all of it."""
    sources, room, is_whole = {}, MOST_COMPARED, True
    for name, file in sorted(files.items(), key=lambda item: len(item[1].data)):
        is_source = suffix_of(name) in (*CODE_SUFFIXES, *HEADER_SUFFIXES)
        if not is_source or is_test(name) or LIBRARY_FOLDERS.intersection(name.split("/")):
            continue
        if suffix_of(name) not in READABLE or len(file.data) > min(room, MOST_LEXED):
            is_whole = False
        elif not fingerprint({name: file}) <= given:
            sources[name] = file.data.decode("utf-8-sig", "replace")
            room -= len(file.data)
    return dict(sorted(sources.items())), is_whole


def _starters_phrases(works: Sequence[Work], starter: Files) -> Iterator[Hashes]:
    yield phrases_of(_sources(starter)[0]).hashes
    suffixes = {suffix_of(name) for work in works for name in work.sources}
    for files in built_in_starter_files():
        if suffixes.intersection(map(suffix_of, sources := _sources(files)[0])):
            yield phrases_of(sources).hashes


def _common_property(works: Sequence[Work]) -> Hashes:
    everyones = np.concatenate([np.unique(work.phrases.hashes) for work in works])
    phrases, sharers = np.unique(everyones, return_counts=True)
    writers = sum(len(work.phrases.hashes) > 0 for work in works)
    common: Hashes = phrases[sharers > np.clip(writers / 2, *SHARERS)]
    return common


def _alike(works: Sequence[Work]) -> Iterator[NearCopy]:
    """By an index from phrase to owners, so that pairs which share nothing cost nothing."""
    own = [np.unique(work.phrases.hashes) for work in works]
    sizes, phrases = np.array([len(each) for each in own]), np.concatenate(own)
    order = np.argsort(phrases)
    phrases, owners = phrases[order], np.repeat(np.arange(len(works)), sizes)[order]
    for one, wanted in enumerate(own):
        starts = np.searchsorted(phrases, wanted)
        lengths = np.searchsorted(phrases, wanted, "right") - starts
        rows = np.arange(lengths.sum()) + np.repeat(starts - lengths.cumsum() + lengths, lengths)
        shared = np.bincount(owners[rows], minlength=len(works))
        shares = shared / np.minimum(sizes, sizes[one]).clip(1)
        for other in np.flatnonzero((shared >= LEAST_PHRASES) & (shares >= LEAST_SHARE)).tolist():
            if other > one:
                yield NearCopy((works[one], works[other]), round(float(shares[other]), 3))


Marked = list[tuple[int, int]]


def _marked_by_file(phrases: Phrases) -> Marked:
    return list(zip(phrases.hashes.tolist(), phrases.places[:, 0].tolist(), strict=True))


def _run(ours: Marked, at: int, theirs: Marked, there: int) -> int:
    """How many phrases agree from there on, within the two files."""
    files, length = (ours[at][1], theirs[there][1]), 1
    while at + length < len(ours) and there + length < len(theirs):
        (phrase, file), (other, other_file) = ours[at + length], theirs[there + length]
        if phrase != other or (file, other_file) != files:
            break
        length += 1
    return length


def _span(work: Work, at: int, length: int) -> Span:
    file, first, _ = work.phrases.places[at].tolist()
    return Span(list(work.sources)[file], first, int(work.phrases.places[at + length - 1, 2]))


def _continues(earlier: Span, later: Span) -> bool:
    return earlier.file == later.file and earlier.first <= later.first <= earlier.last + 3


def _extended(earlier: Span, later: Span) -> Span:
    return earlier._replace(last=max(earlier.last, later.last))
