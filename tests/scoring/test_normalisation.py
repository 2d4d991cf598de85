import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.scoring.clinical_spelling import clinical
from bedside.scoring.normalisation import basic


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Slept well.She’s “OK” — (no pain)!", "slept well shes ok no pain"),
        ("Temp 37.5, BP 120/80; BE -2. Give .5", "temp 37.5 bp 120/80 be -2 give .5"),
        ("ÉCHO ＣＴ 1½ 10⁹", "écho ct 1½ 10⁹"),
        ("血压正常，体温,37.5。", "血压正常体温37.5"),
        ("إِبرة، مستشفى", "ابره مستشفي"),
    ],
)
def test_basic_drops_case_and_punctuation_but_changes_no_number(text, expected):
    assert basic(text) == expected


@pytest.mark.parametrize(
    "spellings",
    [
        ["Dr. Okafor", "doctor Okafor"],
        ["120/80", "one twenty over eighty", "120 on 80", "a hundred and twenty over 80"],
        ["I.V. fluids", "IV fluids", "I V fluids", "i v fluids", "I. V. fluids"],
        ["a CT scan", "a C T scan", "a c t scan"],
        ["anaemia and oedema", "anemia & edema"],
        ["2.5mg", "two point five milligrams", "2.50 mgs", "2½ mg"],
        [".5 mcg", "0.5 µg", "nought point five micrograms"],
        ["2L/min", "two litres a minute", "2 liters per minute", "2 lpm"],
        ["5 mg/5 mL", "five milligrams per five mils"],
        ["98%", "ninety-eight per cent"],
        ["48yo", "48 y/o", "forty-eight-year-old", "48 yrs old"],
        ["at 8:00 a.m.", "at eight AM", "at 8am"],
        ["at 14:30", "at fourteen thirty", "at 1430"],
        ["3/10", "three out of ten"],
        ["1-2 tabs", "one to two tabs"],
        ["the 21st", "the twenty-first"],
        ["vitamin B12", "vitamin B twelve"],
        ["<5", "less than five"],
        ["1,000 units", "one thousand units", "1000 U"],
        ["bed 3, 41 years", "bed three forty one years"],
    ],
)
def test_clinical_equates_spellings_of_the_same_words(spellings):
    assert len({clinical(spelling) for spelling in spellings}) == 1


@pytest.mark.parametrize(
    "texts",
    [
        ["bed 3, 41 years", "bed 341 years", "bed 3.41 years", "bed 34, 1 years"],
        ["three, forty one", "341"],
        ["2.5 mg", "25 mg", "2, 5 mg", "2-5 mg", "2/5 mg", "2.5 mcg", "2.5 g", "2.05 mg", "0.25 mg"],
        [".5", "5", "50", "-5", "<5", ">5", "5%", "5th"],
        ["1:20", "120", "1.20", "1 20"],
        ["1½", "11/2", "15"],
        ["00:30", "30"],
        ["bed 20, 1st dose", "bed 21st dose"],
        ["10⁹", "109"],
        ["fifteen", "fifty"],
        ["8 am", "8 pm"],
        ["hypokalaemia", "hyperkalaemia", "hypocalcaemia"],
        ["ileum", "ilium"],
    ],
)
def test_clinical_never_equates_different_values(texts):
    assert len({clinical(text) for text in texts}) == len(texts)


@given(st.lists(st.integers(0, 9999), min_size=1, max_size=4), st.sampled_from([", ", " ", ". ", "; "]))
def test_numbers_in_a_row_stay_apart(numbers, separator):
    assert clinical(separator.join(map(str, numbers))).split() == list(map(str, numbers))


@given(st.text("abx .,/-:1205½%'\n") | st.text())
def test_any_text_becomes_words_with_one_space_between(text):
    for normalise in (basic, clinical):
        assert normalise(text) == " ".join(normalise(text).split())
