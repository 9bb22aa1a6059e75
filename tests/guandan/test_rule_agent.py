import subprocess

from paizhuo import agents
from paizhuo.guandan import Game
from tests.guandan.oracle import build_deal

RULE = agents.load("guandan", "rule")


def choose_move(game):
    return RULE.act(game.view(game.current_player))


def test_beats_random_on_both_sides():
    random_agent, total = agents.load("guandan", "random"), 0
    for number in range(12):
        game = Game(9, "random_level", number=number)
        while not game.finished:
            seat = game.current_player
            game.play((RULE if seat % 2 == number % 2 else random_agent).act(game.view(seat)))
        total += game.scores[number % 2]
    assert total >= 30


def test_ranks_every_move_with_a_reason_and_plays_the_first():
    for number in range(3):
        game = Game(10, "random_level", number=number)
        while not game.finished:
            view = game.view(game.current_player)
            choices = RULE.rank(view)
            assert sorted(choice.move for choice in choices) == sorted(view.legal_moves)
            assert all(choice.reason.endswith("。") and choice.reason.count("。") == 1 for choice in choices)
            assert choices[0].move == RULE.act(view)
            if any(len(move.ranks) == len(view.hand) for move in view.legal_moves):
                assert len(choices[0].move.ranks) == len(view.hand)
            game.play(choices[0].move)


def test_does_not_overtake_partners_high_card():
    game = Game.from_deal(build_deal("♠A", "", "大王 ♣K ♣K ♦K ♦K"))
    game.play("♠A")
    game.play("pass")
    assert choose_move(game).kind == "pass"


def test_does_not_bomb_low_lead():
    bomb_opportunity_count = 0
    for number in range(30):
        game = Game(12, number=number)
        game.play(game.legal_moves()[0])
        bomb_opportunity_count += any(move.kind == "bomb" for move in game.legal_moves())
        assert choose_move(game).kind in ("single", "pass")
    assert bomb_opportunity_count > 15


def test_plays_round_on_bare_python(bare_python, root):
    script = """
from paizhuo import agents, guandan
game, agent = guandan.Game(11, "random_level"), agents.load("guandan", "rule")
while not game.finished:
    game.play(agent.act(game.view(game.current_player)))
print(game.state)
"""
    game = Game(11, "random_level")
    while not game.finished:
        game.play(choose_move(game))
    process = subprocess.run([*bare_python, "-c", script], cwd=root, capture_output=True, text=True, check=True)
    assert process.stdout.strip() == str(game.state)
