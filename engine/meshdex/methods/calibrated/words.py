"""Features from the single words of a descriptor's terms, wherever they stand in the text."""

from typing import Any

import numpy as np
from scipy import sparse

from meshdex.arrays import Bools, Floats, Ints, ranges
from meshdex.methods.calibrated.background import Background
from meshdex.methods.calibrated.names import Feature
from meshdex.methods.targets import Targets
from meshdex.text.terms import Lines, natural_order
from meshdex.text.word_keys import word_keys
from meshdex.text.words import loose_words

_COMMON_WORD = 0.08
_SIEVE_BITS = 18
(_LINE_END,) = word_keys(" \n ")
_SHORTEST_INITIALS = 3


class TermWords:
    """The telling words of the targets' terms. The rarer a word, the larger its share of a term."""

    def __init__(self, targets: Targets, background: Background) -> None:
        rarities = [
            {
                word: background.rarity(word)
                for word in sorted(set(loose_words(term).split()) - {","})
            }
            for term in targets.terms
        ]
        telling = [{w: r for w, r in own.items() if r > _COMMON_WORD} for own in rarities]
        initials = [
            dict.fromkeys(set(map(_initials, terms)) - {""}, 1.0)
            for terms in targets.terms_by_descriptor
        ]
        # An empty word keeps the arrays from being empty. No text has one that counts.
        spelled = sorted({word for own in (*telling, *initials) for word in own} | {""})
        keys = word_keys(f" {' '.join(spelled)} ")
        self.keys, first, columns = np.unique(keys, return_index=True, return_inverse=True)
        self._column_of = dict(zip(spelled, columns.tolist(), strict=True))
        self.may_be_word = np.zeros(1 << _SIEVE_BITS, dtype=bool)
        self.may_be_word[self.keys >> (63 - _SIEVE_BITS)] = True
        # A row per term, and a column per key.
        self.shares = self._matrix(
            [{word: r / sum(own.values()) for word, r in own.items()} for own in telling]
        )
        self.shares_by_word = self.shares.T.tocsr()
        self.initials = self._matrix(initials)
        self.rarities = np.array([background.rarity(spelled[i]) for i in first], dtype=np.float32)
        self.terms = np.array([len(terms) for terms in targets.terms_by_descriptor])
        # Among all the terms, where each descriptor's own start. Its name comes first.
        self.names = np.cumsum(self.terms) - self.terms
        self.owners = np.repeat(np.arange(len(targets)), self.terms)
        self.name_lengths = np.array([min(len(rarities[name]), 5) for name in self.names])
        self.name_rarities = np.array([sum(rarities[name].values()) for name in self.names])

    def _matrix(self, rows: list[dict[str, float]]) -> Any:
        columns = np.array([self._column_of[word] for own in rows for word in own], dtype=np.int64)
        values = np.array([value for own in rows for value in own.values()], dtype=np.float32)
        ends = np.cumsum([0, *map(len, rows)])
        return sparse.csr_array((values, columns, ends), (len(rows), len(self.keys)))


class WordsFound:
    """Where those words are in one block."""

    def __init__(self, words: TermWords, lines: Lines) -> None:
        self._words, block = words, lines.block
        keys = word_keys(lines.text)
        places = np.flatnonzero(words.may_be_word[keys >> (63 - _SIEVE_BITS)])
        word = np.searchsorted(words.keys, keys[places]).clip(max=len(words.keys) - 1)
        known = words.keys[word] == keys[places]
        word, sentence = word[known], np.flatnonzero(keys == _LINE_END).searchsorted(places[known])
        document = block.owners[sentence]
        shape = (len(block), len(words.keys))
        self._present = sparse.csr_array((np.ones(len(word), np.float32), (document, word)), shape)
        self._counts = self._present.toarray()
        self._present.data[:] = 1
        # A bit for each sentence that has the word. Those past the 32nd share the last.
        self._sentences = np.zeros(shape, dtype=np.uint32)
        bits = 1 << (sentence - block.starts[document]).clip(max=31)
        np.bitwise_or.at(self._sentences, (document, word), bits.astype(np.uint32))

    def covering(self, share: float) -> Bools:
        """By document and descriptor: whether this much of one term's words is there."""
        by_term = (self._present @ self._words.shares_by_word).tocoo()
        enough = by_term.data >= share
        found = np.zeros((by_term.shape[0], len(self._words.terms)), dtype=bool)
        found[by_term.row[enough], self._words.owners[by_term.col[enough]]] = True
        return found

    def of(self, document: Ints, descriptor: Ints, sentence: Ints) -> dict[Feature, Floats]:
        """For these pairs. `sentence` is the position of the one that each is shown with."""
        words = self._words
        # First an item for each term of each pair, and then one for each word of those.
        term, names = ranges(words.names[descriptor], words.terms[descriptor])
        pair = np.repeat(np.arange(len(document)), words.terms[descriptor])
        lengths = np.diff(words.shares.indptr)[term]
        cells, _ = ranges(words.shares.indptr[term], lengths)
        item = np.repeat(np.arange(len(term)), lengths)
        word, share, pair = words.shares.indices[cells], words.shares.data[cells], pair[item]
        counts, bits = self._counts[document[pair], word], self._sentences[document[pair], word]

        def by_term(values: Any) -> Floats:
            return np.asarray(np.bincount(item, share * values, len(term)))

        def highest(values: Any) -> Floats:
            result = np.zeros(len(document), dtype=np.float32)
            np.maximum.at(result, pair, values)
            return result

        present, often = by_term(counts > 0), by_term(np.log1p(counts))
        fewest = np.where(lengths > 0, np.float32(1000), np.float32(0))
        np.minimum.at(fewest, item, counts)
        together = by_term(bits >> sentence.clip(max=31)[pair] & 1)
        rarity, in_name = words.rarities[word], item == names[pair]
        return {
            Feature.NAME_WORDS: present[names],
            Feature.TERM_WORDS_PRESENT: np.maximum.reduceat(present, names),
            Feature.TERM_WORDS_FIRST: np.maximum.reduceat(by_term(bits & 1), names),
            Feature.NAME_WORDS_OFTEN: often[names],
            Feature.TERM_WORDS_OFTEN: np.maximum.reduceat(often, names),
            Feature.TERM_WORDS_TOGETHER: np.maximum.reduceat(together, names),
            Feature.TERM_WORDS_EVEN: np.log1p(np.maximum.reduceat(fewest, names)),
            Feature.RAREST_PRESENT: highest(rarity * (counts > 0)),
            Feature.RAREST_MISSING: highest(rarity * (in_name & (counts == 0))),
            Feature.INITIALS: np.log1p(self._uses_of_initials(document, descriptor)),
            Feature.NAME_LENGTH: words.name_lengths[descriptor],
            Feature.NAME_RARITY: words.name_rarities[descriptor],
        }

    def _uses_of_initials(self, document: Ints, descriptor: Ints) -> Floats:
        initials = self._words.initials
        lengths = np.diff(initials.indptr)[descriptor]
        word = initials.indices[ranges(initials.indptr[descriptor], lengths)[0]]
        pair = np.repeat(np.arange(len(document)), lengths)
        uses = self._counts[document[pair], word] * self._words.rarities[word]
        return np.asarray(np.bincount(pair, uses, len(document)))


def _initials(term: str) -> str:
    """As a word of the text would be reduced: "pad" for "Peripheral Arterial Disease"."""
    words = natural_order(term).replace("-", " ").split()
    letters = "".join(word[0] for word in words if word[0].isalpha() and not word.islower())
    return loose_words(letters) if len(letters) >= _SHORTEST_INITIALS else ""
