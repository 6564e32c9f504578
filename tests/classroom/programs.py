"""A class of made-up programs for one task, and the disguises that a copier puts on one."""

import io
import keyword
import random
import re
import tokenize

STARTER = """\
RANKS = "23456789TJQKA"


def rank_of(card):
    return RANKS.index(card[0]) + 2 if card[0] in RANKS else 0


def suits_in(cards):
    suits = {}
    for card in cards:
        suits.setdefault(card[1], []).append(rank_of(card))
    return {suit: sorted(ranks, reverse=True) for suit, ranks in suits.items()}


def describe(turn):
    hand = sorted(turn.view["hand"], key=lambda card: (card[1], rank_of(card)))
    return " ".join(hand) + " / " + str(len(turn.legal))


def move(turn):
    return turn.legal[0]
"""
VALUES = ("score", "len(hand)", "rank_of(card)", "len(turn.legal)", "max(ranks)", "sum(ranks)")
STATEMENTS = (
    "score += {value}",
    "score = {value} * {number}",
    "if {value} > {value}:\n        score -= {value}",
    "if card in turn.view[{key}]:\n        return {value}",
    "for other in turn.view[{key}]:\n        score += rank_of(other) - {value}",
    "ranks = [rank_of(other) for other in hand if rank_of(other) < {value}]",
    "while score > {value}:\n        score //= {number}",
)


def functions(chance, how_many):
    """All draw on one small stock of idioms, as a class does."""

    def filled(template):
        return re.sub(r"\{(\w+)\}", lambda gap: piece(gap[1]), template)

    def piece(kind):
        if kind == "number":
            return str(chance.randint(2, 12))
        if kind == "key":
            return repr(chance.choice(["hand", "table", "seen", "pile"]))
        if chance.random() < 0.4:
            return f"({piece('value')} {chance.choice('+-*')} {piece('number')})"
        return chance.choice(VALUES)

    def function(number):
        body = [filled(chance.choice(STATEMENTS)) for _ in range(chance.randint(3, 7))]
        head = f"def rule{number}(turn, card, hand, ranks):\n    score = 0"
        return "\n    ".join([head, *body, "return score\n"])

    return [function(number) for number in range(how_many)]


def program(chance, how_many=5):
    return "\n\n".join([STARTER, *functions(chance, how_many)])


def disguised(source, chance):
    """With new names, comments, quotes, spacing and order."""
    names, tokens = {"move": "move"}, []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        text = token.string
        if token.type == tokenize.NAME and not keyword.iskeyword(text):
            text = names.setdefault(text, f"name{chance.randrange(10**9)}")
        elif token.type == tokenize.NEWLINE and chance.random() < 0.4:
            tokens.append((tokenize.COMMENT, f"# my own idea, number {chance.random()}"))
        elif token.type == tokenize.STRING and re.fullmatch(r"'\w*'", text):
            text = text.replace("'", '"')
        tokens.append((token.type, text))
    first, *parts = re.split(r"(?<=\n\n\n)(?=def |class )", tokenize.untokenize(tokens) + "\n\n")
    chance.shuffle(parts)
    return "".join([first, *parts])


def a_class(seed, honest=45, copiers=20, idlers=6):
    """The sources by name, and the pairs that are copies."""
    chance = random.Random(seed)
    sources = {f"honest{n}": program(chance, chance.randint(2, 8)) for n in range(honest)}
    copies = set()
    for n in range(copiers):
        padding = "\n\n".join(["", *functions(chance, n % 3)])
        sources[f"copier{n}"] = disguised(sources[f"honest{n}"] + padding, chance)
        copies.add((f"copier{n}", f"honest{n}"))
    for n in range(idlers):
        sources[f"idler{n}"] = disguised(STARTER, random.Random(n // 2)) + f"\nlimit = {n}\n"
    return sources, copies
