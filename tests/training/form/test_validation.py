import pytest

from bedside.form.headings.features import Featurizer
from bedside.language.lexicon import Lexicon
from bedside.language.phrases import WORD
from bedside.training.form.examples import from_markup, packaged_examples, read_examples
from bedside.training.form.validation import cross_validation_taggers, score_taggers


@pytest.fixture(scope="module")
def featurizer():
    return Featurizer(Lexicon("en-AU"))


@pytest.fixture(scope="module")
def nicta(evaluation_data):
    return read_examples(evaluation_data / "nicta-handover" / "handovers.jsonl")


def test_no_handover_is_scored_by_a_tagger_that_saw_it(featurizer):
    # Each has a heading of its own, which only a tagger trained on it could give.
    marks = ["[bed alpha]", "[age bravo]", "[med delta]", "[day hotel]"]
    examples = [from_markup(f"{mark}. " * 20) for mark in marks]
    unseen = cross_validation_taggers(examples, featurizer)
    seen = cross_validation_taggers(examples, featurizer, also=examples)
    assert score_taggers(examples, unseen).micro.f1 == 0
    assert score_taggers(examples, seen).micro.f1 == 1


def test_cross_validation_on_the_nicta_labels_meets_the_targets(featurizer, nicta):
    scores = score_taggers(nicta, cross_validation_taggers(nicta, featurizer, also=packaged_examples()))
    assert scores.macro_f1 >= 0.62
    assert scores.micro.f1 >= 0.76


def test_the_packaged_handovers_share_no_run_of_eight_words_with_nicta(nicta):
    def runs(examples):
        texts = [WORD.findall(example.text.lower()) for example in examples]
        return {tuple(words[start : start + 8]) for words in texts for start in range(len(words) - 7)}

    assert not runs(packaged_examples()) & runs(nicta)
