"""A match between two networks on paired deals, with all games in one batch."""

from __future__ import annotations

import torch

from paizhuo import games
from paizhuo.agents.network import Network
from paizhuo.envs import BatchedEnv
from paizhuo.learn.policy import compute_policy, expand_counts, select_best_moves
from paizhuo.learn.ppo import convert_batch


def evaluate_win_rate(
    game: str, network: Network, opponent: Network, rules: str, deal_count: int, seed: int, device: str = "cpu"
) -> float:
    """Return the fraction of games that `network` wins, playing greedily on each side of each deal."""
    return float((play_paired_deals(game, network, opponent, rules, deal_count, seed, device) > 0).double().mean())


def play_paired_deals(
    game: str, network: Network, opponent: Network, rules: str, deal_count: int, seed: int, device: str = "cpu"
) -> torch.Tensor:
    """Return [2, deal_count]: the score of seat 0 where `network` plays its team, then the negated score where not."""
    teams = torch.tensor(games.create_game(game, seed=seed, rules=rules, opening=False).teams, device=device)
    env = BatchedEnv(
        game, deal_count, seed=seed, rules=rules, skip_forced=True, features=games.LATEST_FEATURES, device=device
    )
    scores = torch.zeros(2, deal_count, dtype=torch.int64, device=device)
    for team, sign in enumerate((1, -1)):
        batch = convert_batch(env.reset())
        while not scores[team].all():
            owners = expand_counts(batch.offsets.diff(), len(batch.candidates))
            own_policy, opponent_policy = (
                compute_policy(each, batch.observations, batch.candidates, owners) for each in (network, opponent)
            )
            log_probabilities = torch.where((teams[batch.seats] == team)[owners], own_policy, opponent_policy)
            choices = select_best_moves(log_probabilities, owners, deal_count) - batch.offsets[:-1]
            batch = convert_batch(env.step(choices))
            scores[team] = torch.where(scores[team] == 0, sign * batch.rewards[:, 0], scores[team])
    return scores
