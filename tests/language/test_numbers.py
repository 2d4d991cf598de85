import pytest
from hypothesis import given
from hypothesis import strategies as st

from bedside.language.numbers import find_numbers
from bedside.language.phrases import word_list
from bedside.language.units import unit_after
from tests.language.speaking import in_words


def figures(text):
    return [number.figures for number in find_numbers(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("one twenty over eighty", ["120", "80"]),
        ("one oh five", ["105"]),
        ("a hundred and ten", ["110"]),
        ("fifteen hundred", ["1500"]),
        ("oh eight hundred", ["0800"]),
        ("thirty-seven point two", ["37.2"]),
        ("37 point 2", ["37.2"]),
        ("oh point two five", ["0.25"]),
        ("point five, or .5", ["0.5", "0.5"]),
        ("two and a half, then half a tablet", ["2.5", "0.5"]),
        ("1,000 and 120/80 and 5mg", ["1000", "120", "80", "5"]),
    ],
)
def test_numbers_are_read_as_they_are_said(text, expected):
    assert figures(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("98 37", ["98", "37"]),
        ("twenty, five", ["20", "5"]),
        ("bed four sixty two years old", ["4", "62"]),
        ("two twenty milligram tablets", ["2", "20"]),
        ("between one hundred and two hundred", ["100", "200"]),
        ("at this point two nurses came", ["2"]),
        ("at one point two nurses came", ["1", "2"]),
        ("thirty eight point five two hours ago", ["38.5", "2"]),
        ("oh, the SpO2 and B12", []),
    ],
)
def test_neighbours_are_not_fused(text, expected):
    assert figures(text) == expected


@given(st.integers(0, 999_999))
def test_every_number_said_in_full_is_read_back(value):
    assert figures(in_words(value)) == [str(value)]


@given(st.lists(st.sampled_from(word_list("one twenty oh point hundred a and half 3 .5 , - ² ٣ thousand"))))
def test_spans_are_in_order_and_hold_a_value(words):
    text, position = " ".join(words), 0
    for number in find_numbers(text):
        assert position <= number.start < number.end <= len(text)
        assert number.value >= 0
        position = number.end


@pytest.mark.parametrize(
    ("text", "code"),
    [("5mg", "mg"), ("5 mics", "mcg"), ("5 U/hr", "units"), ("5 U.S. dollars", None), ("5 lots", None)],
)
def test_the_unit_after_a_number_is_found(text, code):
    unit = unit_after(text, 1)
    assert (unit and unit.code) == code
