def test_a_patient_list_helps_its_own_bed_until_it_is_removed(bedside, tmp_path):
    patients = tmp_path / "patients.csv"
    patients.write_text("Bed;Patient\r\n4;Catherine Okonkwo\r\n", "utf-16")
    assert bedside("vocabulary", "add", "--file", patients).stdout == "Added 1 of 1.\n"
    assert bedside("vocabulary", "list").stdout == "patient  Catherine Okonkwo  (bed 4)\n"

    heard = "Mrs Okonkwoe slept."
    assert bedside("correct", "-", "--bed", "4", stdin=heard).stdout.startswith("Mrs Okonkwo slept.")
    assert bedside("correct", "-", "--bed", "5", stdin=heard).stdout.startswith(heard)

    assert bedside("vocabulary", "remove", "--bed", "4").stdout == "Removed 1.\n"
    assert bedside("vocabulary", "remove", "--bed", "4").returncode == 2


def test_removing_needs_to_be_told_what(bedside):
    result = bedside("vocabulary", "remove")
    assert result.returncode == 2
    assert "--all" in result.stderr
