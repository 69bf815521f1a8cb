"""The features of format 1's second stage. Its fits rely on the order of SECOND_STAGE."""

from enum import StrEnum, auto

from meshdex.methods.calibrated.names import Feature


class CorpusFeature(StrEnum):
    """What the second stage adds, from the descriptor's other documents in the corpus."""

    FIRST_LOGIT = auto()  # the first stage's verdict on this pair

    SUPPORT = auto()  # the sum of the others' squared probabilities
    CORPUS_SIZE = auto()
    # Shares of all documents.
    EXPECTED_RATE = auto()
    MATCHED_RATE = auto()
    CANDIDATE_RATE = auto()
    RATE_OVER_Z1 = auto()  # with a sentence over the first of five steps of similarity
    RATE_OVER_Z2 = auto()
    RATE_OVER_Z3 = auto()
    RATE_OVER_Z4 = auto()
    RATE_OVER_Z5 = auto()
    # The same as shares of the candidates.
    CANDIDATES_OVER_Z1 = auto()
    CANDIDATES_OVER_Z2 = auto()
    CANDIDATES_OVER_Z3 = auto()
    CANDIDATES_OVER_Z4 = auto()
    CANDIDATES_OVER_Z5 = auto()
    CANDIDATE_SHARE = auto()
    FAR_SHARE = auto()  # of documents that have nothing to do with the descriptor
    SURENESS = auto()
    MATCH_PRECISION = auto()  # how likely the documents that have a term are
    MATCH_RECALL = auto()  # how many of the likely documents have a term

    # How alike the likely documents are, and how like them this one is, in three respects.
    MEANING_COHERENCE = auto()
    WORD_COHERENCE = auto()
    HEADING_COHERENCE = auto()
    MEANING_RESEMBLANCE = auto()
    WORD_RESEMBLANCE = auto()
    HEADING_RESEMBLANCE = auto()


# What the first stage hands to the second.
CARRIED = (
    CorpusFeature.FIRST_LOGIT,
    Feature.MATCHED,
    Feature.BEST_Z,
    Feature.WHOLE,
    Feature.MEAN_Z,
    Feature.HAS_HEADINGS,
    Feature.HAS_TITLE,
    Feature.CATEGORY_B,
    Feature.CATEGORY_C,
    Feature.CATEGORY_D,
)
SECOND_STAGE = (*CARRIED, *(feature for feature in CorpusFeature if feature not in CARRIED))
