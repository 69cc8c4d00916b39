"""Games for the search, and a plain minimax to hold it to."""

import random

_LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
_WINS = {marks for marks in range(512) if any(all(marks >> n & 1 for n in line) for line in _LINES)}
_FREE = [[n for n in range(9) if not taken >> n & 1] for taken in range(512)]


class TicTacToe:
    def __init__(self, mine=0, theirs=0, turn=0):
        self.mine, self.theirs, self.turn = mine, theirs, turn

    def player(self):
        return self.turn

    def moves(self):
        return [] if self.theirs in _WINS else _FREE[self.mine | self.theirs]

    def play(self, move):
        return type(self)(self.theirs, self.mine | 1 << move, 1 - self.turn)

    def value(self, player):
        return 0 if self.theirs not in _WINS else -1 if player == self.turn else 1

    def key(self):
        return self.mine, self.theirs


_COLUMNS = [(c, 1 << 7 * c + 5) for c in (3, 2, 4, 1, 5, 0, 6)]
_CENTRE, _BESIDE = 63 << 21, 63 << 14 | 63 << 28


class ConnectFour:
    """Seven bits a column. A win is worth 22 less the winner's stones; the centre breaks ties."""

    __slots__ = ("count", "mine", "stones", "won")

    def __init__(self, mine=0, stones=0, count=0):
        self.mine, self.stones, self.count, self.won = mine, stones, count, False
        last = mine ^ stones
        for shift in (1, 6, 7, 8):
            pairs = last & last >> shift
            if pairs & pairs >> 2 * shift:
                self.won = True

    @classmethod
    def after(cls, columns):
        game = cls()
        for column in columns:
            game = game.play(int(column) - 1)
        return game

    def player(self):
        return self.count & 1

    def moves(self):
        return [] if self.won else [column for column, top in _COLUMNS if not self.stones & top]

    def play(self, column):
        stones = self.stones
        return ConnectFour(self.mine ^ stones, stones | stones + (1 << 7 * column), self.count + 1)

    def value(self, player):
        if self.won:
            score = (self.count + 1) // 2 - 22
        elif self.count == 42:
            score = 0
        else:
            mine, theirs = self.mine, self.mine ^ self.stones
            score = (
                2 * ((mine & _CENTRE).bit_count() - (theirs & _CENTRE).bit_count())
                + (mine & _BESIDE).bit_count()
                - (theirs & _BESIDE).bit_count()
            ) / 64
        return score if player == self.count & 1 else -score

    def key(self):
        return self.mine + self.stones


class Tree:
    """Nested lists with numbers for leaves. `read` gathers the paths of the leaves valued."""

    def __init__(self, branches, path=(), read=None):
        self.branches, self.path, self.read = branches, path, [] if read is None else read

    def player(self):
        return len(self.path) % 2

    def moves(self):
        return range(len(self.branches)) if isinstance(self.branches, list) else []

    def play(self, move):
        return Tree(self.branches[move], (*self.path, move), self.read)

    def value(self, player):
        self.read.append(self.path)
        return -self.branches if player else self.branches


class Tangle:
    """A random game whose lines cross, at different depths. Each position follows from its key."""

    def __init__(self, seed, players=2, chancy=False, place=(0, 0)):
        self.setting, self.place = (seed, players, chancy), place
        draw, level = random.Random(f"{seed} {place}"), place[0]
        width = draw.randint(1 if level < 2 else 0, 4) if level < 7 else 0
        self.next = [(level + draw.choice((1, 1, 2)), draw.randrange(4)) for _ in range(width)]
        self.turn, self.worth = draw.randrange(players), draw.randint(-5, 5)
        self.unsettled = draw.random() < 0.3
        self.weights = [draw.randint(1, 3) for _ in self.next]
        self.by_chance = chancy and level > 0 and draw.random() < 0.3

    def player(self):
        return self.turn

    def moves(self):
        return [] if self.by_chance else list(range(len(self.next)))

    def play(self, move):
        return Tangle(*self.setting, self.next[move])

    def chances(self):
        weights = self.weights if self.by_chance else []
        return [(weight / sum(weights), self.play(n)) for n, weight in enumerate(weights)]

    def value(self, player):
        return self.worth + player

    def key(self):
        return self.place

    def turbulent(self):
        return self.unsettled


def minimax(game, me, depth, extension=0):
    if chances := getattr(game, "chances", list)():
        return sum(p * minimax(after, me, depth, extension) for p, after in chances)
    goes_on = depth > 0 or (depth > -extension and game.turbulent())
    moves = game.moves() if goes_on else []
    values = [minimax(game.play(move), me, depth - 1, extension) for move in moves]
    return (max if game.player() == me else min)(values) if values else game.value(me)
