import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.language.phrases import word_list
from bedside.transcript import Word
from tests.language.speaking import Opinion


def heard_with(text, confidence):
    offsets = [text.index(word) for word in text.split()]
    return [Word(word, offset, 0, 1, confidence) for word, offset in zip(text.split(), offsets, strict=True)]


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("lever thigh rocks in", "levothyroxine"),
        ("She takes met form in at night.", "She takes metformin at night."),
        ("He is on a ten a lol and war far in.", "He is on atenolol and warfarin."),
        ("Metaprolol was withheld.", "Metoprolol was withheld."),
        ("Given Klexane at six.", "Given Clexane at six."),
        ("on hydro cortisone", "on hydrocortisone"),
        ("a plural effusion and new monia", "a pleural effusion and pneumonia"),
        ("history of a trial fibrillation", "history of atrial fibrillation"),
        ("Abs are stable on oral abs.", "Obs are stable on oral abs."),
        ("She is a febrile today.", "She is afebrile today."),
        ("known sarcoydosis", "known sarcoidosis"),
    ],
)
def test_misheard_terms_are_mended(written, heard, expected):
    assert written(heard) == expected


def test_a_term_off_the_wards_list_is_mended(written):
    assert written("He has feochromocytoma.") == "He has pheochromocytoma."
    assert written("She takes pentamadine.") == "She takes pentamidine."


@pytest.mark.parametrize(
    "text",
    [
        "The war in the far east met formal opposition.",
        "The odds are good that the ambulance will come.",
        "She manages from day to day.",
        "The fontanelle is flat, with papules by the meatus.",
        "A hepatorenal cause was thought of after an unwitnessed fall.",
        "She has a brown tumour of the jaw.",
    ],
)
def test_correct_text_is_unchanged(written, text):
    assert written(text) == text


def test_read_literature_has_no_word_mended(corrector, evaluation_data):
    texts = [path.read_text("utf-8") for path in (evaluation_data / "librispeech").glob("*.txt")]
    edits = [edit for text in texts for edit in corrector.correct(text.lower()).edits]
    assert len(texts) > 10
    assert [edit for edit in edits if edit.kind in ("drug", "term", "punctuation", "letters")] == []


def test_real_recogniser_output_is_improved_far_more_often_than_worsened(written, evaluation_data):
    from bedside.scoring.options import Options
    from bedside.scoring.scores import score_pairs

    lines = (evaluation_data / "afrispeech" / "clinical-dev.jsonl").read_text("utf-8").splitlines()
    rows = [json.loads(line) for line in lines]
    before, after = (
        score_pairs(
            [(row["reference"], change(row["text"])) for row in rows], Options("clinical")
        ).error_counts
        for change in (str, written)
    )
    assert (after < before).sum() >= max(0.05 * len(rows), 8 * (after > before).sum())


def test_close_candidates_are_offered_and_the_word_is_left(corrector):
    correction = corrector.correct("She has hypocalemia.")
    (check,) = correction.checks
    assert correction.text[check.start : check.end] == "hypocalemia"
    assert set(check.choices) == {"hypokalaemia", "hypocalcaemia"}


def test_a_number_that_may_end_a_drugs_name_joins_no_dose(corrector):
    correction = corrector.correct("gave lay six forty milligrams")
    assert correction.text == "gave lay six forty milligrams"
    assert correction.checks[0].choices == ("Lasix",)


def test_a_real_word_is_mended_only_if_the_audio_agrees(written):
    heard = "she has a new canola in her arm for pain"
    assert written(heard) == heard
    assert written(heard, judge=Opinion(0.5)) == "she has a new cannula in her arm for pain"
    assert written(heard, judge=Opinion(15)) == heard
    assert written(heard, judge=Opinion(0.5), words=heard_with(heard, 0.99)) == heard


def test_a_drug_that_the_audio_denies_is_only_offered(corrector):
    judge = Opinion(30)
    correction = corrector.correct("on metaprolol and warfrin", judge=judge)
    assert correction.text == "on metaprolol and warfrin"
    assert [check.choices for check in correction.checks] == [("metoprolol",), ("warfarin",)]
    assert len(judge.questions) == 1


def test_the_judge_is_not_asked_about_plain_confident_speech(corrector):
    judge = Opinion(0)
    corrector.correct("She slept well", judge=judge, words=heard_with("She slept well", 0.99))
    assert judge.questions == []


def test_the_audio_settles_abbreviations_and_beds(written):
    assert written("history of CKB and anaemia", judge=Opinion(2)) == "history of CKD and anaemia"
    assert written("This is bed too.", judge=Opinion(2)) == "This is bed 2."
    assert written("She stayed in bed too.", judge=Opinion(2)) == "She stayed in bed too."


def test_what_follows_a_short_segment_is_read_but_not_written(written):
    assert written("Her abs") == "Her abs"
    assert written("Her abs", after="are stable on metaprolol") == "Her obs"


def test_a_name_helps_only_the_handover_that_gives_it(written):
    heard = "This is Katherine Okonkwoe, 61 years old."
    assert written(heard, names=["Catherine Okonkwo"]) == "This is Catherine Okonkwo, 61 years old."
    assert written(heard) == heard


def test_a_given_name_takes_the_place_of_no_other_word(written):
    assert written("Mrs Harris has pain.", names=["Paine", "Morris"]) == "Mrs Harris has pain."
    assert written("Lyrica was given.", names=["Erica Lirica"]) == "Lyrica was given."
    assert written("and Warfrin today", names=["Warfrin"]) == "and Warfrin today"


def test_doubtful_numbers_drugs_and_opposites_are_marked(corrector):
    heard = "metoprolol fifteen milligrams for hypertension"
    correction = corrector.correct(heard, words=heard_with(heard, 0.3))
    marked = [
        (correction.text[check.start : check.end], check.kind, check.choices) for check in correction.checks
    ]
    assert marked == [
        ("metoprolol", "drug", ()),
        ("15", "number", ("50",)),
        ("hypertension", "opposite", ("hypotension",)),
    ]
    assert corrector.correct(heard, words=heard_with(heard, 0.95)).checks == ()


@pytest.mark.parametrize(
    ("heard", "choices"),
    [
        ("on hydralazine", ("hydroxyzine",)),
        ("gave two forty milligrams", ("2 × 40",)),
        ("gave two twenty milligram tablets", ("2 × 20", "220")),
        ("heparin 5.000 units", ("5000", "5")),
    ],
)
def test_what_is_easily_mistaken_is_marked_however_well_it_was_heard(corrector, heard, choices):
    assert [check.choices for check in corrector.correct(heard).checks] == [choices]


PIECES = st.sampled_from(
    [
        "\n",
        *word_list(
            "one twenty over point five mg U metaprolol full stop new line comma I V edema Mrs 😀 é 5.0 , ."
        ),
    ]
)


@given(
    st.lists(PIECES).map(" ".join) | st.text(), st.lists(PIECES).map(" ".join), st.lists(PIECES).map(" ".join)
)
def test_undoing_every_edit_gives_back_what_was_heard(corrector, raw, before, after):
    correction = corrector.correct(raw, before=before, after=after, names=[after], judge=Opinion(1))
    text = correction.text
    assert all(0 <= check.start < check.end <= len(text) for check in correction.checks)
    for edit in reversed(correction.edits):
        assert text[edit.start : edit.end] == edit.written != edit.heard
        assert raw.startswith(edit.heard, edit.heard_start)
        text = text[: edit.start] + edit.heard + text[edit.end :]
    assert text == raw
