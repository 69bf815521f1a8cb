"""Features from a descriptor's terms, and their single words, in the text."""

import re
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from meshdex.arrays import Floats, Ints
from meshdex.block import Block
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.names import Feature
from meshdex.methods.targets import Targets
from meshdex.text.terms import Lines, Occurrence, TermMatcher, occurs_exactly
from meshdex.text.words import loose_words, word_hash

_ABBREVIATION = re.compile(r"\(([A-Za-z]?[A-Z][\w-]{1,8}?)s?[);,]")
_COMMON_WORD = 0.08
_SIEVE = 1 << 16
_COUNTS = (Feature.MENTIONS, Feature.SENTENCES_MATCHED, Feature.TERMS_MATCHED, Feature.ABBREVIATED)
_MATCH_FEATURES = (
    Feature.MATCHED,
    Feature.EXACT,
    Feature.NAME_MATCHED,
    Feature.IN_TITLE,
    Feature.IN_OPENING,
    Feature.IN_CLOSING,
    Feature.IN_METHODS,
    Feature.EARLINESS,
    Feature.TERM_WORDS,
    Feature.TERM_RARITY,
    Feature.TERM_LIKE_NAME,
    Feature.ONLY_ACRONYM,
    Feature.STANDS_ALONE,
    *_COUNTS,
)


class _TermFacts(NamedTuple):
    words: int
    rarity: float
    like_name: float


@dataclass(frozen=True)
class Matches:
    """Features by document and descriptor, and the sentence and term that best show a match."""

    features: dict[Feature, Floats]
    sentence: Ints
    term: Ints
    lines: Lines


class LexicalFeatures:
    def __init__(self, targets: Targets, background: Background) -> None:
        self._matcher = TermMatcher(targets.terms_by_descriptor, loose=True)
        self._background = background
        words = [set(loose_words(term).split()) - {","} for term in targets.terms]
        rarities = [{word: background.rarity(word) for word in sorted(own)} for own in words]
        sizes = np.array([len(terms) for terms in targets.terms_by_descriptor])
        # Among all the terms, where each descriptor's own start. Its name comes first.
        self._name_rows = np.cumsum(sizes) - sizes
        self._term_facts = [
            _TermFacts(
                words=min(len(own), 5),
                rarity=sum(own.values()),
                like_name=len(own.keys() & words[self._name_rows[term.owner]]) / max(len(own), 1),
            )
            for term, own in zip(self._matcher.terms, rarities, strict=True)
        ]
        telling = sorted(
            {w for own in rarities for w, r in own.items() if r > _COMMON_WORD}, key=word_hash
        )
        self._word_hashes = np.array(list(map(word_hash, telling)), dtype=np.int64)
        self._may_be_word = np.zeros(_SIEVE, dtype=bool)
        self._may_be_word[self._word_hashes % _SIEVE] = True
        self._term_shares = _shares(rarities, telling)
        self._sizes = sizes
        names = [self._term_facts[name] for name in self._name_rows]
        self._name_features = {
            Feature.NAME_LENGTH: np.array([[name.words for name in names]], np.float32),
            Feature.NAME_RARITY: np.array([[name.rarity for name in names]], np.float32),
        }

    def of(self, block: Block) -> Matches:
        lines = self._matcher.lines(block)
        by_pair: dict[tuple[int, int], list[Occurrence]] = {}
        owners = block.owners.tolist()
        for found in self._matcher.find(lines):
            by_pair.setdefault((owners[found.sentence], found.term.owner), []).append(found)

        shape = (len(block), len(self._name_rows))
        table = np.zeros((len(_MATCH_FEATURES), *shape), dtype=np.float32)
        sentence, term = np.full(shape, -1), np.full(shape, -1)
        for (document, descriptor), found_here in by_pair.items():
            shown, values = self._describe(block, lines, document, found_here)
            table[:, document, descriptor] = [values[name] for name in _MATCH_FEATURES]
            sentence[document, descriptor] = shown.sentence - block.starts[document]
            term[document, descriptor] = shown.term.number
        features = dict(zip(_MATCH_FEATURES, table, strict=True))
        features |= {name: np.log1p(features[name]) for name in _COUNTS}
        return Matches(features | self._word_features(block, lines), sentence, term, lines)

    def _describe(
        self, block: Block, lines: Lines, document: int, found: list[Occurrence]
    ) -> tuple[Occurrence, dict[Feature, float]]:
        """The occurrence to show, and the values of _MATCH_FEATURES."""
        entry, first = block.entries[document], int(block.starts[document])
        exact = next(
            (o for o in found if occurs_exactly(o.term.text, entry.sentences[o.sentence - first])),
            None,
        )
        shown = exact or found[0]
        positions = sorted({o.sentence - first for o in found})
        has_title = entry.has_title
        terms = {o.term.number: o.term for o in found}
        facts = [self._term_facts[number] for number in terms]
        return shown, {
            Feature.MATCHED: True,
            Feature.EXACT: exact is not None,
            Feature.NAME_MATCHED: any(term.is_name for term in terms.values()),
            Feature.IN_TITLE: has_title and positions[0] == 0,
            Feature.IN_OPENING: (1 if has_title else 0) in positions,
            Feature.IN_CLOSING: positions[-1] >= len(entry.spans) - 2,
            Feature.IN_METHODS: any("METHOD" in entry.spans[p].section for p in positions),
            Feature.EARLINESS: 1 - positions[0] / len(entry.spans),
            Feature.TERM_WORDS: max(fact.words for fact in facts),
            Feature.TERM_RARITY: max(fact.rarity for fact in facts),
            Feature.TERM_LIKE_NAME: max(fact.like_name for fact in facts),
            Feature.ONLY_ACRONYM: all(term.acronyms == (term.text,) for term in terms.values()),
            Feature.STANDS_ALONE: 1 - min(self._neighbours_rarity(lines, o) for o in found[:4]),
            Feature.MENTIONS: len({o.end for o in found}),
            Feature.SENTENCES_MATCHED: len(positions),
            Feature.TERMS_MATCHED: len(terms),
            Feature.ABBREVIATED: _abbreviation_uses(lines, found, entry.document.abstract),
        }

    def _neighbours_rarity(self, lines: Lines, found: Occurrence) -> float:
        """A rare word next to a term often makes it part of a longer term for something else."""
        before = lines.text[max(0, found.start - 30) : found.start].rpartition(" ")[2]
        after = lines.text[found.end : found.end + 30].partition(" ")[0]
        return max(self._background.rarity(w) if w.isalnum() else 0.0 for w in (before, after))

    def _word_features(self, block: Block, lines: Lines) -> dict[Feature, Floats]:
        """How much of a term's words is there, in any order, with rare words counting more."""
        hashes, sentence = lines.hashed
        places = np.flatnonzero(self._may_be_word[hashes & (_SIEVE - 1)])
        word = np.searchsorted(self._word_hashes, hashes[places]).clip(
            max=len(self._word_hashes) - 1
        )
        known = self._word_hashes[word] == hashes[places]
        word, sentence = word[known], sentence[places[known]]
        shape = (len(block), len(self._word_hashes))
        document = block.owners[sentence]
        counts = sparse.csr_array((np.ones(len(word), np.float32), (document, word)), shape)
        opening = sentence == block.starts[document]
        in_first = sparse.csr_array((opening.astype(np.float32), (document, word)), shape)
        # A row per term, since picking rows is far faster than picking columns.
        anywhere, first, often = (
            self._term_shares @ matrix.T.toarray(order="C")
            for matrix in (counts.sign(), in_first.sign(), counts.log1p())
        )
        return {
            Feature.NAME_WORDS: anywhere[self._name_rows].T,
            Feature.TERM_WORDS_PRESENT: self._best_term(anywhere),
            Feature.TERM_WORDS_FIRST: self._best_term(first),
            Feature.NAME_WORDS_OFTEN: often[self._name_rows].T,
            Feature.TERM_WORDS_OFTEN: self._best_term(often),
            **self._name_features,
        }

    def _best_term(self, by_term: Floats) -> Floats:
        best: Floats = by_term[self._name_rows]
        for position in range(1, self._sizes.max()):
            more = np.flatnonzero(self._sizes > position)
            best[more] = np.maximum(best[more], by_term[self._name_rows[more] + position])
        return best.T


def _shares(rarities: list[dict[str, float]], words: list[str]) -> sparse.csr_array:
    """Each word's share of each term, a row per term."""
    column_of = {word: column for column, word in enumerate(words)}
    shares = sparse.lil_array((len(rarities), len(words)), dtype=np.float32)
    for row, own in enumerate(rarities):
        telling = {word: rarity for word, rarity in own.items() if word in column_of}
        for word, rarity in telling.items():
            shares[row, column_of[word]] = rarity / sum(telling.values())
    return sparse.csr_array(shares)


def _abbreviation_uses(lines: Lines, found: list[Occurrence], abstract: str) -> int:
    """After "peripheral arterial disease (PAD)", each "PAD" is a mention too."""
    for occurrence in found[:3]:
        for defined in _ABBREVIATION.findall(lines.sentence(occurrence.sentence)):
            if lines.text.startswith(f"{loose_words(defined)} ", occurrence.end):
                return abstract.count(defined)
    return 0
