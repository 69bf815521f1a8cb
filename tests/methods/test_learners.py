"""The small models that `calibrate` fits recover probabilities that are known."""

import numpy as np
from scipy.special import expit

from meshdex.methods.calibrated.network import fit_network
from meshdex.methods.calibrated.trees import fit_trees

RANDOM = np.random.default_rng(0)
FEATURES = RANDOM.standard_normal((12_000, 3)).astype(np.float16).astype(np.float32)
FEATURES[:, 2] = FEATURES[:, 2] > 1
TRUTH = expit(2 * np.abs(FEATURES[:, 0]) - 3 + 2 * FEATURES[:, 2])
RELEVANT = RANDOM.random(len(TRUTH)) < TRUTH


def test_trees():
    logits = fit_trees(FEATURES, RELEVANT, 0).logits(FEATURES)
    assert np.abs(expit(logits) - TRUTH).mean() < 0.05


def test_a_network_heeds_weights_and_offsets():
    weights, offsets = np.where(RELEVANT, 1, np.e)[None], np.full(len(TRUTH), 2.0)
    network = fit_network(FEATURES, RELEVANT, weights, steps=800, offsets=offsets)
    # Wrong pairs that weigh e times as much lower each logit by one.
    assert np.abs(expit(network.logits(FEATURES) + offsets + 1) - TRUTH).mean() < 0.025
