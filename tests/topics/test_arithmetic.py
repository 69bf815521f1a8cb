"""Text forms, measures, thresholds and the n-gram model."""

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score

from meshdex.topics.metrics import score
from meshdex.topics.ngrams import TermWeighting, term_blocks
from meshdex.topics.probabilities import fold, sigmoid
from meshdex.topics.text import model_input
from meshdex.topics.training.calibration import choose_share, choose_thresholds, platt
from meshdex_client.records import Document


def test_condensing_keeps_each_content_word_once():
    document = Document("1", "The Masks of COVID-19", "In 2020, 12 masks failed.", ("covid19",))
    assert model_input(document, condense=True) == "masks covid19 . . failed ."


def test_instance_f1_is_biocreatives_and_not_the_mean_of_the_articles_f1():
    gold = np.array([[1, 1, 0], [1, 0, 0]], dtype=bool)
    assigned = np.array([[1, 0, 0], [1, 0, 1]], dtype=bool)
    scores = score(gold, assigned)
    assert scores.instance_f1 == pytest.approx(0.75)
    assert f1_score(gold, assigned, average="samples") == pytest.approx(2 / 3)
    assert scores.micro_f1 == pytest.approx(f1_score(gold, assigned, average="micro"))
    assert scores.macro_f1 == pytest.approx(f1_score(gold, assigned, average="macro"))
    assert scores.hamming_loss == pytest.approx(2 / 6)


def test_folded_probabilities_cut_at_a_half_as_the_raw_ones_do_at_their_thresholds():
    raw, thresholds = np.random.default_rng(0).random((500, 3)), (0.2, 0.5, 0.9)
    assert ((fold(raw, thresholds, at_least_one=False) > 0.5) == (raw > thresholds)).all()


def test_the_topic_nearest_its_threshold_is_lifted_when_none_passes():
    folded = fold(np.array([[0.15, 0.3], [0.9, 0.1]]), (0.2, 0.8), at_least_one=True)
    assert (folded > 0.5).tolist() == [[True, False], [True, False]]
    assert float(f"{folded[0, 0]:.6f}") > 0.5


@pytest.fixture
def truth():
    rng = np.random.default_rng(0)
    logits = rng.normal(-1, 3, (5000, 2))
    return logits, rng.random(logits.shape) < sigmoid(logits)


def test_calibration_undoes_a_known_distortion(truth):
    logits, gold = truth
    slopes, biases = platt((logits - [1, -2]) / [2, 0.5], gold)
    assert slopes == pytest.approx([2, 0.5], rel=0.1)
    assert biases == pytest.approx([1, -2], abs=0.2)


def test_thresholds_follow_a_topics_bias_and_bear_a_topic_without_dev_articles(truth):
    logits, gold = truth
    plain, inflated = choose_thresholds(sigmoid(logits + np.array([0, 2])), gold)
    assert 0.35 < plain < 0.5 < 0.8 < inflated
    assert choose_thresholds(sigmoid(logits), gold & [True, False])[1] > 0.9


def test_the_better_model_gets_the_larger_share(truth):
    logits, gold = truth
    good, noise = sigmoid(logits), sigmoid(logits[::-1])
    assert choose_share(good, noise, gold) < 0.2 < 0.8 < choose_share(noise, good, gold)


def test_term_weights_are_scikit_learns_sublinear_tf_idf():
    documents = [Document("1", "", "Masks filter air. Masks fit."), Document("2", "", "Air moves.")]
    peer = TfidfVectorizer(analyzer=lambda d: term_blocks(d)[0].elements(), sublinear_tf=True)
    expected = peer.fit_transform(documents).toarray()[0]
    columns, values = TermWeighting(peer.get_feature_names_out(), peer.idf_).vector(documents[0])
    assert sorted(columns) == np.flatnonzero(expected).tolist()
    assert values == pytest.approx(expected[columns])
