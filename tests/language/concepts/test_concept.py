import json
from dataclasses import asdict

import pytest

from bedside.errors import BedsideError
from bedside.language.concepts import Concept, in_plain_words, pick


@pytest.mark.parametrize(
    ("text", "rewritten"),
    [
        ("Obs are stable.", "Vital signs are stable."),
        ("She has a UTI and an IDC.", "She has a urine infection and a bladder tube."),
        ("Two UTIs.", "Two urine infections."),
        ("Give 1g then 250mg b.d.", "Give 1 gram then 250 milligrams twice a day."),
        ("Running at 80 mL/hr.", "Running at 80 millilitres/hour."),
        ("He takes warfarin.", "He takes warfarin (a blood thinner)."),
        ("He has type 2 DM.", "He has type 2 diabetes."),
        ("Morphine 4 hrly.", "Morphine (a strong painkiller) 4 hourly."),
        ("Stage IV cancer, given fluids IV.", "Stage 4 cancer, given fluids into a vein."),
        ("K+ 3.2 w/ cramps.", "Potassium 3.2 with cramps."),
        ("For a CT scan.", "For a CT scan."),
        ("The PICC line is out.", "The long line is out."),
        ("History of MS.", "History of MS."),
    ],
)
def test_the_patient_view_reads_as_plain_english_and_holds_no_guess(expander, text, rewritten):
    assert in_plain_words(text, expander.expand(text)) == rewritten


def test_a_pick_settles_the_sense_and_can_be_changed(expander):
    (doubtful,) = expander.expand("History of MS.")
    picked = pick(doubtful, "mitral stenosis")
    assert (picked.cui, picked.ambiguous, picked.picked, picked.warning) == ("C0026269", False, True, None)
    assert in_plain_words("History of MS.", [picked]) == "History of narrowed mitral heart valve."
    assert len(picked.alternatives) == len(doubtful.alternatives)
    assert pick(picked, "multiple sclerosis").warning is None


def test_a_sense_that_is_not_on_offer_cannot_be_picked(expander):
    with pytest.raises(BedsideError, match="not one of"):
        pick(expander.expand("History of MS.")[0], "blood pressure")


def test_a_concept_survives_json(expander):
    (concept,) = expander.expand("History of MS.")
    assert Concept.from_dict(json.loads(json.dumps(asdict(concept)))) == concept
