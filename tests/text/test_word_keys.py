from hypothesis import given
from hypothesis import strategies as st

from meshdex.text.word_keys import word_keys


@given(st.lists(st.text("ab1é痛\n", max_size=5) | st.text("ab", max_size=16), max_size=30))
def test_words_have_the_same_key_exactly_if_they_are_the_same(words):
    keys = word_keys(" " + "".join(f"{word} " for word in words)).tolist()
    assert keys == [word_keys(f" {word} ")[0] for word in words]
    assert len(set(keys)) == len(set(words))
