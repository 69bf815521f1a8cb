import pytest
from hypothesis import given
from hypothesis import strategies as st

from meshdex import Document
from meshdex.block import sentence_texts
from meshdex.text import sentences
from meshdex.text.sentences import SentenceSplitter

splitter = SentenceSplitter()


def split(abstract, title=""):
    document = Document("1", title, abstract)
    spans = splitter.split(document)
    return list(zip(sentence_texts(document, spans), (s.section for s in spans), strict=True))


@pytest.mark.parametrize(
    "marked",
    [
        "As shown by Lind et al. in sailors, fruit helps. |It was confirmed.",
        "This was shown by Lind et al. (1753) at sea.",
        "It was first shown by Lind et al. |We repeated it.",
        "We grew Bacillus sp. KT7 and Xanthomonas campestris pv. vesicatoria. |Both died.",
        "Rats got 5 mg i.v. twice, or 5 mg i.p. Morphine once. |None died.",
        "The drug was given i.v. |The rats slept.",
        "Growth of E. coli and of S. Typhimurium fell (p < 0.05). |Yeast was spared.",
        "Weight was 3.1 +/- 0.4 kg. |Length was 50 +/- 2 cm (p < 0. 05).",
        "The drug blocks NF-kappa B. |Expression of IL-6 then falls.",
        "They lacked vitamin D. |Supplements helped.",
        "It was described by J. A. Smith and John F. Brown.",
        "Levels rose. |mRNA fell. |p53 was stable. |β-catenin was lost.",
        "We compared drug vs. Placebo, e.g. Aspirin (see Fig. 2). |42 patients took part.",
        "Is it safe? |Nobody knows! |Trials are needed.",
        'They called it "hard." |Nurses agreed.',
        "It is common in disease (AD).|Twenty-eight adults had p.Val112Glu.",
        "1. Cells were washed. |2. They were counted.",
        "It has been reported (J. Biol. Chem. 12, 3. Part two) before. |We disagree.",
        "It was approved by the U.S. Food and Drug Administration.",
    ],
)
def test_boundaries(marked):
    expected = [sentence.strip() for sentence in marked.split("|")]
    assert [text for text, _ in split(marked.replace("|", ""))] == expected


def test_glued_headings_start_sections_and_are_left_out():
    text = "AIM: We studied the ovary.METHODS: Forty rats. All fed.MAIN OUTCOME MEASURES: Weight."
    assert split(text) == [
        ("We studied the ovary.", "AIM"),
        ("Forty rats.", "METHODS"),
        ("All fed.", "METHODS"),
        ("Weight.", "MAIN OUTCOME MEASURES"),
    ]


def test_any_label_on_its_own_line_is_a_section():
    text = "WHY THIS MATTERS: Rats nap\nMETHODS: We watched. Conclusions: They do."
    assert split(text) == [
        ("Rats nap", "WHY THIS MATTERS"),
        ("We watched.", "METHODS"),
        ("They do.", "CONCLUSIONS"),
    ]


def test_an_acronym_before_a_colon_is_no_heading():
    assert split("HIV: a review. PCR: a method.") == [
        ("HIV: a review.", ""),
        ("PCR: a method.", ""),
    ]


def test_the_title_is_one_sentence_with_or_without_a_stop():
    assert split("It works.", "Does it work? A trial") == [
        ("Does it work? A trial", "TITLE"),
        ("It works.", ""),
    ]


@given(st.text('aB1 .?()\n:"', min_size=1, max_size=60).filter(str.strip))
def test_sentences_are_in_order_and_lose_no_lower_case_letter(abstract):
    spans = splitter.split(Document("1", "", abstract))
    edges = [edge for span in spans for edge in span[:2]]
    assert spans
    assert edges == sorted(edges)
    assert sum(abstract[s.start : s.end].count("a") for s in spans) == abstract.count("a")


PIECES = [
    *"..?!()[]\"'  \n\xa0,;",
    " ",
    "e.g.",
    "al.",
    "i.v.",
    "Ph.D.",
    "E",
    "0",
    "5",
    "We",
    "rats",
]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_reading_only_near_the_stops_finds_what_reading_everything_does(text):
    words = [(t.idx, t.text) for t in splitter._tokenizer(text) if not t.text.isspace()]
    stops = (position for position, (_, word) in enumerate(words) if word[-1] in ".?!")
    ends = [end for position in stops if (end := sentences._end_at(text, words, position))]
    assert splitter._boundaries(text) == ends
