"""The options `rob`, `double` and `wild`, against slow oracles that share no code with the kernels."""

import json
import random
from collections import Counter
from itertools import combinations_with_replacement, product

import numpy as np
import pytest

from paizhuo import PaizhuoError, agents, arena, coach, doudizhu, records, solver
from paizhuo.agents.stdlib_net import StdlibNetAgent
from paizhuo.core.cards import DECK
from paizhuo.doudizhu.wilds import MAX_WILD_MOVES
from paizhuo.envs import BatchedEnv
from tests.doudizhu import oracle
from tests.skill.cli_client import SkillClient

ALL_OPTIONS = "standard+rob+double+wild"


def run_auction(first_seat, answers):
    """Return the seats that are asked, the landlord or None, and the stake."""
    answers, asked, landlord, stake = iter(answers), [], None, 1
    seats = [(first_seat + step) % 3 for step in range(3)]
    while seats and landlord is None:
        asked.append(seats.pop(0))
        landlord = asked[-1] if next(answers) else None
    caller = landlord
    for seat in [*seats, caller] if caller is not None else []:
        if seat != caller or landlord != caller:
            asked.append(seat)
            if next(answers):
                landlord, stake = seat, 2 * stake
    return asked, landlord, stake


@pytest.mark.parametrize("first_seat", range(3))
def test_every_auction_and_doubling_equals_oracle(first_seat):
    for answers, doubles in product(product((0, 1), repeat=4), product((0, 1), repeat=3)):
        game = doudizhu.Game(sum(answers), "standard+rob+double", first_bidder=first_seat)
        asked, landlord, stake = run_auction(first_seat, answers)
        for seat, answer in zip(asked, answers):
            assert (game.current_player, game.landlord, game.view(0).facts["kitty"]) == (seat, -1, [])
            game.play(game.legal_moves()[1 - answer])
        if landlord is None:
            assert (game.facts()["redeals"], game.landlord) == (1, -1)
            continue
        assert (game.landlord, game.facts()["stake"], len(game.view(0).facts["kitty"])) == (landlord, stake, 3)
        for step in (1, 2, 3):
            assert (game.phase, game.current_player) == ("bidding", (landlord + step) % 3)
            game.play("加倍" if doubles[game.current_player] else "不加倍")
        assert (game.phase, game.current_player, len(game.hand(landlord))) == ("playing", landlord, 20)
        while not game.finished:
            game.play(game.legal_moves()[0])
        facts = game.facts()
        base = stake * 2 ** (facts["bombs"] + facts["spring"] + facts["anti_spring"] + doubles[landlord])
        expected = [base * 2 ** doubles[seat] * (-1 if facts["winner"] == landlord else 1) for seat in range(3)]
        expected[landlord] -= sum(expected)
        assert list(game.scores) == expected
        assert [np.prod(list(game.get_score_factors(game.view(seat)).values())) for seat in range(3)] == list(
            map(abs, expected)
        )


def test_stake_choices_in_words():
    game = doudizhu.Game(1, "standard+rob+double")
    for text, rejected, expected in (
        ("叫地主", "2", "call"),
        ("抢地主！", "加倍", "rob"),
        ("不抢", "33", "no rob"),
        ("我抢", "3分", "rob"),
        ("加倍", "抢地主", "double"),
        ("pass", "x", "no double"),
    ):
        with pytest.raises(PaizhuoError, match="the bidding is not over"):
            game.play(rejected)
        game.play(text)
        assert str(game.history[-1].move) == expected


def list_wild_readings(cards, wild):
    """Return each (kind, key, length) that some substitution of the wilds gives."""
    naturals = cards.replace(wild, "")
    choices = combinations_with_replacement(oracle.ORDER[:13], cards.count(wild)) if naturals else [cards]
    hands = {oracle.sort_ranks(naturals + "".join(choice)) for choice in choices}
    if wild not in cards:
        return set(filter(None, [oracle.find_best_reading(cards, "standard")]))
    return {
        reading
        for hand in hands
        if max(Counter(hand).values()) <= 4
        for reading in oracle.list_readings(hand, "standard")
    }


def get_bomb_tier(cards, kind, wild):
    tiers = {"rocket": 4, "bomb": 3 if cards == 4 * wild else 1 if wild in cards else 2}
    return tiers.get(kind, 0)


def can_beat(play, table, wild):
    (tier, (kind, key, length)), (table_tier, table_reading) = (
        (get_bomb_tier(each[0], each[1][0], wild), each[1]) for each in (play, table)
    )
    return tier > table_tier or (tier == table_tier and (kind, length) == table_reading[::2] and key > table_reading[1])


def describe_move(move):
    return move.ranks, (move.kind, move.key, move.length)


def test_wild_plays_equal_oracle():
    rng, kinds = random.Random(5), set()
    for index in range(36):
        wild, wild_count = rng.choice(oracle.ORDER[:13]), (1, 1, 2, 2, 3, 4)[index % 6]
        naturals = oracle.sample_hand(rng, 10 - wild_count - wild_count // 3).replace(wild, "") + ""
        hand, rules = oracle.sort_ranks(naturals + wild * wild_count), f"standard+wild={wild}"
        expected = {
            (cards, reading) for cards in oracle.generate_subsets(hand) for reading in list_wild_readings(cards, wild)
        }
        leads = doudizhu.legal_moves(hand, rules=rules)
        listed = set(map(describe_move, leads))
        assert len(listed) == len(leads) and listed <= expected, (hand, wild)
        assert {reading for _, reading in listed} == {reading for _, reading in expected}, (hand, wild)
        assert {play for play in expected if play[0] == hand} <= listed
        for cards in {cards for cards, _ in expected}:
            game = doudizhu.Game.from_position([hand, next(rank for rank in "BR2AKQ" if rank not in hand)], rules=rules)
            assert {describe_move(turn.move) for turn in game.readings(cards)} == {
                play for play in expected if play[0] == cards
            }
        assert all(doudizhu.classify(str(move), rules) == move for move in leads)
        kinds.update(move.kind for move in leads)
        other_hand = oracle.sort_ranks(oracle.sample_hand(rng, 9).replace(wild, "") + wild * rng.randint(1, 4))
        tables = doudizhu.legal_moves(other_hand, rules=rules)
        for table in [
            *rng.sample(tables, 8),
            *(move for move in tables if move.kind == "bomb"),
            doudizhu.classify("BR"),
        ]:
            *replies, _ = doudizhu.legal_moves(hand, table, rules)
            assert set(map(describe_move, replies)) == {
                play for play in listed if can_beat(play, describe_move(table), wild)
            }
    assert kinds >= set(doudizhu.Game.kind_names) - {"pass", "bid", "plane_pairs"}


def test_richest_known_wild_hand_fits_the_buffer():
    assert 3000 < len(doudizhu.legal_moves("3456778899TTJQKA2222", rules="douzero+wild=2")) < MAX_WILD_MOVES / 1.3


def test_wild_phrases_and_rank():
    game = doudizhu.Game.from_position(["33345677", "9"], rules="standard+wild=7")
    texts = "3337", "333带癞子", "3456癞子", "456WW", "456WW as straight 7", "77"
    assert [describe_move(game.resolve(text).move)[1][:2] for text in texts] == [
        ("bomb", 3), ("triple_single", 3), ("straight", 7), ("straight", 8), ("straight", 7), ("pair", 7)
    ]  # fmt: skip
    assert solver.solve(game).result == "win"
    assert {doudizhu.Game(seed, "standard+wild", opening=False).facts()["wild"] for seed in range(200)} == {
        card[1:] for card in DECK[:52]
    }
    assert doudizhu.Game(1, "standard+wild").view(0).facts["wild"] is None
    with pytest.raises(PaizhuoError, match="wild=7"):
        doudizhu.legal_moves("33", rules="standard+wild")


def test_games_restore_and_records_round_trip(tmp_path):
    rng, games = random.Random(1), []
    for seed in range(60):
        game = doudizhu.Game(seed, rng.choice([ALL_OPTIONS, "standard+rob", "skill+double", "douzero+wild"]))
        while not game.finished:
            game.play(rng.choice(game.legal_moves()))
        assert doudizhu.Game.restore(json.loads(json.dumps(game.setup)), game.actions()).history == game.history
        games.append(game)
    written = [records.to_record(game, "GAME") for game in games]
    records.write(tmp_path / "games.jsonl", written)
    for game, sample, record in zip(games, written, records.read(tmp_path / "games.jsonl"), strict=True):
        assert record.problem is None
        [replayed] = record.games
        assert (replayed.rules, replayed.scores, record.rounds[0].scores) == (
            game.rules,
            game.scores,
            list(game.scores),
        )
        assert records.to_record(replayed, "GAME") == sample


def test_batched_env_equals_game():
    env, rng = BatchedEnv("doudizhu", 16, seed=3, rules=ALL_OPTIONS, opening=True), np.random.default_rng(0)
    batch, games = env.reset(), [doudizhu.Game(3, ALL_OPTIONS, number=number) for number in range(16)]
    while unfinished := [index for index, game in enumerate(games) if not game.finished]:
        choices = rng.integers(np.diff(batch.offsets))
        for index in unfinished:
            moves = games[index].legal_moves()
            assert batch.moves[batch.offsets[index] : batch.offsets[index + 1]].tolist() == [
                move.code for move in moves
            ]
            games[index].play(moves[choices[index]])
        batch = env.step(choices)
        assert all(tuple(batch.rewards[index]) == games[index].scores for index in unfinished)


def test_pettingzoo_plays_to_the_end():
    from paizhuo.envs import pettingzoo_env

    env, rng = pettingzoo_env("doudizhu", rules=ALL_OPTIONS, opening=True), random.Random(0)
    for seed in range(20):
        env.reset(seed)
        while not all(env.terminations.values()):
            env.step(rng.choice(env.infos[env.agent_selection]["legal_actions"]))
        assert env.game().scores == tuple(env.rewards.values())


def test_agents_agree_between_paths_and_net_beats_rule():
    net, stdlib_net = agents.load("doudizhu", "net"), StdlibNetAgent("doudizhu")
    game, search = doudizhu.Game(4, ALL_OPTIONS), agents.load("doudizhu", "search", simulations=16)
    while not game.finished:
        view = game.view(game.current_player)
        assert stdlib_net.evaluate_moves(view)[0] == pytest.approx(net.evaluate_moves(view)[0], abs=2e-3)
        assert coach.advise_view(view, search).to_json("zh")["choices"][0]["reason"]
        game.play(net.act(view))
    assert arena.compare("doudizhu", "net", "rule", 150, rules="standard+wild", workers=1)["win_rate"] > 0.55


def test_skill_hosts_house_rules(tmp_path):
    client = SkillClient(tmp_path, "--rules", ALL_OPTIONS, "--seed", 2, "--view", 0, "--agent", "rule")
    assert client("auto")["board"][-1] == "轮到你选择: 叫地主 / 不叫"
    view = client("bid", 0, "叫地主", "--auto")
    while view["phase"] != "finished":
        client.follow_advice(0)
        view = client("auto")
    assert f"癞子: {view['wild']}" in view["board"][0]
