from statistics import stdev

import pytest

from bedside.errors import BedsideError
from bedside.language.lexicon import Lexicon
from bedside.scoring.corpus import Document, pair_documents
from bedside.scoring.options import Options
from bedside.scoring.page import render_page
from bedside.scoring.report import build_report

PAIRS = [
    ("the knight slept and the drain is out", "the night slept the drain is out now"),
    ("the heel is red", "the meal is bed"),
    ("eating well", "eating well"),
]


def report(pairs, normalise="basic", file_format="text", columns=lambda number: {}, **more):
    sides = [
        [
            Document(f"s{n % 2}-{n}", pair[side], "file", columns(n), file_format)
            for n, pair in enumerate(pairs)
        ]
        for side in range(2)
    ]
    return build_report(pair_documents(*sides), Options(normalise), **more)


def test_the_measures_of_a_small_corpus_are_those_worked_out_by_hand():
    results = report(PAIRS).results
    assert [results[key] for key in ("words", "correct", "substitutions", "deletions", "insertions")] == [
        14,
        10,
        3,
        1,
        1,
    ]
    assert results["wer"] == 5 / 14
    assert results["cer"] == (1 + 4 + 4 + 3) / (37 + 15 + 11)
    assert results["percentages"]["deletions"] == pytest.approx(100 / 14)
    rates = [3 / 8, 2 / 4, 0]
    assert results["per_document"] == pytest.approx(
        {"minimum": 0, "maximum": 0.5, "mean": sum(rates) / 3, "median": 3 / 8, "sd": stdev(rates)}
    )
    assert results["commonest"]["deletions"] == [{"word": "and", "count": 1}]
    assert results["commonest"]["insertions"] == [{"word": "now", "count": 1}]
    assert {"reference": "knight", "hypothesis": "night", "count": 1} in results["commonest"]["substitutions"]
    assert results["majority_baseline"] == {"word": "the", "wer": 11 / 14}
    assert results["vocabulary"]["shared"] == 7


def test_substitutions_are_judged_by_sound():
    pairs = [("knight", "night"), ("clonidine", "clonidide"), ("drain", "bowel"), ("2", "3")]
    assert report(pairs).results["sound_alike"] == {"distinct_substitutions": 4, "same": 0.25, "alike": 0.5}


def test_a_training_corpus_gives_the_majority_word_and_the_other_vocabulary():
    results = report(PAIRS, training=[Document("t", "Is it? It is, is it red, is it, is")]).results
    assert results["majority_baseline"] == {"word": "is", "wer": 12 / 14}
    assert (results["vocabulary"]["shared"], list(results["vocabulary"]["corpora"])) == (
        2,
        ["training", "reference"],
    )


def test_results_are_broken_down_by_column_and_by_trn_speaker():
    wards = report(PAIRS, columns=lambda number: {"ward": ["west", "east", "East."][number]}).results[
        "subsets"
    ]["ward"]
    assert {name: ward["wer"] for name, ward in wards.items()} == {"east": 2 / 6, "west": 3 / 8}
    speakers = report(PAIRS, file_format="trn", by=["Speaker"]).results["subsets"]["speaker"]
    assert {name: speaker["wer"] for name, speaker in speakers.items()} == {"s0": 3 / 10, "s1": 2 / 4}
    with pytest.raises(BedsideError, match="No document has a shift"):
        report(PAIRS, by=["shift"])


def test_an_empty_reference_has_no_rate_and_does_not_spoil_the_spread():
    found = report([("", "hello"), ("", ""), ("obs", "abs")])
    assert [document["wer"] for document in found.results["documents"]] == [None, 0, 1]
    assert (found.results["wer"], found.results["per_document"]["mean"]) == (2, 1)
    assert "Scoring report" in render_page(report([("", "")]))


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(BedsideError, match="1,000,000 characters"):
        report([("a" * 1_000_001, "a")])


def test_trn_alternations_and_optional_words_survive_normalisation():
    pair = "(Um) { Dr. Rao /\u00a0the Team }\u00a0came,\u00a0(uh) { today / @ }", "the team came uh"
    results = report([pair], file_format="trn").results
    assert (results["wer"], results["cer"]) == (0, 0)
    assert results["documents"][0]["reference"] == "um the team came uh"


def test_clinical_errors_are_changed_missed_or_invented():
    pairs = [
        (
            "hydralazine 25 mg for the left leg, no pain",
            "hydroxyzine twenty five micrograms for the right leg, pain",
        ),
        (
            "on glyceryl trinitrate, all right, 2 L/min",
            "on glyceryl try, alright, 3 litres a minute and warfarin",
        ),
    ]
    found = report(pairs, "clinical", lexicon=Lexicon("en-AU")).results["clinical"]
    counts = {
        kind: [errors[key] for key in ("terms", "changed", "missed", "invented")]
        for kind, errors in found.items()
    }
    assert counts == {
        "drugs": [2, 1, 1, 1],
        "numbers": [2, 1, 0, 0],
        "units": [2, 1, 0, 0],
        "negations": [1, 0, 1, 0],
        "sides": [1, 1, 0, 0],
    }
    assert found["units"]["commonest"] == [{"reference": "mg", "hypothesis": "mcg", "count": 1}]


def test_each_correction_is_judged_by_itself():
    pair = "obs stable, abs due at 5 in the ward", "obs stable, obs due at 5 in the yard"
    raw = {"raw": "abs stable abs due at five in the word"}
    found = report([pair], "clinical", columns=lambda _: raw).results["corrections"]
    assert found["helped"]["commonest"] == [{"heard": "abs", "written": "obs", "count": 1}]
    assert found["harmed"]["commonest"] == [{"heard": "abs", "written": "obs", "count": 1}]
    assert found["neither"]["commonest"] == [{"heard": "word", "written": "yard", "count": 1}]


def test_the_page_colours_errors_keeps_words_as_text_and_needs_no_other_file():
    page = render_page(report([*PAIRS, ("<script>x</script>", "<img>")], "none"))
    assert "<del>knight</del> <ins>night</ins>" in page
    assert "&lt;script&gt;" in page
    assert page.count("<svg") == 2
    assert not any(outside in page for outside in ("<script", "<img", "src=", "href=", "url("))
