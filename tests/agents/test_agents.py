import random

import pytest

from paizhuo import IllegalMoveError, PaizhuoError, agents, arena, doudizhu, games
from paizhuo.agents.review import costliest, review

for_each_game = pytest.mark.parametrize("name", games.GAME_NAMES)


def load_agent(name, agent):
    return agents.load(name, agent, **({"simulations": 8} if agent == "search" else {}))


@pytest.mark.parametrize("agent_name", ["random", "net", "search"])
@pytest.mark.parametrize(
    ("name", "rules"), [(name, rules) for name in games.GAME_NAMES for rules in games.get_game_class(name).rule_sets]
)
def test_agent_ranks_every_legal_move_and_plays_its_first(name, rules, agent_name):
    agent, game, generator = (
        load_agent(name, agent_name),
        games.create_game(name, seed=11, rules=rules),
        random.Random(0),
    )
    while not game.finished:
        view = game.view(game.current_player)
        choices = agent.rank(view)
        assert sorted(choice.move for choice in choices) == sorted(view.legal_moves)
        assert agent.act(view) == choices[0].move
        if agent_name != "random":
            assert all(0 <= choice.win_chance <= 1 and choice.reason for choice in choices)
        game.play(generator.choice(choices[:2]).move)
    with pytest.raises(IllegalMoveError, match="over"):
        agent.act(game.view(0))


@pytest.mark.parametrize("agent_name", agents.AGENT_NAMES)
def test_ranking_does_not_depend_on_the_hidden_hands(agent_name):
    landlord, one, other = "33445566778899TJQKA2", "3456789TJQKA22BAK", "3456789TTJJQQKA2R"
    agent = load_agent("doudizhu", agent_name)
    dealt = [doudizhu.Game.from_deal([landlord, *farmers]) for farmers in ((one, other), (other, one))]
    assert agent.rank(dealt[0].view(0)) == agent.rank(dealt[1].view(0))


@for_each_game
def test_shipped_net_beats_rule_agent(name):
    assert arena.compare(name, "net", "rule", 40, seed=1, workers=1)["win_rate"] > 0.6


@for_each_game
def test_net_win_probabilities_are_calibrated(name):
    net, estimates = agents.load(name, "net"), []
    for number in range(60):
        game, probabilities = games.create_game(name, seed=2, number=number, opening=False), []
        while not game.finished:
            best = net.rank(game.view(game.current_player))[0]
            probabilities.append((best.win_chance, game.current_player))
            game.play(best.move)
        estimates += [(probability, game.scores[seat] > 0) for probability, seat in probabilities]
    likely = [won for probability, won in estimates if probability > 0.75]
    unlikely = [won for probability, won in estimates if probability < 0.25]
    assert sum(likely) / len(likely) > 0.75
    assert sum(unlikely) / len(unlikely) < 0.25


def test_review_sorts_by_descending_cost():
    game = doudizhu.Game.from_deal(["3456789TJQKA22BR33AA", "444555666777888KK", "3999TTTJJJQQQKA22"])
    for move in ("3456789TJQKA", "pass", "pass", "BR", "pass", "pass", "22", "pass", "pass", "3"):
        game.play(move)
    reviews = list(review(game, agents.load("doudizhu", "net")))
    assert [move_review.turn for move_review in reviews] == list(game.history)
    assert all(move_review.choices[move_review.choice_index].move == move_review.turn.move for move_review in reviews)
    mistakes = costliest(reviews)
    assert mistakes[0].step == 9  # it split a pair, and gave up the lead with three plays left
    assert all(mistake.is_verified and mistake.cost > 0 for mistake in mistakes)
    assert [mistake.cost for mistake in mistakes] == sorted((mistake.cost for mistake in mistakes), reverse=True)


def test_invalid_requests_name_their_cause():
    with pytest.raises(PaizhuoError, match="no agent 'best'"):
        agents.load("doudizhu", "best")
    with pytest.raises(PaizhuoError, match="no agent None"):
        agents.load("doudizhu", None)
    with pytest.raises(PaizhuoError, match="seed"):
        agents.load("doudizhu", "random", seed="x")
    with pytest.raises(PaizhuoError, match=r"takes game\.view"):
        agents.load("doudizhu", "net").act(doudizhu.Game(1))
    view = doudizhu.Game(1).view(0)
    with pytest.raises(PaizhuoError, match="not those of its state"):
        agents.load("doudizhu", "net").act(view._replace(legal_moves=view.legal_moves[1:]))
    with pytest.raises(PaizhuoError, match="simulations must be"):
        agents.load("doudizhu", "search", simulations=0)
    with pytest.raises(PaizhuoError, match="plays guandan, not doudizhu"):
        agents.load("guandan", "net").act(doudizhu.Game(1).view(0))
    with pytest.raises(IllegalMoveError, match="seat 0's turn"):
        agents.load("doudizhu", "net").act(doudizhu.Game(1).view(1))


def test_net_bids_by_hand_strength():
    hands = ["BR2222AAAKKQQJJT9", "3456789TJQKA34567", "33445566778899TTJ"]
    strong = doudizhu.Game.from_deal(hands)
    weak = doudizhu.Game.from_deal(["3345567799TTJQQK4", "BR2222AAAAKKKQQJJ", "344556667788889TT"])
    net = agents.load("doudizhu", "net")
    assert [net.act(game.view(0)).key for game in (strong, weak)] == [3, 0]
