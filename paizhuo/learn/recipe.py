"""The hyperparameters of a training run."""

from __future__ import annotations

from typing import NamedTuple

from paizhuo.agents.network import Shape


class Recipe(NamedTuple):
    """The field names are keys in checkpoints."""

    rules: str
    shape: Shape = Shape(384, 4, 128, 256, 3, gated=True, belief=True)
    tables: int = 4096
    """The number of concurrent games."""
    horizon: int = 10
    """The number of steps in a rollout."""
    opening: float = 0.3
    """The fraction of the tables that bid or pay tribute."""
    score_weight: float = 0.15
    """The weight of the score, relative to winning, in card play. The opening is rewarded for the score alone."""
    trace: float = 0.8
    """Lambda of the generalized advantage estimate, per decision by any seat."""
    clip: float = 0.2
    muon_rate: float = 2.5e-3
    adam_rate: float = 1e-3
    """Both are peak learning rates, which `compute_learning_rate_scale` multiplies."""
    weight_decay: float = 0.1
    entropy_bonus: tuple[float, float] = (0.04, 0.005)
    """At the start and at the end of the run."""
    keep: float = 0.3
    """The fraction of a rollout's decisions that is sampled into minibatches."""
    minibatch_size: int | None = None
    """The number of decisions in a minibatch; `tables` if None."""
    warmup_updates: int = 0
    """The learning rates rise linearly over this many updates after each start or resumption."""
    decay_updates: int = 10_000
    """The time constant of the learning rates' inverse square root decay."""
    pool_share: float = 0.1
    """The fraction of the tables at which a past checkpoint plays every other seat."""
    belief_weight: float = 0.02
    """The weight of the belief head's cross-entropy, summed over seats and ranks."""

    def compute_learning_rate_scale(self, elapsed_fraction: float, decision_count: int) -> float:
        """Return the factor of both learning rates after `elapsed_fraction` of the run and `decision_count` decisions.

        The linear decay alone would hold a long run at a rate whose gradient noise stops progress.
        """
        update_count = decision_count * self.keep / (self.minibatch_size or self.tables)
        return float((1 - elapsed_fraction) / (1 + update_count / self.decay_updates) ** 0.5)


RECIPES = {
    "doudizhu": Recipe("standard"),
    "guandan": Recipe(
        "random_level",
        Shape(256, 3, 96, 192, 2, gated=True, belief=True),
        tables=2048,
        horizon=15,
        score_weight=0.6,
        trace=0.9,
        entropy_bonus=(0.06, 0.015),
        keep=0.4,
    ),
}

# A GPU needs large batches, and affords a larger network.
CUDA_RECIPES = {
    game: RECIPES[game]._replace(
        shape=Shape(384, 6, 128, 512, 4, gated=True, belief=True),
        tables=131_072,
        horizon=horizon,
        minibatch_size=32_768,
        keep=0.4,
        muon_rate=1.2e-3,
        adam_rate=5e-4,
        warmup_updates=200,
        entropy_bonus=entropy_bonus,
    )
    for game, horizon, entropy_bonus in (("doudizhu", 10, (0.025, 0.004)), ("guandan", 12, (0.03, 0.006)))
}
