import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bedside.form.patient import LISTS
from tests.form.shorthand import cases, charted

CASES = [
    case
    for name in ("observations", "medicines", "spoken", "mixed", "handovers", "traps", "changes")
    for case in cases(name)
]
WORDS = sorted({word for text, _ in CASES for word in text.split()})


@pytest.mark.parametrize(("text", "expected"), CASES, ids=[text for text, _ in CASES])
def test_a_sentence_is_charted_exactly(reader, text, expected):
    form = reader.extract(text)
    assert charted(form) == expected
    assert form["other_patients"] == []


@pytest.mark.parametrize(("text", "expected"), cases("doubtful"), ids=[text for text, _ in cases("doubtful")])
def test_a_value_that_the_words_leave_in_doubt_is_flagged(reader, text, expected):
    form = reader.extract(text)
    for name in ("observations", "medications"):
        form[name] = [
            one for one in form[name] if {"unclear", "conflict"} & {flag["code"] for flag in one["flags"]}
        ]
    assert charted(form) == expected


@settings(max_examples=400)
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join) | st.text(max_size=40))
def test_any_jumble_is_read_and_every_value_lies_within_it(reader, text):
    form = reader.extract(text)
    for patient in (form, *form["other_patients"]):
        for item in (item for name in LISTS for item in patient[name]):
            assert patient["start"] <= item["start"] < item["end"] <= patient["end"] <= len(text)


def test_every_figure_charted_is_among_the_words_it_points_to(reader):
    checked = 0
    for text, _ in CASES:
        form = reader.extract(text)
        for item in (*form["observations"], *form["medications"]):
            value, words = item.get("value", item.get("dose")), text[item["start"] : item["end"]]
            if (
                isinstance(value, int | float)
                and re.search(rf"(?<![\d.]){re.escape(str(value))}(?!\d)", text)
                and not item["flags"]
            ):
                assert str(value) in words or "sorry" in text, text
                checked += 1
    assert checked > 300
