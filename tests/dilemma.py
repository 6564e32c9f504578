"""A game file for tests: a prisoner's dilemma of ten rounds, with no chance in it."""

from arena import Deal, Game, Option, Place

PAYOFFS = {("help", "help"): 3, ("help", "cheat"): 0, ("cheat", "help"): 5, ("cheat", "cheat"): 1}


class Rounds(Deal):
    def __init__(self, players, cards, first):
        super().__init__(first)
        self.cards, self.chosen, self.rounds = cards, {}, []
        self.players = players

    def legal(self):
        return [{"do": "help"}, {"do": "cheat"}]

    def apply(self, move):
        self.chosen[self.seat] = move["do"]
        self.seat = (self.seat + 1) % self.players
        if len(self.chosen) == self.players:
            self.rounds.append([self.chosen.pop(seat) for seat in range(self.players)])
            self.seat = self.seat if len(self.rounds) < 10 else None

    def view(self, seat):
        return {"theirs": [each[seat - 1] for each in self.rounds]}

    def places(self):
        return [Place("box", self.cards)]

    def scores(self):
        seats = range(self.players)
        return [sum(PAYOFFS[each[s], each[s - 1]] for each in self.rounds) for s in seats]


class Dilemma(Game):
    name = "dilemma"
    own_options = (Option("players", 2, "seats at the table", low=2, high=4),)

    def deck(self):
        return [1, 2]

    def deal(self, cards, first, previous):
        return Rounds(self.players, cards, first)

    def decided(self, totals):
        return True
