import pytest

from bedside.language.correction import Corrector
from bedside.language.lexicon import Lexicon
from bedside.language.spelling import respell


@pytest.mark.parametrize(
    ("heard", "expected"),
    [
        ("one twenty over eighty", "120/80"),
        ("BP one oh five on sixty", "BP 105/60"),
        ("point five milligrams", "0.5 mg"),
        ("gave .25mg", "gave 0.25 mg"),
        ("five point oh milligrams", "5 mg"),
        ("2.50 mL", "2.5 mL"),
        ("insulin 10U", "insulin 10 units"),
        ("6 IU", "6 international units"),
        ("twenty five thousand units", "25,000 units"),
        ("fentanyl 25 mcg, then 1 µg", "fentanyl 25 micrograms, then 1 microgram"),
        ("sats ninety two to ninety four per cent on two litres", "sats 92 to 94% on 2 L"),
        ("temp thirty seven point oh", "temp 37.0"),
        ("S P O two ninety five, GCS fourteen over fifteen", "SpO2 95, GCS 14/15"),
        ("pain seven out of ten", "pain 7 out of 10"),
        ("Pulse sixty, sorry, sixty eight.", "Pulse 60, sorry, 68."),
        ("bed twelve, eighty-four years old", "bed 12, 84 years old"),
        ("due at oh eight hundred and two thirty pm", "due at 0800 and 2:30 pm"),
        ("for an E C G and i.v. fluids b d", "for an ECG and IV fluids BD"),
        ("she had a M I", "she had a MI"),
        ("slept well comma no pain full stop eating", "slept well, no pain. Eating"),
        ("Slept well. Full stop. New line. plan colon home", "Slept well.\nPlan: home"),
        ("dose open bracket oral close bracket question mark", "dose (oral)?"),
        ("Hemoglobin low, edema, mobilizing", "Haemoglobin low, oedema, mobilising"),
    ],
)
def test_speech_is_written_as_a_chart_would(written, heard, expected):
    assert written(heard) == expected


@pytest.mark.parametrize(
    "text",
    [
        "She fell two days ago, and one of the nurses found her.",
        "two twenty milligram tablets",
        "100 mL over 30 minutes",
        "potassium 4.0 mmol/L",
        "pupils 3 mil and an 18 G cannula",
        "theatre at two thirty",
        "It cost 10 U.S. dollars.",
        "A new line was sited, and she needs new line dressings.",
        "The sigmoid colon, and a history of colon cancer.",
        "Her last period was during the recovery period.",
        "The trolley came to a full stop.",
        "He is in a coma.",
        "Seen by R. A. Whitlock for vitamin B D levels.",
        "From the Mercy Medical Center.",
    ],
)
def test_what_only_resembles_a_quantity_or_a_command_is_left(written, text):
    assert written(text) == text


def test_an_american_ward_gets_mcg_and_its_own_spelling():
    corrector = Corrector(Lexicon("en-US"), "en-US")
    corrected = corrector.correct("fifty micrograms for anaemia, diarrhoea and oedema")
    assert corrected.text == "50 mcg for anemia, diarrhea and edema"


@pytest.mark.parametrize("word", ["academia", "Bohemia", "hemisphere", "pedal", "anaemia", "size"])
def test_british_spelling_leaves_other_words(word):
    assert respell(word, "en-GB") == word


def test_a_quantity_is_one_edit_that_undoes_to_what_was_heard(corrector):
    edits = corrector.correct("BP one twenty over eighty, gave point five milligrams").edits
    assert [(edit.heard, edit.written) for edit in edits] == [
        ("one twenty over eighty", "120/80"),
        ("point five milligrams", "0.5 mg"),
    ]


def test_a_segment_is_written_in_the_light_of_its_neighbours(written):
    assert written("ninety two", before="Her pulse is") == "92"
    assert written("ninety two", before="It is page") == "ninety two"
    assert written("new line", before="She needs a") == "new line"
    assert written("New line.", before="She slept.", after="plan for home") == "\n"
