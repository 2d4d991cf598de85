import json


def test_json_lines_keep_their_ids_and_hold_the_typed_values(bedside):
    lines = [
        {"id": "a", "text": "Bed 4. Pulse 92. Morphine 2.5 mg IV given. Allergic to penicillin."},
        {"id": 2, "text": ""},
    ]
    result = bedside("extract", "-", "--jsonl", "--json", stdin="\n".join(map(json.dumps, lines)))
    full, empty = map(json.loads, result.stdout.splitlines())
    assert full["id"] == "a"
    assert {"start": 0, "end": 5, "label": "PatientIntroduction_CurrentBed"} in full["spans"]
    pulse = {"kind": "heart_rate", "value": 92, "unit": "/min", "start": 7, "end": 15}
    morphine = {
        "name": "morphine",
        "dose": 2.5,
        "unit": "mg",
        "route": "IV",
        "frequency": None,
        "status": "given",
    }
    assert pulse.items() <= full["observations"][0].items()
    assert morphine.items() <= full["medications"][0].items()
    assert full["allergies"][0]["substance"] == "penicillin"
    assert full["scores"] == {"news2": None, "mews": None}
    assert (empty["id"], empty["spans"], empty["observations"]) == (2, [], [])


def test_without_json_each_patient_gets_a_table_and_markup_stays_text(bedside):
    result = bedside("extract", "-", stdin="Bed 1, pulse 135. Needs [bold]bloods. Bed 2, temp 37.")
    assert result.returncode == 0
    for expected in ("bed 1", "bed 2", "Heart rate 135/min", "[bold]bloods"):
        assert expected in result.stdout


def test_a_missing_file_is_one_line_and_exit_2(bedside, tmp_path):
    result = bedside("extract", tmp_path / "absent.txt")
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
