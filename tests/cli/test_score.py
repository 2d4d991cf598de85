import json

import pytest

from tests.scoring.sclite import sclite_counts, write_trn

COUNTS = ("correct", "substitutions", "deletions", "insertions")


def results_of(run):
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def write_lines(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


@pytest.mark.parametrize(("flags", "sclite_flags"), [([], []), (["--optional-words"], ["-D"])])
def test_every_document_of_nist_is_counted_as_sclite_counts_it(bedside, evaluation_data, flags, sclite_flags):
    references = sorted((evaluation_data / "sclite").glob("*.ref*"))
    assert references
    for reference in references:
        hypothesis = reference.with_name(reference.name.replace(".ref", ".hyp"))
        results = results_of(bedside("score", reference, hypothesis, "--json", "--normalise", "none", *flags))
        ours = {
            document["id"].lower(): [document[key] for key in COUNTS] for document in results["documents"]
        }
        assert ours == sclite_counts(reference, hypothesis, *sclite_flags)


def test_a_multiclin_table_is_scored_against_a_folder_and_what_is_missing_is_named(bedside, tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text(
        'src,multiscript\nv1,"[doctor] <MEDICAL>cast,캐스트</MEDICAL>를 합니다"\nv2,네\n', "utf-8"
    )
    (tmp_path / "heard").mkdir()
    for name in ("v1", "v3"):
        (tmp_path / "heard" / f"{name}.txt").write_text("캐스트를 합니다\n", "utf-8")
    run = bedside("score", table, tmp_path / "heard", "--json", "--language", "ko")
    zeros = dict.fromkeys([*COUNTS, "wer", "cer"], 0)
    assert results_of(run)["documents"] == [
        {**zeros, "id": "v1", "words": 2, "correct": 2, "reference": "캐스트를 합니다"}
    ]
    assert "v2" in run.stderr
    assert "v3" in run.stderr
    strict = bedside("score", table, tmp_path / "heard", "--json", "--medical", "original", "--count-missing")
    assert results_of(strict)["wer"] == 2 / 3


def test_tables_and_the_page_show_the_same_results(bedside, tmp_path):
    both = write_lines(
        tmp_path / "both.jsonl", [{"id": 1, "reference": "Give 5mg now.", "text": "give nine mg now"}]
    )
    (tmp_path / "wards.csv").write_text("id;Ward\n1;[red]East\x1b\n")
    page = tmp_path / "report.html"
    run = bedside(
        "score", both, both, "--normalise", "clinical", "--html", page, "--subsets", tmp_path / "wards.csv"
    )
    for shown in (run.stdout, page.read_text("utf-8")):
        assert all(part in shown for part in ("WER 25.0%", "Clinical errors", "5 → 9", "[red]East"))
    assert "\x1b" not in run.stdout


def test_a_reference_is_never_scored_against_itself_by_accident(bedside, tmp_path):
    both = write_lines(tmp_path / "both.jsonl", [{"id": 1, "reference": "obs due", "heard": "abs due"}])
    run = bedside("score", both, both)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (2, "", 1)
    assert results_of(bedside("score", both, both, "--json", "--hypothesis-column", "heard"))["wer"] == 0.5


def test_compare_counts_what_a_system_left_out_and_ranks_the_majority_baseline(bedside, tmp_path):
    reference = write_trn(tmp_path / "reference.trn", ["no pain no nausea", "obs due at ten", "bed is low"])
    whole = write_trn(tmp_path / "whole.trn", ["no pain no nausea", "abs due at ten", "bed is low"])
    shirker = write_trn(tmp_path / "shirker.trn", ["no pain no nausea", "obs due at ten"])
    arguments = "compare", reference, shirker, whole, "--majority"
    ranking = [
        (system["name"], system["wer"]) for system in results_of(bedside(*arguments, "--json"))["systems"]
    ]
    assert ranking == [("whole", 1 / 11), ("shirker", 3 / 11), ("majority baseline", 9 / 11)]
    run = bedside(*arguments, "--html", tmp_path / "page.html")
    assert "Wilcoxon" in run.stdout
    assert "s-2" in run.stderr
    assert "WER with its 95% interval" in (tmp_path / "page.html").read_text("utf-8")


def test_form_headings_are_scored_by_token(bedside, tmp_path):
    tokens = [["Bed", 0, 3, "NA"], ["4", 4, 5, "Bed"], ["Ana", 6, 9, "Name"], ["Lee", 10, 13, "Name"]]
    reference = write_lines(tmp_path / "reference.jsonl", [{"id": 1, "tokens": tokens}])
    spans = [{"start": 4, "end": 5, "label": "Bed"}, {"start": 6, "end": 9, "label": "Name"}]
    system = write_lines(tmp_path / "system.jsonl", [{"id": 1, "spans": spans}])
    results = results_of(bedside("score-form", reference, system, reference, "--json"))
    assert [found["macro_f1"] for found in results["systems"]] == pytest.approx([1, (1 + 2 / 3) / 2])
    assert (results["systems"][1]["micro_f1"], results["systems"][1]["agreement"]) == (0.8, 1)
    assert results["neighbours"] == [{"better": "reference", "worse": "system", "p": 1}]
    assert "0.667" in bedside("score-form", reference, system).stdout
    assert "needs tokens, or spans and text" in bedside("score-form", system, system).stderr


def test_an_abbreviation_with_no_answer_is_wrong_even_if_it_has_no_id(bedside, tmp_path):
    def concept(start, cui, **more):
        return {"start": start, "end": start + 2, "cui": cui, **more}

    truth = [concept(0, "C1"), concept(3, "C2", accepted=["C3"]), concept(6, "CUI-less"), concept(9, None)]
    reference = write_lines(tmp_path / "reference.jsonl", [{"id": 1, "concepts": truth}])
    answers = [concept(0, "C1"), concept(3, "C3"), concept(7, None)]
    system = write_lines(tmp_path / "system.jsonl", [{"id": 1, "concepts": answers}])
    (found,) = results_of(bedside("score-concepts", reference, system, "--json"))["systems"]
    assert found == {"name": "system", "strict": 0.5, "relaxed": 0.75, "agreement": 4 / 7}
    broken = write_lines(tmp_path / "broken.jsonl", [{"id": 1, "concepts": [{"start": 0, "end": 2}]}])
    assert "line 1: concepts.0.cui" in bedside("score-concepts", reference, broken).stderr
