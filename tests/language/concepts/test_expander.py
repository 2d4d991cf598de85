from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bedside.errors import BedsideError
from bedside.language.concepts import in_plain_words


def only(expander, text, term, **options):
    (concept,) = [concept for concept in expander.expand(text, **options) if concept.text == term]
    return concept


@pytest.mark.parametrize(
    ("text", "term", "cui"),
    [
        ("She is due her Vanco at six.", "Vanco", "C0042313"),
        ("He had bowel ca two years ago.", "ca", "C0006826"),
        ("The valve shows mild MR.", "MR", "C0026266"),
        ("Her IDC is draining.", "IDC", None),
    ],
)
def test_a_short_form_has_its_id_or_is_cui_less(expander, text, term, cui):
    concept = only(expander, text, term)
    assert (concept.cui, concept.ambiguous) == (cui, False)
    assert (concept.source is None) == (cui is None)


@pytest.mark.parametrize(
    ("text", "term", "expansion"),
    [
        ("The neurologist says her MS has relapsed.", "MS", "multiple sclerosis"),
        ("His valve is narrowed by rheumatic MS.", "MS", "mitral stenosis"),
        ("Saturating 98% on RA.", "RA", "room air"),
        ("Her finger joints are swollen from RA.", "RA", "rheumatoid arthritis"),
        ("The IVC in his wrist won't flush.", "IVC", "intravenous cannula"),
        ("There is a filter in his IVC.", "IVC", "inferior vena cava"),
        ("He practised the stairs with PT.", "PT", "physiotherapy"),
        ("Her PT and INR are raised.", "PT", "prothrombin time"),
    ],
)
def test_the_sentence_decides_the_sense(expander, text, term, expansion):
    concept = only(expander, text, term)
    assert (concept.expansion, concept.ambiguous) == (expansion, False)


@pytest.mark.parametrize(
    ("text", "expansion"),
    [
        ("The INR is back and warfarin is held, and PT wants her up.", "physiotherapy"),
        ("The ER nurse gave the metformin tablet daily dose.", "emergency room"),
    ],
)
def test_the_topic_cannot_make_a_sense_sure_against_its_neighbours(expander_for, text, expansion):
    concept = only(expander_for("en-US"), text, "PT" if "PT" in text else "ER")
    assert concept.ambiguous or concept.expansion == expansion


def test_with_nothing_to_go_on_the_senses_are_listed(expander):
    concept = only(expander, "History of MS.", "MS")
    assert concept.ambiguous
    assert {"multiple sclerosis", "mitral stenosis"} <= {sense.expansion for sense in concept.senses}


def test_earlier_text_decides_a_short_segment(expander):
    kidneys = "He has kidney failure and does his own dialysis exchanges."
    tremor = "He has a tremor and takes levodopa."
    assert only(expander, "The PD", "PD", context=kidneys).expansion == "peritoneal dialysis"
    assert only(expander, "The PD", "PD", context=tremor).expansion == "Parkinson's disease"


def test_the_next_segment_decides_too(expander):
    assert only(expander, "He has an IVC", "IVC", after="filter.").expansion == "inferior vena cava"


def test_one_patient_does_not_decide_for_the_next(expander):
    first = "He has a tremor from Parkinson's disease and takes levodopa."
    assert not only(expander, "Known PD.", "PD", context=first).ambiguous
    assert only(expander, "Known PD.", "PD", context=f"{first} In bed five is Ann Cole.").ambiguous


def test_distant_context_is_not_read(expander):
    context = "He has a tremor and takes levodopa. " + "He slept well. " * 2000
    assert only(expander, "Known PD.", "PD", context=context).ambiguous


def test_a_pick_is_followed_unless_the_sentence_says_otherwise(expander):
    picks = {"RA": "right atrium"}
    followed = only(expander, "They mentioned the RA.", "RA", picks=picks)
    assert (followed.expansion, followed.ambiguous) == ("right atrium", False)
    assert only(expander, "Sats are 96% on RA.", "RA", picks=picks).expansion == "room air"


def test_the_locale_sways_the_sense_and_the_spelling(expander_for):
    assert only(expander_for("en-GB"), "BM", "BM").expansion == "blood glucose measurement"
    assert only(expander_for("en-US"), "BM", "BM").expansion == "bowel movement"
    assert only(expander_for("en-US"), "Hgb 9", "Hgb").expansion == "hemoglobin"


@pytest.mark.parametrize(
    "text",
    [
        "He told us that it is all fine, as far as he can tell.",
        "Mr Lee and Ms. Shaw met Dr Ng at 9 am.",
        "She sat with Tom, and I'll top up her tea.",
        "this is mr jones and he asked us to call his son",
        "HE IS SLEEPING ON AND OFF",
        "Her daughter Ana rang.",
        "Ooh, Peg in bay two had a bun with Maria Diaz.",
        "Plan B is vitamin K.",
    ],
)
def test_ordinary_words_are_left_alone(expander, text):
    assert [concept.text for concept in expander.expand(text) if concept.kind == "abbreviation"] == []


@pytest.mark.parametrize(
    ("text", "term", "expansion"),
    [
        ("she is booked for a pelvic us", "us", "ultrasound"),
        ("the echo found severe mr. He is breathless.", "mr", "mitral regurgitation"),
        ("he has severe as and a murmur", "as", "aortic stenosis"),
        ("her alp is raised", "alp", "alkaline phosphatase"),
        ("Give it t.d.s. please", "t.d.s.", "three times daily"),
        ("two UTIs this year", "UTIs", "urinary tract infection"),
        ("both CTs were clear", "CTs", "computed tomography"),
        ("her bgls are fine", "bgls", "blood glucose level"),
        ("send U&Es", "U&Es", "urea and electrolytes"),
        ("isolated for C. diff", "C. diff", "Clostridioides difficile"),
        ("gave 250mcg", "mcg", "microgram"),
        ("GCS14 now", "GCS", "Glasgow Coma Scale"),
        ("😀 é BP", "BP", "blood pressure"),
    ],
)
def test_case_dots_plurals_and_figures_do_not_hide_a_short_form(expander, text, term, expansion):
    assert only(expander, text, term).expansion == expansion


@pytest.mark.parametrize(
    ("text", "term"), [("Give 8U of insulin.", "U"), ("Digoxin QD.", "QD"), ("D/C the drip.", "D/C")]
)
def test_forbidden_short_forms_carry_a_warning(expander, text, term):
    assert only(expander, text, term).warning.startswith("Do not use")


def test_a_warning_belongs_to_the_dangerous_sense(expander):
    assert only(expander, "Gave MS 2 mg for pain.", "MS").warning
    assert only(expander, "The neurologist says her MS has relapsed.", "MS").warning is None


def test_spoken_drugs_and_conditions_are_linked(expander):
    drug, condition = expander.expand("Lasix for pulmonary edema.")
    assert (drug.kind, drug.expansion, drug.cui) == ("drug", "furosemide", "C0016860")
    assert (condition.kind, condition.wording) == ("condition", "fluid on the lungs")


def test_a_combination_takes_neither_ingredients_id(expander):
    (drug,) = expander.expand("Augmentin")
    assert "amoxicillin with" in drug.expansion
    assert drug.cui is None


def test_spans_get_exactly_their_own_concepts_in_their_order(expander):
    text = "BP fine, QZX sent, warfarin held, Dr aware, HR ok."
    concepts = expander.expand(text, spans=[(19, 27), (9, 12), (0, 3), (34, 36)])
    assert [concept.text for concept in concepts] == ["warfarin", "QZX", "BP ", "Dr"]
    assert [concept.expansion for concept in concepts] == ["warfarin", None, "blood pressure", "doctor"]


def test_a_span_outside_the_text_is_refused(expander):
    with pytest.raises(BedsideError, match="not within"):
        expander.expand("BP", spans=[(0, 3)])


def test_threads_get_the_same_answers(expander):
    texts = [f"Sats {number}% on RA, and PT saw her about the MS." for number in range(80, 100)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(expander.expand, texts)) == [expander.expand(text) for text in texts]


PIECES = st.sampled_from(
    ["MS", "b.d.", "U&E", "5", "mg", "C", "diff", "us", "Mr", "İ", "ß", "_", "s", "Lasix"]
)


@settings(max_examples=150)
@given(st.lists(PIECES | st.sampled_from(list(" ./-'&\n")) | st.text(max_size=2), max_size=12), st.data())
def test_any_text_gives_ordered_concepts_that_match_it(expander, pieces, data):
    text = "".join(pieces) + "."
    concepts = expander.expand(text)
    edges = [edge for concept in concepts for edge in (concept.start, concept.end)]
    assert edges == sorted(edges)
    assert all(text[concept.start : concept.end] == concept.text for concept in concepts)
    assert in_plain_words(text, concepts)
    start = data.draw(st.integers(0, len(text) - 1))
    end = data.draw(st.integers(start + 1, len(text)))
    assert [concept.text for concept in expander.expand(text, spans=[(start, end)])] == [text[start:end]]
