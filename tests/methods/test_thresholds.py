import json

import numpy as np
import pytest

from meshdex.methods.thresholds import best_f1, two_gaussians

random = np.random.default_rng(0)


def test_two_humps_are_cut_between_their_medians():
    mixture = two_gaussians(np.append(random.normal(0.2, 0.05, 300), random.normal(0.7, 0.05, 100)))
    assert mixture.separated
    assert mixture.threshold == pytest.approx(0.45, abs=0.01)


@pytest.mark.parametrize(
    "scores",
    [random.normal(0.2, 0.08, 3000), random.gamma(4, 0.05, 3000), np.full(9, 0.3), np.array([0.4])],
)
def test_one_hump_is_not_separated(scores):
    assert not two_gaussians(scores).separated


def test_the_best_f1_does_not_split_equal_scores():
    scores = np.array([0.9, 0.5, 0.5, 0.5, 0.5, 0.1])
    assert best_f1(scores, np.array([1, 1, 0, 0, 0, 0], bool)) == pytest.approx((0.7, 2 / 3))


@pytest.mark.parametrize(
    ("name", "f1", "threshold"),
    [
        ("biomineralization", 0.894, 0.776),
        ("chlorophyceae", 0.770, 0.766),
        ("cytoglobin", 0.942, 0.767),
    ],
)
def test_the_reports_figures_follow_from_its_similarities(data, name, f1, threshold):
    lines = (data / "amulet" / name / "biobert-similarities.jsonl").read_text().splitlines()
    rows = [json.loads(line) for line in lines]
    scores = np.array([max(row["similarities"]) for row in rows])
    relevant, assigned = np.array([row["relevant"] for row in rows]), scores >= 0.77
    assert round(2 * (relevant & assigned).sum() / (relevant.sum() + assigned.sum()), 3) == f1
    assert two_gaussians(scores).threshold == pytest.approx(threshold, abs=0.001)
