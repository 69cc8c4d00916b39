"""Connect Four to one depth and value, against easyAI's Negamax on the same game code.

Needs `pip install easyAI`.
"""

import statistics
import sys
from pathlib import Path
from time import perf_counter

from easyAI import Negamax, TranspositionTable

from mindyard import best_move

sys.path.append(str(Path(__file__).parent.parent / "tests" / "support"))
from planning_games import ConnectFour

OPENINGS = ("", "44", "4453", "443352", "35442653", "4444335527")
DEPTHS, ROUNDS = (6, 8), 5


class Adapter:
    """easyAI's interface round a position. With `unmake_move` it makes no copies."""

    def __init__(self, position):
        self.position, self.before = position, []

    def is_over(self):
        return self.position.won or self.position.count == 42

    def possible_moves(self):
        return self.position.moves()

    def make_move(self, move):
        self.before.append(self.position)
        self.position = self.position.play(move)

    def unmake_move(self, move):
        self.position = self.before.pop()

    def switch_player(self):
        pass

    def scoring(self):
        return self.position.value(self.position.count & 1)

    def ttentry(self):
        return self.position.key()


def peer(position, depth, table):
    search = Negamax(depth, tt=TranspositionTable() if table else None)
    search(Adapter(position))
    return search.alpha


def main():
    searchers = {
        "Mindyard": lambda position, depth: best_move(position, depth).value,
        "easyAI": lambda position, depth: peer(position, depth, False),
        "easyAI with its table": lambda position, depth: peer(position, depth, True),
    }
    for depth in DEPTHS:
        times = {name: [0.0] * ROUNDS for name in searchers}
        for number in range(ROUNDS):
            for position in map(ConnectFour.after, OPENINGS):
                values = []
                for name, search in searchers.items():
                    start = perf_counter()
                    values.append(search(position, depth))
                    times[name][number] += perf_counter() - start
                # easyAI adds a thousandth for each move left to a win that comes early.
                assert all(abs(v - values[0]) <= 0.011 * abs(values[0]) for v in values), values
        print(f"Depth {depth}, {len(OPENINGS)} positions, one thread")
        for name, seconds in times.items():
            ratios = sorted(t / ours for t, ours in zip(seconds, times["Mindyard"], strict=True))
            print(
                f"  {name:22} {statistics.median(seconds):6.2f} s"
                f"  ×{statistics.median(ratios):.2f} ({ratios[0]:.2f}–{ratios[-1]:.2f})"
            )


if __name__ == "__main__":
    main()
