"""Many multilayer perceptrons of one shape, trained side by side as stacked matrix products."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import scipy

from tourcast.core.frozen import Array, Mask
from tourcast.core.progress import checkpoint

Activation = Literal["logistic", "tanh", "ReLU"]


def _activate(name: Activation, sums: Array) -> Array:
    if name == "ReLU":
        return np.maximum(sums, 0, out=sums)
    if name == "tanh":
        return np.tanh(sums, out=sums)
    sums *= 0.5  # the logistic function by way of tanh, which is faster and cannot overflow
    np.tanh(sums, out=sums)
    sums += 1
    sums *= 0.5
    return sums


def _slope(name: Activation, outputs: Array) -> Array:
    if name == "ReLU":
        return np.sign(outputs)
    return 1 - outputs * outputs if name == "tanh" else outputs * (1 - outputs)


@dataclass(frozen=True, eq=False)
class Networks:
    layers: list[Array]  # each (networks, outputs, inputs + 1): the last column is the bias
    activation: Activation

    def signals(self, inputs: Array) -> list[Array]:
        """From (inputs, cases), what leaves each layer: (networks, outputs, cases)."""
        signals: list[Array] = [inputs.astype(np.float32, copy=False)]
        for layer in self.layers:
            sums = layer[..., :-1] @ signals[-1]
            sums += layer[..., -1:]
            signals.append(sums if layer is self.layers[-1] else _activate(self.activation, sums))
        return signals

    def __call__(self, inputs: Array) -> Array:
        """The networks' average answer: (outputs, cases)."""
        return self.signals(inputs)[-1].mean(axis=0, dtype=float)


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
) -> Networks:
    """Backpropagation with L-BFGS on squared error plus `decay` times the squared weights.

    `targets` is (outputs, cases), and counts only where `known`.
    """
    sizes = list(pairwise((len(inputs), *hidden, len(targets))))
    shapes = [(starts, outputs, before + 1) for before, outputs in sizes]
    ends = np.cumsum([np.prod(shape) for shape in shapes])
    inputs, mask = inputs.astype(np.float32), known.astype(np.float32)
    targets = np.where(known, targets, 0).astype(np.float32)
    penalties = np.concatenate(
        [np.broadcast_to(np.r_[np.full(shape[2] - 1, decay), 0], shape).ravel() for shape in shapes]
    )

    def networks(weights: Array) -> Networks:
        parts = np.split(weights.astype(np.float32), ends[:-1])
        return Networks([p.reshape(s) for p, s in zip(parts, shapes, strict=True)], activation)

    def loss_and_gradient(weights: Array) -> tuple[float, Array]:
        checkpoint()
        current = networks(weights)
        signals = current.signals(inputs)
        errors = (signals.pop() - targets) * mask
        shrinkage = penalties * weights
        loss = float(np.square(errors).sum(dtype=float) + shrinkage @ weights)
        gradients = []
        for layer in reversed(current.layers):
            signal = signals.pop()
            slopes = (errors @ signal.swapaxes(-1, -2), errors.sum(axis=2, keepdims=True))
            gradients.append(np.concatenate(slopes, axis=2).ravel())
            if signals:
                backward = layer[..., :-1].swapaxes(1, 2)
                # With one output this is an outer product, which `@` does slowly.
                errors = backward * errors if errors.shape[1] == 1 else backward @ errors
                errors *= _slope(activation, signal)
        return loss / 2, np.concatenate(gradients[::-1]) + shrinkage

    random = np.random.default_rng(seed)
    reach = [np.sqrt(6 / (outputs + before)) for _, outputs, before in shapes]
    start = np.concatenate(
        [random.uniform(-r, r, np.prod(shape)) for r, shape in zip(reach, shapes, strict=True)]
    )
    result = scipy.optimize.minimize(
        loss_and_gradient,
        start,
        jac=True,
        method="L-BFGS-B",
        options={"maxiter": iterations, "ftol": 1e-6, "maxcor": 6},
    )
    return networks(result.x)
