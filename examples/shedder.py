"""A custom agent. Evaluate it with: paizhuo arena doudizhu examples/shedder.py:Shedder random"""

from paizhuo import agents, arena


class Shedder(agents.Agent):
    """Plays the move with the most cards, and breaks ties by the lowest rank."""

    def act(self, view):
        return max(view.legal_moves, key=lambda move: (len(move.ranks), -move.key))


if __name__ == "__main__":
    report = arena.compare("doudizhu", Shedder(), "random", deals=200)
    print("wins {:.0%} of games; 95% interval {:.0%} to {:.0%}".format(report["win_rate"], *report["win_rate_ci"]))
