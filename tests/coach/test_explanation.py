import json
import random
import subprocess
from collections import Counter
from itertools import combinations

import pytest

from paizhuo import agents, doudizhu, games
from paizhuo.agents.base import Choice
from paizhuo.agents.review import verify_cost
from paizhuo.coach import advise_view, explain_moves
from paizhuo.coach.puzzles import GRADES, generate_puzzle
from paizhuo.solver import solve


def explain_move(game, text):
    return explain_moves(game.view(game.current_player), [Choice(game.resolve(text).move)])[0]


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_facts_hold_in_real_deal(name):
    rule, forced_count = agents.load(name, "rule"), 0
    for seed in range({"doudizhu": 12, "guandan": 3}[name]):
        game, rng = games.create_game(name, seed=seed, opening=False), random.Random(seed)
        while not game.finished:
            seat = game.current_player
            view = game.view(seat)
            if len(view.hand) < 9 or rng.random() < 0.1:
                [explanation] = explain_moves(view, rule.rank(view)[:1])
                remaining_ranks = Counter("".join(play.ranks for play in explanation.remaining_plays))
                assert remaining_ranks.total() + len(explanation.move.ranks) == len(view.hand)
                assert_replies_are_listed(game, explanation)
                forced_count += len(explanation.forced_line) > 1
                assert_line_cannot_be_stopped(game.copy(), explanation.forced_line)
            game.play(rule.act(view))
    assert forced_count


def assert_replies_are_listed(game, explanation):
    after = game.copy()
    after.play(explanation.move)
    if (
        explanation.replies is not None
        and not after.finished
        and after.teams[after.current_player] != game.teams[game.current_player]
    ):
        listed = {(reply.kind, reply.key) for reply in explanation.replies}
        assert {(move.kind, move.key) for move in after.legal_moves() if move.ranks} <= listed


def assert_line_cannot_be_stopped(game, line):
    seat = game.current_player
    for move in line:
        while game.current_player != seat:
            assert game.teams[game.current_player] == game.teams[seat] or len(game.legal_moves()) == 1
            game.play("pass")
        game.play(move)
    assert not line or not game.hand(seat)


def test_reply_probability_matches_enumeration():
    game = doudizhu.Game.from_position(["99K", "34TT", "5TJJQ"], landlord=2)
    unseen = "34TT5TJJQ"
    hands = [Counter(cards) for cards in combinations(unseen, 5)]
    expected = sum(hand["T"] > 1 or hand["J"] > 1 for hand in hands) / len(hands)
    explanation = explain_move(game, "99")
    assert [reply.ranks for reply in explanation.replies] == ["TT", "JJ"]
    assert explanation.reply_chance == pytest.approx(expected, abs=0.08)
    assert explanation.bomb_chance == 0


def test_sentences_state_computed_facts_in_both_languages():
    game = doudizhu.Game.from_position(["3AA2", "45KK"])
    advice = advise_view(game.view(0), "rule", 1, [game.resolve("3").move, game.resolve("2").move])
    english, chinese = ({c["move"]: c["reason"] for c in advice.to_json(code)["choices"]} for code in ("en", "zh"))
    assert english["2"].startswith("A forced win: 2, AA, 3.") and chinese["2"].startswith("必胜：2、AA、3。")
    assert "2 plays: AA, 2." in english["3"] and "single 4/5/K; an opponent has one about 100%" in english["3"]
    assert "分 2 手：AA、2。" in chinese["3"] and "单张 4/5/K" in chinese["3"]


def test_explanation_does_not_depend_on_hidden_hands():
    hands = ["33445566778899TJQKA2", "3456789TJQKA22BAK", "3456789TTJJQQKA2R"]
    first, second = (doudizhu.Game.from_deal([hands[0], *order]) for order in (hands[1:], hands[:0:-1]))
    assert explain_move(first, "33") == explain_move(second, "33")


def test_rollouts_confirm_blunder_and_refute_equal_move():
    net, game = agents.load("doudizhu", "net"), doudizhu.Game.from_position(["3AA", "K", "Q"], landlord=0)
    view, moves = game.view(0), {text: game.resolve(text).move for text in ("AA", "A", "3")}
    assert verify_cost(net, view, moves["AA"], moves["3"]) > 0.9
    assert verify_cost(net, view, moves["AA"], moves["A"]) == 0
    assert verify_cost(agents.load("doudizhu", "rule"), view, moves["AA"], moves["3"]) is None


@pytest.mark.parametrize("name", games.GAME_NAMES)
@pytest.mark.parametrize("grade", ["easy", "medium"])
def test_puzzle_has_one_winning_move_that_rule_agent_misses(name, grade):
    puzzle = generate_puzzle(name, grade, 1)
    [winning_move] = solve(puzzle).winning_moves
    assert puzzle.resolve(winning_move).move != agents.load(name, "rule").act(puzzle.view(0))
    assert len(puzzle.hand(0)) in GRADES[grade].hand_sizes
    assert generate_puzzle(name, grade, 1).hands == puzzle.hands != generate_puzzle(name, grade, 2).hands


def test_commands_run_on_bare_python(root, bare_python, tmp_path):
    def run_command(*arguments):
        process = subprocess.run([*bare_python, root / "engine.py", *arguments], capture_output=True, cwd=tmp_path)
        return json.loads(process.stdout)

    advice = run_command(
        *[
            "advise",
            "doudizhu",
            "--hand",
            "3345567799TTJQQK2",
            "--seat",
            "1",
            "--landlord",
            "0",
            "--plays",
            "KK",
            "--json",
        ]
    )
    assert (advice["agent"], [choice["move"] for choice in advice["choices"]]) == ("net", ["pass"])
    (tmp_path / "game.json").write_text(json.dumps(run_command("new", "--seed", "1", "--view", "0")))
    run_command("bid", "game.json", "0", "3")
    result = run_command("explain", "game.json", "0", "大王")
    assert result["asked"]["move"] == "R" and result["asked"]["rank"] > 1 and len(result["choices"]) == 3
    assert "剩下的牌分" in result["asked"]["reason"] and "The rest splits" in result["asked"]["reason_en"]
    run_command("play", "game.json", "0", "3")
    assert run_command("explain", "game.json", "1")["_code"] == "hidden_seat"
