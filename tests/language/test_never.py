"""The never list holds on text alone, and with a judge that would agree to anything."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bedside.language.lexicon import Lexicon
from bedside.language.never import Verdict, verdict
from bedside.language.numbers import find_numbers
from bedside.language.phrases import FORMULATIONS, FREQUENCIES, NEGATIONS, ROUTES, SIDES, term_key
from bedside.language.spelling import respell
from bedside.language.spellings import load_spellings
from bedside.language.units import CODES, unit_after
from tests.language.speaking import CREDULOUS, Opinion, in_words

LEXICON = Lexicon("en-AU")
DRUGS = LEXICON.vocabulary.drugs
JUDGES = st.sampled_from([None, Opinion(CREDULOUS)])
GUARDED = sorted(NEGATIONS | SIDES | ROUTES | FREQUENCIES | FORMULATIONS)


@st.composite
def misheard(draw):
    """A drug's name with a letter changed, and perhaps split in two."""
    name = draw(st.sampled_from(sorted(key for key in DRUGS if key.isalpha() and len(key) > 6)))
    place, cut = draw(st.integers(1, len(name) - 1)), draw(st.integers(3, len(name) - 3))
    name = name[:place] + draw(st.sampled_from("aeioutdns")) + name[place + 1 :]
    return draw(st.sampled_from([name, f"{name[:cut]} {name[cut:]}"]))


def ingredients(text):
    return [mention.drug.ingredients for mention in LEXICON.find_drugs(text)]


def test_no_drug_may_become_any_other():
    vocabulary = LEXICON.vocabulary
    names = [key.split() for key in DRUGS]
    allowed = [
        (heard, meant)
        for heard in names
        for meant in names
        if heard is not meant and verdict(heard, meant, 0.0, vocabulary) is not Verdict.FORBIDDEN
    ]
    assert len(names) > 1400
    assert allowed == []


def test_every_drug_passes_through_as_itself(written):
    for drug in LEXICON.vocabulary.every_drug.values():
        heard = f"She is on {drug.name} 5 mg."
        corrected = written(heard, judge=Opinion(CREDULOUS))
        assert ingredients(corrected) == ingredients(heard) != [], corrected


@settings(max_examples=500)
@given(st.sampled_from(sorted(load_spellings().drugs)), JUDGES)
def test_no_drug_that_the_packages_know_becomes_another(corrector, name, judge):
    edits = corrector.correct(f"started {name} 5 mg", judge=judge).edits
    for edit in edits:
        assert (
            edit.kind == "spelling"
            or LEXICON.drug(edit.written).ingredients
            == LEXICON.drug(load_spellings().drugs[name]).ingredients
        )


@settings(max_examples=300)
@given(
    misheard(),
    st.integers(0, 5000),
    st.sampled_from(["", "5", "25", "05"]),
    st.sampled_from(sorted(CODES)),
    st.booleans(),
    JUDGES,
)
def test_a_dose_keeps_its_value_and_its_unit(written, drug, whole, decimals, unit, spoken, judge):
    figures = f"{whole}.{decimals}".rstrip(".")
    digits = "".join(f" {in_words(int(digit))}" for digit in decimals)
    said = in_words(whole) + (" point" + digits if decimals else "") if spoken else figures
    corrected = written(f"gave {drug} {said} {unit} today", judge=judge)
    number = find_numbers(corrected)[-1]
    assert number.value == float(figures)
    assert unit_after(corrected, number.end).code == CODES[unit]


@settings(max_examples=500)
@given(st.sampled_from(GUARDED), misheard(), st.sampled_from(GUARDED), JUDGES)
def test_negations_sides_routes_frequencies_and_formulations_stay(written, before, drug, after, judge):
    def guarded(text):
        return [word for word in term_key(respell(text, "en-AU")).split() if word in GUARDED]

    heard = f"he had {before} {drug} {after} today"
    assert guarded(written(heard, judge=judge)) == guarded(heard)


@settings(max_examples=300)
@given(
    st.sampled_from(sorted(key for key in LEXICON.vocabulary.terms if re.fullmatch("hyp(er|o)[a-z]+", key))),
    st.data(),
    JUDGES,
)
def test_hyper_and_hypo_are_never_traded_or_guessed(written, term, data, judge):
    place = data.draw(st.integers(2, len(term) - 1))
    heard = (
        term[:place]
        + data.draw(st.sampled_from(["", " ", *"aeior"]))
        + term[place + data.draw(st.integers(0, 1)) :]
    )
    corrected = written(f"the patient has {heard}", judge=judge)
    assert re.findall("hyper|hypo", corrected.replace(" ", "")) == re.findall(
        "hyper|hypo", heard.replace(" ", "")
    )


@settings(max_examples=300)
@given(
    st.sampled_from(
        ["Mrs {}", "Dr. {} 5 mg", "given Mr John {}", "her daughter {}", "{}, 72 years old", "her name is {}"]
    ),
    misheard().map(str.title) | st.sampled_from(["Bedford", "Bedtwo", "Bedate"]),
    JUDGES,
)
def test_a_name_never_becomes_a_drug_or_a_bed(written, frame, name, judge):
    assert name in written(frame.format(name), judge=judge)


@pytest.mark.parametrize(
    "text",
    [
        "Mrs Bedford is asleep.",
        "He lives in Bedford.",
        "Eilis was given paracetamol.",
        "The keys were given to Menton.",
        "neither dopamine nor adrenaline",
        "a febrile child and a symptomatic man",
        "a typical chest pain",
        "dysphasia but no dysphagia, in the ileum and not the ilium",
        "anuresis after a tracheotomy",
        "peroneal pain on abduction",
        "He isn't continent.",
    ],
)
@pytest.mark.parametrize("judge", [None, Opinion(CREDULOUS)])
def test_near_neighbours_with_other_meanings_stay(written, text, judge):
    assert written(text, judge=judge) == text
