"""Trains networks with scikit-learn. That is slow to import, so import this only where used."""

import warnings
from typing import Any

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from tourcast.core.frozen import Array, Mask
from tourcast.core.progress import checkpoint
from tourcast.models.networks.ensemble import Activation, Ensemble


class _Regressor(MLPRegressor):
    """Adds what `fit` has no public way to do: be cancelled, and skip some of a case's targets."""

    def fit_known(self, inputs: Array, targets: Array, known: Mask) -> "_Regressor":
        """Each argument has a row for each case."""
        self._unknown = ~known
        targets = np.where(known, targets, 0)
        return self.fit(inputs, targets[:, 0] if targets.shape[1] == 1 else targets)

    def _forward_pass(self, activations: list[Array]) -> list[Array]:
        checkpoint()
        activations = super()._forward_pass(activations)
        activations[-1][self._unknown] = 0  # as its target is, so that it makes no error
        checkpoint()
        return activations

    def _backprop(
        self, inputs: Array, targets: Array, weights: None, activations: list[Array], *rest: Any
    ) -> tuple[Any, ...]:
        loss, *gradients = super()._backprop(inputs, targets, weights, activations, *rest)
        # scikit-learn averages its loss over the outputs but sums its gradient. Unless the two
        # agree, L-BFGS stops short.
        if others := self.n_outputs_ - 1:
            loss += others * np.mean((activations[-1] - targets) ** 2) / 2
        return loss, *gradients


def train(
    inputs: Array,
    targets: Array,
    known: Mask,
    *,
    hidden: tuple[int, ...],
    activation: Activation,
    decay: float,
    starts: int,
    iterations: int,
    seed: int,
) -> Ensemble:
    """Backpropagation with L-BFGS on squared error plus `decay` times the squared weights.

    `inputs` is (inputs, cases). `targets` is (outputs, cases), and counts only where `known`.
    """
    cases = (inputs.T.copy(), targets.T.copy(), known.T.copy())
    random = np.random.RandomState(seed)  # shared, so that each start draws new weights
    weights, biases = [], []
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for _ in range(starts):
            network = _Regressor(
                hidden_layer_sizes=hidden,
                activation=activation.lower(),
                solver="lbfgs",
                alpha=decay,
                max_iter=iterations,
                random_state=random,
            ).fit_known(*cases)
            weights.append([layer.T.astype(np.float32) for layer in network.coefs_])
            biases.append([layer[:, None].astype(np.float32) for layer in network.intercepts_])
    return Ensemble(_stacked(weights), _stacked(biases), activation)


def _stacked(networks: list[list[Array]]) -> list[Array]:
    return [np.array(layer) for layer in zip(*networks, strict=True)]
