"""Muon (Jordan et al., 2024) for the hidden matrices, and Adam for the other parameters."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from paizhuo.learn.recipe import Recipe

_OUTPUT_LAYERS = ("actor.chance", "actor.belief", "critic.out")
_MOMENTUM = 0.9
_NEWTON_SCHULZ_STEPS = 4
_NEWTON_SCHULZ_COEFFICIENTS = (3.4445, -4.775, 2.0315)
_ADAM_UPDATE_RMS = 0.2  # Muon's updates are scaled to this root mean square, as in Liu et al. (2025)


class Optimizer:
    """Updates float32 master weights, and copies them to the working weights that the network reads.

    `torch.optim.Muon` launches about 20 kernels for each matrix and cannot be captured in a CUDA graph. Here matrices
    of one size are updated as a batch, and on a GPU the whole step is one graph.
    """

    def __init__(self, initial_weights: dict[str, Tensor], recipe: Recipe, dtype: torch.dtype) -> None:
        self._recipe, self._dtype = recipe, dtype
        self.master_weights = {name: value.clone() for name, value in initial_weights.items()}
        self.working_weights = {
            name: value.to(dtype, copy=True).requires_grad_() for name, value in initial_weights.items()
        }
        self._gradients = {name: torch.zeros_like(value) for name, value in initial_weights.items()}
        names_by_size, adam_parameters = defaultdict(list), []
        for name, value in self.master_weights.items():
            if value.ndim == 2 and not name.startswith(_OUTPUT_LAYERS):
                names_by_size[value.shape].append(name)
            else:
                value.grad = self._gradients[name]
                adam_parameters.append(value)
        self._muon_groups = []
        for names in names_by_size.values():
            weights = torch.stack([initial_weights[name] for name in names])
            gradients = torch.zeros_like(weights)
            self.master_weights.update(zip(names, weights))
            self._gradients.update(zip(names, gradients))
            self._muon_groups.append((weights, gradients, torch.zeros_like(weights)))
        self._muon_rate, self._adam_rate = (adam_parameters[0].new_zeros(()) for _ in range(2))
        is_cuda = self._muon_rate.is_cuda
        self._adam = torch.optim.Adam(adam_parameters, self._adam_rate, (0.9, 0.99), fused=True, capturable=is_cuda)
        self._graph = None
        if is_cuda:
            self._update_weights()  # allocates Adam's state; zero rates leave the weights unchanged
            self._graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(self._graph):
                self._update_weights()

    def apply_gradients(self, loss: Tensor, learning_rate_scale: float) -> None:
        """Take one step on `loss`, a function of the working weights."""
        gradients = torch.autograd.grad(loss, list(self.working_weights.values()))
        _copy_tensors(list(self._gradients.values()), gradients)
        self._muon_rate.fill_(self._recipe.muon_rate * learning_rate_scale)
        self._adam_rate.fill_(self._recipe.adam_rate * learning_rate_scale)
        if self._graph is None:
            self._update_weights()
        else:
            self._graph.replay()

    @torch.no_grad()
    def _update_weights(self) -> None:
        for weights, gradients, momenta in self._muon_groups:
            nesterov = gradients.lerp(momenta.lerp_(gradients, 1 - _MOMENTUM), _MOMENTUM)
            scale = _ADAM_UPDATE_RMS * max(weights.shape[1:]) ** 0.5
            updates = torch.add(
                weights * self._recipe.weight_decay, orthogonalize_matrices(nesterov, self._dtype), alpha=scale
            )
            weights.addcmul_(updates, self._muon_rate, value=-1)
        self._adam.step()
        _copy_tensors(list(self.working_weights.values()), list(self.master_weights.values()))


def orthogonalize_matrices(matrices: Tensor, dtype: torch.dtype) -> Tensor:
    """Move the singular values of each of [B, rows, columns] towards 1, by Newton-Schulz iteration in `dtype`."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalize_matrices(matrices.mT, dtype).mT
    linear, cubic, quintic = _NEWTON_SCHULZ_COEFFICIENTS
    matrices = (matrices / (torch.linalg.matrix_norm(matrices, keepdim=True) + 1e-12)).to(dtype)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrices @ matrices.mT
        polynomial = torch.baddbmm(gram, gram, gram, beta=cubic, alpha=quintic)
        matrices = torch.baddbmm(matrices, polynomial, matrices, beta=linear)
    return matrices


def _copy_tensors(targets: list[Tensor], sources: Sequence[Tensor]) -> None:
    torch._foreach_copy_(targets, list(sources))
