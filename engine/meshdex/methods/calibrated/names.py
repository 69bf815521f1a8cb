"""Every feature of the calibrated scorer.

Fit files record the values of `Feature` and rely on the order of `SECOND_STAGE`, so neither may
change.
"""

from enum import StrEnum, auto


class Feature(StrEnum):
    """What the first stage knows of a document and a descriptor."""

    # Whether and how one of the descriptor's terms occurs.
    MATCHED = auto()
    EXACT = auto()  # without stemming
    NAME_MATCHED = auto()
    IN_TITLE = auto()
    IN_OPENING = auto()  # the abstract's first sentence
    IN_CLOSING = auto()  # its last two
    IN_METHODS = auto()
    EARLINESS = auto()
    TERM_WORDS = auto()  # the length of the longest term found
    TERM_RARITY = auto()
    TERM_LIKE_NAME = auto()  # the share of its words that the name has too
    ONLY_ACRONYM = auto()
    STANDS_ALONE = auto()  # it has no rare word beside it
    MENTIONS = auto()
    SENTENCES_MATCHED = auto()
    TERMS_MATCHED = auto()
    ABBREVIATED = auto()  # the uses of an abbreviation that the text defines for it

    # How much of the name, or of the best term, is there as single words in any order.
    NAME_WORDS = auto()
    TERM_WORDS_PRESENT = auto()
    TERM_WORDS_FIRST = auto()  # in the first sentence
    NAME_WORDS_OFTEN = auto()
    TERM_WORDS_OFTEN = auto()

    # Cosines to the descriptor. A z is one in standard deviations above ordinary sentences.
    BEST = auto()
    BEST_Z = auto()
    MEAN_Z = auto()
    WHOLE = auto()  # of the document's mean vector
    FIRST_Z = auto()
    TITLE = auto()
    LAST_Z = auto()
    STRONG_SENTENCES = auto()

    # How the closest of the document's known headings relates to the descriptor.
    PREVIOUS_INDEXING = auto()
    PARENT = auto()
    ANCESTOR = auto()
    DESCENDANT = auto()
    SIBLING = auto()
    SHARED_DEPTH = auto()  # how far down the tree they run together
    COVERS_NAME = auto()  # the share of the descriptor's name that the heading has
    WITHIN_NAME = auto()  # and the other way round

    # The document alone.
    HAS_HEADINGS = auto()
    HAS_TITLE = auto()
    SENTENCES = auto()
    ORDINARY = auto()  # its likeness to the mean document

    # The descriptor alone. Chemicals are indexed quite differently from techniques, say.
    NAME_LENGTH = auto()
    NAME_RARITY = auto()
    HAS_PREVIOUS_INDEXING = auto()
    CATEGORY_A = "category_A"
    CATEGORY_B = "category_B"
    CATEGORY_C = "category_C"
    CATEGORY_D = "category_D"
    CATEGORY_E = "category_E"
    CATEGORY_F = "category_F"
    CATEGORY_G = "category_G"
    CATEGORY_H = "category_H"
    CATEGORY_I = "category_I"
    CATEGORY_J = "category_J"
    CATEGORY_K = "category_K"
    CATEGORY_L = "category_L"
    CATEGORY_M = "category_M"
    CATEGORY_N = "category_N"
    CATEGORY_Z = "category_Z"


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


# By the letter that opens a tree number.
CATEGORIES = {f.removeprefix("category_"): f for f in Feature if f.startswith("category_")}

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
