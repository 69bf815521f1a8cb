"""Every feature of the calibrated scorer.

Fit files record these names, so neither a name nor its meaning may change.
"""

from enum import StrEnum, auto


class Feature(StrEnum):
    """What the scorer knows of a document and a descriptor."""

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
    NESTED = auto()  # inside a longer term of another descriptor, where it counts for nothing else
    NEGATED = auto()  # the share of mentions just after "non", "without" or the like
    LISTED = auto()  # the share of mentions that are an item of a list
    IN_SEARCH_STRATEGY = auto()
    IN_AIM = auto()  # a sentence in which the authors say what they did or found
    MENTION_SHARE = auto()  # of the sentences
    CAPITALISED = auto()  # a word of the term has a capital in mid-sentence, as a genus does

    # How much of the name, or of the best term, is there as single words in any order.
    NAME_WORDS = auto()
    TERM_WORDS_PRESENT = auto()
    TERM_WORDS_FIRST = auto()  # in the first sentence
    NAME_WORDS_OFTEN = auto()
    TERM_WORDS_OFTEN = auto()
    TERM_WORDS_TOGETHER = auto()  # in one sentence
    TERM_WORDS_EVEN = auto()  # how often the least frequent word of the best term is there
    RAREST_PRESENT = auto()  # among the words of all the terms
    RAREST_MISSING = auto()  # among the words of the name
    INITIALS = auto()  # the uses of a term's initials as a word

    # Cosines to the descriptor. A z is one in standard deviations above ordinary sentences. These
    # are by the index's encoder. With STATIC before it, each name is the same by mesh-static.
    BEST = auto()
    BEST_Z = auto()
    MEAN_Z = auto()
    WHOLE = auto()  # of the document's mean vector
    FIRST_Z = auto()
    TITLE = auto()
    LAST_Z = auto()
    STRONG_SENTENCES = auto()
    ORDINARY = auto()  # the document's likeness to the mean document
    USUAL_COSINE = auto()  # of the descriptor to ordinary sentences
    COSINE_SPREAD = auto()

    # Further cosines by mesh-static. A margin is the descriptor's less its best relative's.
    SCOPE_NOTE = auto()
    CONTEXT = auto()  # of the document to the descriptor's parents and previous indexing
    PARENT_MARGIN = auto()
    CHILD_MARGIN = auto()
    SIBLING_MARGIN = auto()
    SENTENCE_PARENT_MARGIN = auto()  # the same three, in the most similar sentence
    SENTENCE_CHILD_MARGIN = auto()
    SENTENCE_SIBLING_MARGIN = auto()
    NEAREST_HEADING = auto()
    SECOND_HEADING = auto()
    ALL_HEADINGS = auto()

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
    HEADINGS = auto()  # how many, the descriptor itself aside
    YEAR = auto()  # indexing has changed, and is now mostly automatic
    HAS_TITLE = auto()
    SENTENCES = auto()

    # The descriptor alone. Chemicals are indexed quite differently from techniques, say.
    NAME_LENGTH = auto()
    NAME_RARITY = auto()
    HAS_PREVIOUS_INDEXING = auto()
    HAS_SCOPE_NOTE = auto()
    TERMS = auto()
    DEPTH = auto()
    PARENTS = auto()
    CHILDREN = auto()
    SIBLINGS = auto()
    PARENT_RARITY = auto()  # as a heading
    SIBLING_RARITY = auto()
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


STATIC = "static_"

# By the letter that opens a tree number.
CATEGORIES = {f.removeprefix("category_"): f for f in Feature if f.startswith("category_")}
