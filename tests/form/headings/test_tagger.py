from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.errors import BedsideError
from bedside.form.headings import Tagger
from bedside.form.headings.features import MODEL_FOLDER
from bedside.form.headings.labels import LABELS, label_named
from bedside.form.headings.tagger import ward_weights
from bedside.form.headings.tokens import MAX_SENTENCE_TOKENS, sentences, tokenize
from bedside.language.ward_words import WardWords, make_entry
from bedside.settings import Settings
from bedside.training.form.validation import tag_live

HANDOVER = (
    "Bed 31, Zelda Quimby, 77 years old under Dr. Xanthos, came in with pancreatitis. "
    "She has a history of gallstones. She is allergic to erythromycin. She is on a low fat diet. "
    "She walks with a frame. She is for an ultrasound tomorrow. Please repeat her lipase."
)


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return Tagger.load(Settings(data=tmp_path_factory.mktemp("ward")))


def words_under(tagger, name, text, before=""):
    headings = tagger.tag(text, before=before)
    return " ".join(text[one.start : one.end] for one in headings if one.label == label_named(name))


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("bed", "Bed 31"),
        ("given", "Zelda"),
        ("last", "Quimby"),
        ("age", "77 years old"),
        ("dr", "Dr. Xanthos"),
        ("reason", "pancreatitis"),
        ("history", "gallstones"),
        ("allergy", "erythromycin"),
        ("diet", "low fat diet"),
        ("adl", "walks with a frame"),
        ("appt", "ultrasound"),
        ("day", "tomorrow"),
        ("task", "repeat her lipase"),
    ],
)
def test_words_land_under_their_heading_with_or_without_capitals_and_punctuation(tagger, name, words):
    def bare(text):
        return text.lower().replace(",", "").replace(".", "")

    assert words in words_under(tagger, name, HANDOVER)
    assert bare(words) in words_under(tagger, name, bare(HANDOVER))


def test_numbers_may_be_words(tagger):
    text = "Bed nineteen, Olaf Brandvold, seventy-seven years old."
    assert words_under(tagger, "bed", text) == "Bed nineteen"
    assert words_under(tagger, "age", text) == "seventy-seven years old"


def test_what_was_said_before_decides_the_heading(tagger):
    assert words_under(tagger, "reason", "gallstones.", before="He came in with") == "gallstones"
    assert words_under(tagger, "history", "gallstones.", before="He has a history of") == "gallstones"


def test_sentence_by_sentence_equals_all_at_once(tagger):
    text = " ".join([HANDOVER] * 8)
    assert list(tag_live(tagger, text)) == [(one.start, one.end, one.label) for one in tagger.tag(text)]


def test_threads_get_their_own_results(tagger):
    texts = [HANDOVER.replace("Quimby", "Q" + "u" * length) for length in range(1, 40)]
    alone = Tagger.load(Settings(data=MODEL_FOLDER / "no ward"))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.tag, texts)) == list(map(alone.tag, texts))


@given(st.lists(st.sampled_from(HANDOVER.split()) | st.text(st.characters(), max_size=5)).map(" ".join))
def test_headings_are_in_order_and_inside_any_text(tagger, text):
    headings = tagger.tag(text, before=text)
    assert all(0 <= one.start < one.end <= len(text) and one.label in LABELS for one in headings)
    assert all(one.end <= other.start for one, other in pairwise(headings))


def test_offsets_count_code_points(tagger):
    assert words_under(tagger, "reason", "🙂 \ud800\r\nRenée came in with pneumonia.") == "pneumonia"


def test_a_drug_that_the_ward_added_is_a_medicine(tmp_path):
    settings, text = Settings(data=tmp_path), "He is on quorvex."
    WardWords(tmp_path).add([make_entry("quorvex", "drug", "", "")])
    assert words_under(Tagger.load(settings), "med", text) == "quorvex"


@pytest.mark.parametrize("content", [b"", b"not weights", b"PK\x03\x04 cut short"])
def test_damaged_ward_weights_are_refused_by_name(tmp_path, content):
    path = ward_weights(Settings(data=tmp_path))
    path.parent.mkdir(parents=True)
    path.write_bytes(content)
    with pytest.raises(BedsideError, match=r"Cannot read .*weights\.npz"):
        Tagger.load(Settings(data=tmp_path))


def test_weights_of_another_version_are_refused(tmp_path):
    path = ward_weights(Settings(data=tmp_path))
    path.parent.mkdir(parents=True)
    np.savez(path, format=0)
    with pytest.raises(BedsideError, match="another version"):
        Tagger.load(Settings(data=tmp_path))


def test_the_packaged_model_is_under_five_megabytes():
    assert sum(path.stat().st_size for path in MODEL_FOLDER.rglob("*.*")) < 5_000_000


def test_a_missing_space_still_ends_a_sentence_but_a_title_or_decimal_point_does_not():
    words = [token.text for token in tokenize("Dr. Wu's happy.temp 37.5,self-caring.")]
    assert [words[sentence] for sentence in sentences(words)] == [
        ["Dr.", "Wu", "'s", "happy", "."],
        ["temp", "37.5", ",", "self-caring", "."],
    ]


def test_speech_with_no_full_stop_is_cut_into_bounded_sentences():
    lengths = [sentence.stop - sentence.start for sentence in sentences(["and"] * 250)]
    assert lengths == [MAX_SENTENCE_TOKENS, MAX_SENTENCE_TOKENS, 50]
