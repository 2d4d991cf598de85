import pytest

from bedside.language.cuts import may_cut


def sides(text):
    before, after = text.split("|")
    return before.split(), after.split()


@pytest.mark.parametrize(
    "text",
    [
        "BP one | twenty",
        "BP 120 | over 80",
        "BP 120 over | 80",
        "temp 37. | point two",
        "gave five | milligrams",
        "five mils | per hour",
        "a hundred and | ten",
        "for an E | C G",
        "under Dr. | Okafor",
        "in bed | four",
        "stable full | stop",
        "stable. | New line",
        "she has no | pain",
        "gave five |",
        "is new |",
        "for an I |",
    ],
)
def test_words_that_belong_together_are_not_parted(text):
    assert not may_cut(*sides(text))


@pytest.mark.parametrize(
    "text",
    [
        "she slept | well",
        "gave 5 mg | at noon",
        "gave 5 mg |",
        "pulse 80 | and regular",
        "No. | She",
        "| She",
    ],
)
def test_other_places_may_be_cut(text):
    assert may_cut(*sides(text))


@pytest.mark.parametrize("text", ["she takes met form | in daily", "she is on lever thigh | rocks"])
def test_the_corrector_keeps_a_split_drug_whole(corrector, text):
    assert may_cut(*sides(text))
    assert not corrector.may_cut(*sides(text))
    assert corrector.may_cut(*sides("she is on the | ward today"))
