"""What every game must do, tried by random play under each of its options."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum
from itertools import pairwise
from random import Random
from typing import Any

from arena.checking.checklist import Check
from arena.checking.leaks import Step, find_leak
from arena.errors import InputError
from arena.games.base import Game, Move
from arena.games.match import IllegalMoveError, Match, draw_deal
from arena.games.setup import options_of, with_options
from arena.options import Option, spelled
from arena.referee.function_seat import FunctionSeat
from arena.referee.record import Record
from arena.referee.referee import Referee, Terms, move_cap
from arena.referee.replay import ReplayError, replay
from arena.settings.game_source import blame_on_game
from arena.text import count
from protocol import MESSAGE_DEPTH, codec
from protocol.codec import quote

MOST_SEATS = 32
SWAPS = 12
CLOSE_MOVES = 80  # a deal's first moves are all examined, and after them a sample
SAMPLE_EVERY = 16
JUNK: tuple[Any, ...] = (None, True, -1, 99, "ZZ", [], ["ZZ"], {"a": 1})


class Rule(Enum):
    SETS_UP = "It sets up, with two or more sides of equal size"
    ENDS = "Random play ends, with a score for each side"
    LEGAL = "The legal list is never empty and has no repeats"
    CONSERVED = "Every card is always in exactly one place"
    REFUSES = "A move outside the list is refused and changes nothing"
    WIRE = "Views, moves and events survive msgpack"
    NARRATES = "Every event can be put in words"
    REPLAYS = "A record replays to the same result"
    NO_LEAK = "No seat is sent anything that depends on cards it may not see"


class BreachError(Exception):
    pass


def variations(rules: type[Game]) -> Iterator[dict[str, Any]]:
    """The defaults, then every seat count, and every other option changed on its own."""
    yield {}
    for option in options_of(rules):
        if option.name not in ("deals", "minutes"):
            values = dict.fromkeys(_other_values(option))
            yield from ({option.name: value} for value in values if value != option.default)


def _other_values(option: Option) -> Iterator[Any]:
    if option.choices or option.value_type is bool:
        yield from option.choices or (True, False)
    elif option.name == "players":
        yield from range(max(2, int(option.low)), min(int(option.high), MOST_SEATS) + 1)
    elif option.value_type in (int, float):
        yield option.value_type(option.low)
        yield option.value_type(min(option.high, 2 * (option.default or option.low) + 7))


def check_game(rules: type[Game], moves: int = 300) -> list[Check]:
    """Each setting is played for at least `moves` moves, and the defaults ten times as long."""
    trial, matches, settings = Trial(), 0, 0
    for options in variations(rules):
        try:
            trial.rule = Rule.SETS_UP
            try:
                game = with_options(rules, **options, deals=1 if options else 2)
            except InputError:
                if not options:
                    raise
                continue  # a game may refuse an option's value, as with too few decks
            settings += 1
            left = moves if options else 10 * moves
            while left > 0:
                left -= max(trial.run(game, seed=matches), SAMPLE_EVERY)
                matches += 1
        except Exception as error:
            where = ", ".join(f"{key}={spelled(value)}" for key, value in options.items())
            detail = f"With {where or 'the default options'}: {_cause(error)}"
            return [
                Check(rule.value, False, detail) if rule is trial.rule else Check(rule.value, None)
                for rule in Rule
            ]
    tried = f"{count(matches, 'match')} under {count(settings, 'setting')}"
    if _can_stall(game := with_options(rules, deals=1)):
        tried += f"; but bots can keep a deal going until the cap of {move_cap(game):,} moves"
    return [Check(rule.value, True, tried if rule is Rule.ENDS else "") for rule in Rule]


def _can_stall(game: Game) -> bool:
    """Random play ends a deal that bots which always choose alike may not."""
    for place in (0, -1):
        match = Match(game)
        match.start_deal(*draw_deal(game, b"stall", 1))
        for _ in range(move_cap(game)):
            if match.seat is not None:
                match.apply_legal(match.legal()[place])
        if match.seat is not None:
            return True
    return False


def require_playable(game: Game, name: str) -> None:
    """A short trial of a user's game, so that a mistake in it is not met in mid-run."""
    trial = Trial()
    try:
        trial.run(with_options(type(game), **game.options | {"deals": 1, "minutes": None}), seed=0)
    except Exception as error:
        raise InputError(
            f'{name} fails the check "{trial.rule.value}": {_cause(error)}\n'
            f"To check it fully: arena check --game {name}"
        ) from None


def _cause(error: Exception) -> str:
    if isinstance(error, BreachError | InputError | ReplayError):
        return str(error)
    return blame_on_game(error) or f"{type(error).__name__}: {error}"


class Trial:
    """`rule` is the one being tried, so that an exception in the game is put down to it."""

    rule = Rule.SETS_UP

    def run(self, game: Game, seed: int) -> int:
        """Returns the number of moves made."""
        self._game, self._random = game, Random(seed)
        self._check_table()
        match, deals = Match(game), []
        while not match.ending:
            self.rule = Rule.ENDS
            cards, first = draw_deal(game, str(seed).encode(), match.deal_number + 1)
            match.start_deal(cards, first)
            deals.append((cards, first, self._play_deal(match)))
        self._check_words(match)
        self._check_record(seed)  # first, as a game that does not replay would seem to leak
        self.rule = Rule.NO_LEAK
        cards, first, steps = deals[0]
        leak = find_leak(game, cards, first, steps[:CLOSE_MOVES], SWAPS, self._random)
        self._require(not leak, leak)
        return sum(len(steps) for _, _, steps in deals)

    def _require(self, holds: object, otherwise: str | None) -> None:
        if not holds:
            raise BreachError(otherwise)

    def _check_table(self) -> None:
        self.rule = Rule.SETS_UP
        game, sides = self._game, self._game.sides
        seats = sorted(seat for side in sides for seat in side)
        self._require(
            seats == list(range(game.players)) and len(sides) > 1 == len(set(map(len, sides))),
            f"form_sides() gives {sides} for {game.players} players",
        )
        self._deck = Counter(game.deck())
        self._require(
            all(type(card) in (str, int) for card in self._deck), "a card must be a str or an int"
        )

    def _play_deal(self, match: Match) -> list[Step]:
        steps: list[Step] = []
        sent = self._check_position(match)
        while (seat := match.seat) is not None:
            self.rule = Rule.LEGAL
            self._require(match.legal(), f"legal() is empty after {len(steps)} moves")
            if len(steps) % SAMPLE_EVERY == 0 and len(steps) < CLOSE_MOVES:
                self._check_refusals(match)
            self.rule = Rule.ENDS
            cap = move_cap(self._game)
            self._require(len(steps) < cap, f"a deal went on for {cap:,} moves")
            steps.append(Step(seat, self._random.choice(match.legal())))
            match.apply(steps[-1].move)
            self.rule = Rule.WIRE
            for message, data in sent:
                if codec.encode(message) != data:
                    raise BreachError(f"{quote(message)} changed after it was given: copy lists")
            examined = len(steps) < CLOSE_MOVES or len(steps) % SAMPLE_EVERY == 0
            sent = self._check_position(match) if examined or match.seat is None else []
        self.rule = Rule.ENDS
        scores = match.deal_scores[-1]
        self._require(
            all(type(s) is int for s in scores), f"scores() gives {quote(scores)}, not ints"
        )
        return steps

    def _check_position(self, match: Match) -> list[tuple[codec.Message, bytes]]:
        """Returns what was handed out, with its bytes, to see that it stays as it is."""
        self.rule = Rule.CONSERVED
        found = Counter(card for place in match.deal.places() for card in place.cards)
        if found != self._deck:
            missing, extra = list(self._deck - found), list(found - self._deck)
            raise BreachError(f"places() lacks {quote(missing)} and has {quote(extra)} too many")
        self.rule, seat = Rule.ENDS, match.seat
        self._require(seat is None or seat in range(self._game.players), f"seat is {seat!r}")
        self.rule = Rule.WIRE
        messages = [event for s in range(self._game.players) for event in match.take_events(s)]
        messages = list({id(event): event for event in messages}.values())
        if seat is not None:
            messages += self._checked_legal(match)
        self.rule = Rule.WIRE
        for message in messages:
            if not (isinstance(message, dict) and isinstance(message.get("do"), str)):
                raise BreachError(f"{quote(message)} must be a dict with a text under 'do'")
        messages.append(match.view(seat or 0))
        for message in messages:
            self._check_plain(message, MESSAGE_DEPTH - 2)
        return [(message, codec.encode(message)) for message in messages]

    def _checked_legal(self, match: Match) -> list[Move]:
        self.rule = Rule.LEGAL
        legal = match.legal()
        self._require(isinstance(legal, list), "legal() must give a list")
        for one, other in pairwise(sorted(map(_canonical, legal))):
            self._require(one != other, f"legal() has {one} twice")
        self._require(legal == match.deal.legal(), "legal() gives another list when asked again")
        return legal

    def _check_plain(self, value: Any, levels: int) -> None:
        kind = type(value)
        if kind is dict:
            self._require(all(type(key) is str for key in value), "a dict's keys must be text")
        if kind is dict or kind is list:
            self._require(levels, "it is nested too deeply")
            for item in value.values() if kind is dict else value:
                if type(item) is not str:
                    self._check_plain(item, levels - 1)
        elif not (kind in (str, bool) or value is None or (kind is int and abs(value) < 2**31)):
            plain = "dicts, lists, text, booleans, None and integers of 31 bits"
            raise BreachError(f"{quote(value)} cannot be sent; use only {plain}")

    def _check_refusals(self, match: Match) -> None:
        self.rule = Rule.REFUSES
        before, model = _state(match), self._random.choice(match.legal())
        junk = self._random.choice(JUNK)
        for move in [{"do": "no such move"}, *({**model, key: junk} for key in model)]:
            if move in match.legal():
                continue
            try:
                match.apply(move)
            except IllegalMoveError:
                self._require(_state(match) == before, f"refusing {quote(move)} changed the deal")

    def _check_words(self, match: Match) -> None:
        self.rule, game = Rule.NARRATES, self._game
        names = [f"seat {seat}" for seat in range(game.players)]
        for event, to, _ in match.told:
            if event["do"] == "deal":
                words = game.describe_dealt(event, *(to or ()))
            elif event["do"] == "score":
                words = game.describe_outcome(event, names[: len(game.sides)])
            else:
                words = game.describe(event, names)
            if not isinstance(words, str):
                raise BreachError(f"{quote(event)} is described as {quote(words)}")

    def _check_record(self, seed: int) -> None:
        self.rule, game = Rule.REPLAYS, self._game
        seats = [FunctionSeat(lambda t: t.random.choice(t.legal)) for _ in range(game.players)]
        names = [str(side) for side in game.sides]
        told: list[Any] = []
        referee = Referee(
            Terms(game), str(seed).encode(), names, seats, lambda m, _: told.append(m.told)
        )
        record = Record.unpack(referee.play().pack())
        self._require(not record.faults, f"a legal move was refused: {record.faults[:1]}")
        again = replay(type(game)(record.options), record)
        self._require(again.told == told[-1], "the same cards and moves give other events")


def _canonical(move: Any) -> str:
    """Lists inside a move are sets."""
    if not isinstance(move, dict):
        return repr(move)
    ordered = sorted(move.items(), key=repr)
    return repr({k: sorted(v, key=repr) if isinstance(v, list) else v for k, v in ordered})


def _state(match: Match) -> str:
    views = [match.view(seat) for seat in range(match.game.players)]
    return repr((match.seat, views, match.deal.places(), match.deal.legal(), match.deal.told))
