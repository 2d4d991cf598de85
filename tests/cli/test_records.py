import json

from bedside.records.store import Records
from bedside.settings import Settings
from tests.records.handovers import add_handover, everything_in


def test_a_token_on_a_fresh_folder_may_record_and_read(bedside, tmp_path):
    result = bedside("token", "create", "pager", "--data", tmp_path / "new" / "data")

    (secret,) = result.stdout.splitlines()
    with Records.open(Settings(data=tmp_path / "new" / "data")) as records:
        assert set(records.tokens.with_secret(secret).scopes) == {"record", "read"}


def test_a_user_is_added_changed_and_listed(bedside):
    assert bedside("user", "add", "ann", "--ward", "7B", stdin="a long password\n").returncode == 0
    assert bedside("user", "change", "Ann", "--role", "evaluator", "--disable").returncode == 0

    user = json.loads(bedside("user", "list", "--json").stdout)

    assert (user["role"], user["wards"], user["disabled"]) == ("evaluator", ["7b"], True)


def test_a_folder_is_encrypted_backed_up_and_restored_without_what_was_erased(bedside, tmp_path):
    with Records.open(Settings(data=tmp_path / "data")) as records:
        kept, erased = add_handover(records, "Keziah slept."), add_handover(records, "Zebedee woke.")
    setting = bedside("encrypt", tmp_path / "key").stdout.splitlines()[-1]
    (tmp_path / "data" / "bedside.toml").write_text(setting)

    assert bedside("backup", tmp_path / "monday").returncode == 0
    assert bedside("erase", erased.id).returncode == 0
    assert (
        bedside(
            "restore", tmp_path / "monday", "--data", tmp_path / "new", "--key-file", tmp_path / "key"
        ).stderr
        == ""
    )

    assert b"Keziah" not in everything_in(tmp_path)
    assert "erased" in bedside("audit", "--handover", erased.id, "--data", tmp_path / "new").stdout
    with Records.open(Settings.load(data=tmp_path / "new")) as records:
        assert [handover.id for handover in records.handovers.all()] == [kept.id]


def test_a_mistyped_folder_is_not_backed_up_as_if_it_were_empty(bedside, tmp_path):
    result = bedside("backup", tmp_path / "monday", "--data", tmp_path / "dta")
    assert (result.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "no Bedside data" in result.stderr
