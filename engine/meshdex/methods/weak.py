"""A linear SVM trained on weak labels, over tf-idf or whole-abstract embeddings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.special import expit

from meshdex.arrays import Bools, Floats
from meshdex.block import Block
from meshdex_client.errors import InputError

_MOST_WORDS = 30_000


class Representation:
    """Documents as rows of features. `sample` sets the tf-idf weights."""

    def __init__(self, kind: str, sample: Sequence[str]) -> None:
        self._tfidf: Any = None
        if kind == "tfidf":
            from sklearn.feature_extraction.text import TfidfVectorizer

            self._tfidf = TfidfVectorizer(
                sublinear_tf=True, stop_words="english", max_features=_MOST_WORDS, dtype=np.float32
            )
            try:
                self._tfidf.fit(sample)
            except ValueError:
                raise InputError("These documents have no words for tf-idf to use.") from None

    def of(self, block: Block) -> Any:
        # The mean sentence vector stands for the abstract, so nothing is encoded again.
        if self._tfidf is None:
            return block.centroids
        return self._tfidf.transform([entry.document.text for entry in block.entries])


def train(features: Any, weak_labels: Bools) -> Floats:
    """The weights, then the intercept. Labels of one kind give a classifier that says so."""
    from sklearn.svm import LinearSVC

    if weak_labels.all() or not weak_labels.any():
        return np.append(np.zeros(features.shape[1]), 1.0 if weak_labels.any() else -1.0)
    svm = LinearSVC(class_weight="balanced", random_state=0).fit(features, weak_labels)
    return np.append(svm.coef_[0], svm.intercept_)


def predict(features: Any, classifiers: Floats) -> Floats:
    """A column per row of `classifiers`: the margin, squashed so that 0.5 is the SVM's own cut."""
    margins = features @ classifiers[:, :-1].T + classifiers[:, -1]
    return np.asarray(expit(2 * margins))
