"""External agents, correct and faulty."""

import ctypes
import itertools
import os
import random
import signal
import sys
import time

from paizhuo.agents import Agent, Choice


def play_first_move(view):
    return view.legal_moves[0]


def play_last_move(view):
    return view.legal_moves[-1]


def bid_three(view):
    return "bid 3"


def play_exact_cards(view):
    return [view.hand[0]] if view.to_beat is None else "不要"


def play_lowest_single(view):
    return view.legal_moves[0 if view.to_beat is None else -1]


def play_with_console_io(view):
    print("thinking", sys.stdin.read())
    os.write(1, b"hard\n")
    return view.legal_moves[0]


def play_with_global_rng(view):
    return random.choice(view.legal_moves)


class SlowAgent(Agent):
    def __init__(self, seconds=0.0):
        self.seconds = seconds

    def act(self, view):
        if not view.history:
            time.sleep(self.seconds)
        return view.legal_moves[0]


class ReverseRankingAgent(Agent):
    def __init__(self, game):
        self.game = game

    def act(self, view):
        return view.legal_moves[-1]

    def rank(self, view):
        return [Choice(move, 0.25, self.game) for move in reversed(view.legal_moves)]


class FaultyAgent(Agent):
    """Fails as the landlord, and plays properly as a farmer."""

    def __init__(self, fault):
        self.fault = fault

    def act(self, view):
        if view.seat:
            return view.legal_moves[0]
        return {
            "raise": lambda: 1 / 0,
            "exit": sys.exit,
            "kill": lambda: os.kill(os.getpid(), signal.SIGKILL),
            "segfault": lambda: ctypes.string_at(0),
            "sleep": lambda: time.sleep(600),
            "spin": lambda: sum(itertools.repeat(0)),
            "none": lambda: None,
            "number": lambda: 0,
            "pass": lambda: "pass",
            "gibberish": lambda: "\x1b[2Jxyz",
        }[self.fault]()
