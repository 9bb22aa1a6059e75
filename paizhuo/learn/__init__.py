"""Self-play training, on PyTorch (the `train` extra)."""

from paizhuo.learn.recipe import CUDA_RECIPES, RECIPES, Recipe
from paizhuo.learn.trainer import Progress, train

__all__ = ["CUDA_RECIPES", "RECIPES", "Progress", "Recipe", "train"]
