"""The adapters of DouZero's and RLCard's agents, against those projects' own environments."""

import random
from importlib import import_module

import numpy as np
import pytest
from filelock import FileLock

from paizhuo import PaizhuoError, arena, doudizhu
from paizhuo.core.backends.cpu import get_cache_directory
from paizhuo.core.cards import CARD_RANKS

CARD_VALUES = dict(zip("3456789TJQKA2BR", [*range(3, 15), 17, 20, 30]))
POSITIONS = ("landlord", "landlord_down", "landlord_up")


class ScriptedPlayer:
    def act(self, infoset):
        return self.action


def encode_ranks(ranks):
    return sorted(map(CARD_VALUES.get, ranks))


def generate_douzero_positions(game_count):
    """Yield each view of random games, with the infoset of DouZero's environment."""
    module, player, rng = pytest.importorskip("douzero.env.game"), ScriptedPlayer(), random.Random(1)
    for number in range(game_count):
        game = doudizhu.Game(1, "douzero", number=number)
        while game.phase == "bidding":
            game.play(rng.choice(game.legal_moves()))
        hands = [game.hand((game.landlord + offset) % 3) for offset in range(3)]
        env = module.GameEnv(dict.fromkeys(POSITIONS, player))
        piles = zip((*POSITIONS, "three_landlord_cards"), (*hands, game.kitty))
        env.card_play_init({name: encode_ranks(map(CARD_RANKS.get, cards)) for name, cards in piles})
        while not game.finished:
            yield game.view(game.current_player), env.game_infoset
            game.play(move := rng.choice(game.legal_moves()))
            player.action = encode_ranks(move.ranks)
            env.step()


@pytest.fixture(scope="module")
def rlcard():
    with FileLock(get_cache_directory() / "rlcard.lock"):  # its first import extracts files
        import_module("rlcard.games.doudizhu")
    return import_module("rlcard")


def generate_rlcard_positions(rlcard, game_count):
    env, rng = rlcard.make("doudizhu", {"seed": 1}), random.Random(1)
    for _ in range(game_count):
        state, _ = env.reset()
        game = doudizhu.Game.from_deal(env.get_perfect_information()["hand_cards"], state["raw_obs"]["seen_cards"])
        while not game.finished:
            yield game.view(game.current_player), state
            game.play(action := rng.choice(sorted(state["raw_legal_actions"])))
            state, _ = env.step(action, raw_action=True)


def test_infoset_equals_douzeros_without_the_hidden_hands():
    for view, infoset in generate_douzero_positions(40):
        expected, position = vars(infoset), infoset.player_position
        expected["all_handcards"] = {position: expected["all_handcards"][position]}
        expected["other_hand_cards"].sort()
        assert vars(import_module("paizhuo.agents.external.douzero_adapter").build_infoset(view)) == expected


def test_douzero_checkpoints_choose_as_in_their_own_environment(tmp_path):
    torch, models = pytest.importorskip("torch"), pytest.importorskip("douzero.dmc.models")
    with pytest.raises(PaizhuoError, match=r"no checkpoint .*landlord\.ckpt"):
        arena.load_player("doudizhu", f"douzero:{tmp_path}")
    agents = {}
    for position in POSITIONS:
        torch.save(models.model_dict[position]().state_dict(), path := tmp_path / f"{position}.ckpt")
        agents[position] = import_module("douzero.evaluation.deep_agent").DeepAgent(position, path)
    player = arena.load_player("doudizhu", f"douzero:{tmp_path}")
    for view, infoset in generate_douzero_positions(2):
        assert encode_ranks(player.act(view).ranks) == agents[infoset.player_position].act(infoset)
    player.close()


def test_state_equals_rlcards(rlcard):
    adapter = import_module("paizhuo.agents.external.rlcard_adapter").RlcardAgent([])
    for view, expected in generate_rlcard_positions(rlcard, 15):
        state = adapter.build_state(view)
        if view.to_beat is None:  # RLCard's leads are a set
            assert sorted(state["raw_obs"].pop("actions")) == sorted(expected["raw_obs"]["actions"])
        assert state["raw_obs"].items() <= expected["raw_obs"].items() and len(state["raw_obs"]) >= 8
        assert np.array_equal(state["obs"], expected["obs"])
        np.testing.assert_equal(state["legal_actions"], expected["legal_actions"])


def test_saved_rlcard_agents_choose_as_in_their_own_environment(rlcard, tmp_path):
    torch = pytest.importorskip("torch")
    agent_class = import_module("rlcard.agents.dmc_agent.model").DMCAgent
    agents = [agent_class([size], [54], [32], device="cpu") for size in (790, 901, 901)]
    paths = [str(tmp_path / f"{index}.pth") for index in range(3)]
    list(map(torch.save, agents, paths))
    player = arena.load_player("doudizhu", f"rlcard:{','.join(paths)}")
    for view, state in generate_rlcard_positions(rlcard, 2):
        values = agents[view.seat].eval_step(state)[1]["values"]
        assert values[player.act(view).text] == pytest.approx(max(values.values()), abs=1e-5)
    player.close()


@pytest.mark.parametrize("spec", ["douzero.evaluation.rlcard_agent:RLCardAgent", "rlcard:doudizhu-rule-v1"])
def test_peers_rule_agents_beat_random_without_a_forfeit(rlcard, spec):
    pytest.importorskip("douzero")
    report = arena.compare("doudizhu", spec, "random", 25)
    assert report["forfeits"] == [0, 0] and report["win_rate_ci"][0] > 0.5
