import json

import pytest


def test_json_lines_keep_their_id_and_honour_spans(bedside):
    lines = [
        {"id": "a", "text": "BP fine, on RA."},
        {"id": "b", "text": "BP fine, on RA.", "spans": [{"start": 12, "end": 14}]},
        {"id": "c", "text": "BP fine.", "spans": []},
    ]
    result = bedside("expand", "-", "--jsonl", "--json", stdin="\n".join(map(json.dumps, lines)))
    found = {line["id"]: line["concepts"] for line in map(json.loads, result.stdout.splitlines())}
    assert {key: [one["text"] for one in found[key]] for key in found} == {
        "a": ["BP", "RA"],
        "b": ["RA"],
        "c": [],
    }
    assert {"start", "end", "expansion", "cui", "plain", "ambiguous", "alternatives"} <= found["b"][0].keys()


def test_the_table_shows_doubt_and_warnings(bedside):
    table = bedside("expand", "-", stdin="Known PD. Digoxin QD.").stdout
    assert "undecided: " in table
    assert 'Write "daily"' in table


def test_plain_rewrites_the_text(bedside):
    assert bedside("expand", "-", "--plain", stdin="Obs tds.\n").stdout == "Vital signs three times a day.\n"


@pytest.mark.parametrize("spans", ["0-2", [[0, 2]], [{"start": 0, "end": 9}], [{"start": "0", "end": 2}]])
def test_bad_spans_are_refused_before_anything_is_printed(bedside, spans):
    lines = [{"text": "BP"}, {"text": "BP", "spans": spans}]
    result = bedside("expand", "-", "--jsonl", "--json", stdin="\n".join(map(json.dumps, lines)))
    assert (result.returncode, result.stdout) == (2, "")
    assert "Document 2" in result.stderr


def test_an_imported_ontology_is_used_and_outlasts_a_broken_import(bedside, tmp_path):
    ontology = tmp_path / "ex.obo"
    ontology.write_text("[Term]\nid: EX:1\nname: glimmer fever\nxref: UMLS:C9000010\n")
    assert "Imported 1 terms" in bedside("vocabulary", "import", ontology).stdout
    ontology.write_text('[Term]\nid: EX:1\nname: other\ndef: "cut sho')
    broken = bedside("vocabulary", "import", ontology)
    assert (broken.returncode, len(broken.stderr.splitlines())) == (2, 1)
    assert "C9000010" in bedside("expand", "-", stdin="She has glimmer fever.").stdout
