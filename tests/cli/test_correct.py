import json


def test_json_lines_keep_their_id_and_show_each_edit(bedside):
    result = bedside("correct", "-", "--jsonl", "--json", stdin='{"id": "a", "text": "😀 on metaprolol"}\n')
    document = json.loads(result.stdout)
    (edit,) = document["edits"]
    assert (document["id"], document["text"]) == ("a", "😀 on metoprolol")
    assert (edit["start"], edit["end"], edit["heard"], edit["written"]) == (5, 15, "metaprolol", "metoprolol")


def test_people_see_the_text_its_edits_and_its_checks(bedside):
    result = bedside("correct", "-", "--locale", "en-US", stdin="fifty micrograms for hypocalemia\n")
    text, edit, check = result.stdout.splitlines()
    assert text == "50 mcg for hypocalemia"
    assert "fifty micrograms" in edit
    assert "hypocalcemia" in check


def test_a_bad_line_is_named_and_nothing_is_printed(bedside):
    result = bedside("correct", "-", "--jsonl", stdin='{"text": "fine"}\n{"id": 2}\n')
    assert (result.returncode, result.stdout) == (2, "")
    assert "line 2" in result.stderr
