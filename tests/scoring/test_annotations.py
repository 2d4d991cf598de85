import pytest
from scipy.stats import binomtest

from bedside.scoring.annotations import (
    Matches,
    Span,
    agreement,
    concept_accuracy,
    score_headings,
    shuffling_test,
    token_labels,
)


def test_a_token_takes_the_label_of_the_first_span_that_touches_it():
    tokens = [(0, 3), (4, 5), (6, 10), (11, 14)]
    assert token_labels(tokens, [Span(8, 11, "Age"), Span(4, 7, "Bed")]) == ["NA", "Bed", "Bed", "NA"]


def test_headings_are_averaged_without_the_unlabelled_tokens():
    scores = score_headings(["Bed", "Bed", "Age", "NA", "NA"], ["Bed", "Age", "Age", "Name", "NA"])
    assert scores.headings == {"Age": Matches(1, 1, 0), "Bed": Matches(1, 0, 1), "Name": Matches(0, 1, 0)}
    assert scores.macro_f1 == pytest.approx((2 / 3 + 2 / 3 + 0) / 3)
    assert (scores.micro.precision, scores.micro.recall) == pytest.approx((2 / 4, 2 / 3))
    assert scores.micro.f1 == pytest.approx(4 / 7)


def test_a_listed_heading_that_never_occurs_counts_as_zero():
    assert score_headings(["Bed"], ["Bed"], headings=["Bed", "Age", "NA"]).macro_f1 == 0.5


def test_relaxed_accuracy_also_takes_the_other_accepted_ids():
    accuracy = concept_accuracy([["C1"], ["C2", "C3"], [None], ["C4"]], ["C1", "C3", None, None])
    assert accuracy == (0.5, 0.75)


def test_spans_agree_once_when_they_overlap_with_one_label():
    expected = [Span(0, 4, "C1"), Span(5, 9, "C1"), Span(10, 12, None), Span(20, 22, "C2")]
    found = [Span(2, 7, "C1"), Span(11, 15, None), Span(22, 24, "C2"), Span(20, 22, "C3")]
    assert agreement(expected, found) == Matches(2, 2, 2)


def test_shuffling_right_and_wrong_answers_comes_to_the_sign_test():
    first, second = [1] * 14 + [0] * 5 + [1] * 30, [0] * 14 + [1] * 5 + [1] * 30
    assert shuffling_test(first, second) == pytest.approx(binomtest(14, 19).pvalue, abs=0.01)


def test_a_system_never_differs_from_itself():
    assert shuffling_test([[3, 1, 0]] * 9, [[3, 1, 0]] * 9, lambda totals: Matches(*totals).f1) == 1
